"""Sources of suggestions. Each proposes spans on its own, and the pipeline resolves their conflicts.

A new one is a module in `built_in`.
"""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Protocol

import msgspec

from annotator.errors import InputError
from annotator.text import Document, Label, Scheme, Span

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
    """The scheme's label of this name, or an InputError that lists the choices."""
    if label := scheme.find(name):
        return label
    choices = "; ".join(label.name for label in scheme.span_labels)
    raise InputError(f"“{name}” is not a label. Choose from: {choices}.", field="label")


def label_given(id_or_name: str, scheme: Scheme) -> Label:
    """As `label_named`, but a label's id will do too."""
    return scheme.by_reference.get(id_or_name) or label_named(id_or_name, scheme)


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
