"""Sources that are code, not data. Each module here has a `SOURCE`, and a preset names the modules that it uses."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import NamedTuple

from annotator.text import Document, Scheme, Span
from preannotate.sources import NORMAL
from preannotate.sources.dictionary import Dictionary

Finder = Callable[[str], Iterable[Span]]  # its spans carry the names of labels, and a reason


class Judge(NamedTuple):
    """Suggests the dictionaries' terms of one label in their stead, where the context speaks for them."""

    label: str
    find: Callable[[Sequence[str], Dictionary], Iterable[Iterable[Span]]]


class BuiltIn(NamedTuple):
    """What a module here declares as its `SOURCE`: a function from a text to spans, and what people see of it."""

    name: str
    description: str
    find: Finder = lambda text: ()
    priority: int = NORMAL
    version: int = 1  # raise it when the results change
    as_published: Finder | None = None  # the study's own rule, if it had one
    judge: Judge | None = None
    find_in_dictionaries: Callable[[str, Sequence[Dictionary]], Iterable[Span]] | None = None  # in the place of `find`


def built_in(key: str) -> BuiltIn:
    """The `SOURCE` of the module with this name."""
    return import_module(f"{__name__}.{key}").SOURCE


class BuiltInSource:
    """Runs a `BuiltIn` as a source, and drops the spans whose label the scheme lacks."""

    def __init__(
        self,
        key: str,
        scheme: Scheme,
        dictionaries: Sequence[Dictionary],
        published: bool = False,
        priority: int | None = None,
    ) -> None:
        own = built_in(key)
        self.name, self.version = own.name, f"{own.version} {published}"
        self.priority = own.priority if priority is None else priority
        self._scheme, self._judge = scheme, own.judge
        self._find = (published and own.as_published) or own.find
        if look_up := own.find_in_dictionaries:
            self._find = lambda text: look_up(text, dictionaries)
        label = own.judge and scheme.find(own.judge.label)
        # The pipeline drops what these dictionaries suggest under that label themselves.
        self.judged = {one: label.reference for one in dictionaries if label and one.names_label(label)}

    def suggest(self, documents: Sequence[Document]) -> list[list[Span]]:
        texts = [document.text for document in documents]
        found: list[list[Span]] = [[] for _ in texts]
        judged = [self._judge.find(texts, dictionary) for dictionary in self.judged if self._judge]
        for by_text in (*judged, map(self._find, texts)):
            for own, spans in zip(found, by_text, strict=True):
                for span in spans:
                    if not span.label:
                        own.append(span)
                    elif label := self._scheme.find(span.label):
                        own.append(span.replace(label=label.reference, source=self.name, entry=span.entry or self.name))
        return found
