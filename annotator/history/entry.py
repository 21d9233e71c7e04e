"""The base of every kind of History entry."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any, get_type_hints

import msgspec
from django.utils.module_loading import autodiscover_modules

# Words that a person chose, such as a term or a label's name. They are cut short, and erased with their project.
Quoted = Annotated[str, "quoted"]

_KINDS: dict[str, type["Entry"]] = {}


class Entry(msgspec.Struct):
    """One kind of thing that people do. Its fields are what History keeps, and `str` says it, without the subject.

    The class's name and fields are stored, so once they are released, add only fields that have a default.
    Keep names and not ids, since things are renamed and removed. Never keep a secret, a link, a text or a span.
    """

    def __init_subclass__(cls) -> None:
        if _KINDS.setdefault(cls.kind(), cls) is not cls:
            raise TypeError(f"There is already a History entry called {cls.__name__}.")

    @classmethod
    def kind(cls) -> str:
        """Such as "label-merged", for `LabelMerged`."""
        return re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower()

    def as_data(self, quote: Callable[[str], str]) -> dict[str, Any]:
        """Its fields as JSON, with each `Quoted` value put through `quote`."""
        data = msgspec.to_builtins(self)
        for name in _quoted_fields(type(self)):
            if value := data[name]:
                data[name] = quote(value) if isinstance(value, str) else list(map(quote, value))
        return data


def entry_of(kind: str, data: dict[str, Any]) -> Entry:
    """From what was stored."""
    return msgspec.convert(data, all_kinds()[kind])


@cache
def all_kinds() -> dict[str, type[Entry]]:
    """A process has only imported the kinds that it records, so this imports the others."""
    own = import_module("annotator.history.entries")
    for module in iter_modules(own.__path__):
        import_module(f"{own.__name__}.{module.name}")
    autodiscover_modules("history")
    return _KINDS


@cache
def _quoted_fields(kind: type) -> list[str]:
    types = get_type_hints(kind, include_extras=True)
    return [name for name, declared in types.items() if declared in (Quoted, Quoted | None, list[Quoted])]
