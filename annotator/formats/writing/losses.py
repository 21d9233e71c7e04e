"""Fits documents to what a format can hold, and counts all that this costs."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec

from annotator.formats.notices import Notices
from annotator.formats.registry import EVERYTHING, Format, Holds
from annotator.text.document import Document

FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MAYBE_FORBIDDEN = re.compile(rb"\\[ubf]|\xef\xbf[\xbe\xbf]")  # the same, once encoded as JSON
Step = Callable[[Document], tuple[Document, int]]  # gives the document as it fits, and how much was lost


def fitted(documents: Iterable[Document], format: Format, notices: Notices) -> Iterable[Document]:
    return documents if format.holds == EVERYTHING else _fitted(documents, format, notices)


def _fitted(documents: Iterable[Document], format: Format, notices: Notices) -> Iterator[Document]:
    lacks = {feature for feature in Holds if feature not in format.holds}
    steps = [step for feature, step in _STEPS.items() if feature in lacks]
    for document in documents:
        for message, fit in steps:
            document, count = fit(document)
            if count:
                notices.add(f"{message}, which {format.title} cannot hold", f"document {document.id}", count)
        yield document


def _whole_spans(document: Document) -> tuple[Document, int]:
    count = sum(1 for span in document.spans if span.fragments)
    if not count:
        return document, 0
    return document.annotated(document.annotations.map_spans(lambda span: span.replace(fragments=()))), count


def _flat_spans(document: Document) -> tuple[Document, int]:
    """Of spans that overlap, the longest stays."""
    taken, kept = bytearray(len(document.text)), {}
    for span in sorted(document.spans, key=lambda span: span.start - span.end):
        if taken.find(1, span.start, span.end) < 0:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            kept[span.key] = span
    count = len(document.spans) - len(kept)
    if not count:
        return document, 0
    return document.annotated(document.annotations.map_spans(lambda span: kept.get(span.key))), count


def _without(layer: str) -> Step:
    def fit(document: Document) -> tuple[Document, int]:
        count = len(getattr(document, layer))
        return (document.replace(**{layer: ()}) if count else document), count

    return fit


def _spans_with(*fields: str) -> Step:
    """Only counts: a writer ignores what its format has no place for."""
    return lambda document: (document, sum(any(getattr(span, field) for field in fields) for span in document.spans))


def _without_controls(document: Document) -> tuple[Document, int]:
    if not _MAYBE_FORBIDDEN.search(msgspec.json.encode(document)):
        return document, 0
    count = 0

    def cleaned(value: Any) -> Any:
        nonlocal count
        if isinstance(value, str):
            value, replaced = FORBIDDEN_IN_XML.subn(" ", value)
            count += replaced
        elif isinstance(value, dict):
            return {cleaned(key): cleaned(item) for key, item in value.items()}
        elif isinstance(value, list | tuple):
            return [cleaned(item) for item in value]
        return value

    return msgspec.convert(cleaned(msgspec.to_builtins(document)), Document), count


_STEPS: dict[Holds, tuple[str, Step]] = {
    Holds.RELATIONS: ("Relations left out", _without("relations")),
    Holds.CATEGORIES: ("Categories left out", _without("categories")),
    Holds.FRAGMENTS: ("Spans written from first to last character, without their gaps", _whole_spans),
    Holds.OVERLAPS: ("Spans left out for overlaps", _flat_spans),
    Holds.ATTRIBUTES: ("Spans written without their attributes", _spans_with("attributes")),
    Holds.CONCEPTS: ("Spans written without their concept ids", _spans_with("concept")),
    Holds.ORIGINS: ("Spans written without their source and reason", _spans_with("source", "entry", "reason", "score")),
    Holds.META: (
        "Documents written without their metadata and sections",
        lambda document: (document, bool(document.meta or document.sections or document.source)),
    ),
    Holds.ANNOTATORS: (
        "Documents written without their annotator",
        lambda document: (document, bool(document.annotator)),
    ),
    Holds.CONTROLS: ("Spaces written in the place of control characters", _without_controls),
}
