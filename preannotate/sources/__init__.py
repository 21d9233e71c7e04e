"""Sources of suggestions. Each proposes spans on its own, and the pipeline resolves their conflicts.

A new one is a module in `built_in`.
"""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Protocol

import msgspec

from annotator.errors import InputError
from annotator.text import Document, Label, Scheme, Span
from annotator.text.annotations import TYPES, Kind

NOTHING = ""  # as a span's label: nothing of a lower rank may be suggested on these characters
HIGHEST = 100
NORMAL = 50  # the priority of dictionaries and rules, unless someone chose another


class Source(Protocol):
    """What the pipeline asks of a dictionary, a rule or a model."""

    name: str
    priority: int  # the higher wins a conflict; among equals the longer span does
    version: str  # changes whenever the same documents could get other spans

    def suggest(self, documents: Sequence[Document]) -> Sequence[Sequence[Span]]:
        """Each document's spans, which may overlap, with `source`, `entry` and `reason` filled in.

        A span's label is the `reference` of a label in the pipeline's scheme, or NOTHING.
        """


class SourceError(Exception):
    """This source cannot go on. The pipeline notes why, and goes on without it."""


def digest(value: object) -> str:
    """A short hash of plain data or structs, to serve as a version or a key."""
    return blake2b(msgspec.msgpack.encode(value, order="deterministic"), digest_size=6).hexdigest()


def label_named(name: str, scheme: Scheme) -> Label:
    """The scheme's span label of this name, or an InputError that lists the choices."""
    return any_label_named(name, scheme, "span")


def any_label_named(name: str, scheme: Scheme, kind: Kind | None = None) -> Label:
    """As `label_named`, for any kind. If none is asked for, a span label goes before its namesakes."""
    named = [label for own in TYPES if (label := scheme.find(name, own))]
    for label in named:
        if kind in (None, label.kind):
            return label
    choices = "; ".join(label.name for label in (scheme.of_kind[kind] if kind else scheme.active))
    fault = f"is a {named[0].kind} label, and a {kind} label is needed" if named else "is not a label"
    advice = f"Choose from: {choices}." if choices else f"There are no {kind or 'such'} labels yet."
    raise InputError(f"“{name}” {fault}. {advice}", field="label")


def label_given(id_or_name: str, scheme: Scheme, kind: Kind | None = "span") -> Label:
    """As `any_label_named`, but a label's id will do too."""
    label = scheme.by_reference.get(id_or_name)
    return label if label and kind in (None, label.kind) else any_label_named(id_or_name, scheme, kind)


def fitting(attributes: Mapping[str, str], label: Label) -> dict[str, str]:
    """Those attributes and values that the label has, spelled as it spells them."""
    attributes = label.in_todays_words(attributes)
    given = {name.casefold().replace("_", " "): value for name, value in attributes.items() if value}
    fitted = {}
    for attribute in label.attributes:
        if value := given.get(attribute.name.casefold().replace("_", " ")):
            choices = [choice for choice in attribute.values if choice.casefold() == value.casefold()]
            if choices or not attribute.values:
                fitted[attribute.name] = choices[0] if choices else value
    return fitted
