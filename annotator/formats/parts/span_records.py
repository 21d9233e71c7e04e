"""Spans as other tools and people's scripts put them in JSON, under the native field names."""

from typing import Any

from annotator.formats.parts.json_records import scalar_text

FIELDS = ("spans", "entities", "ents", "annotations", "label", "labels", "entidades")
_OTHER_NAMES = {
    "start": ("start_offset", "start_char", "begin", "inicio"),
    "end": ("end_offset", "end_char", "fin"),
    "label": ("labels", "type", "entity_group", "tag", "etiqueta"),
}


def are_spans(value: Any) -> bool:
    """Whether a field's value lists spans. A list of names under "label" is a document's classes."""
    return isinstance(value, list) and all(map(_is_span, value))


def _is_span(given: Any) -> bool:
    if isinstance(given, dict):
        return not given.keys().isdisjoint(("end", *_OTHER_NAMES["end"]))
    return isinstance(given, list) and bool(given) and str(given[0]).lstrip("-").isdecimal()


def native_spans(given: list[Any]) -> list[Any]:
    """Spans of any known shape, as objects with the native field names."""
    return [span for each in given for span in _native(each)]


def _native(given: Any) -> list[Any]:
    """One for each of its labels. What is no span is passed on, to be refused with its place."""
    if isinstance(given, list):
        given = dict(zip(("start", "end", "label"), given, strict=False))
    if not isinstance(given, dict):
        return [given]
    span = {name: value for name, value in given.items() if value is not None}
    for field, others in _OTHER_NAMES.items():
        if field not in span and (other := next((name for name in others if name in span), None)):
            span[field] = span.pop(other)
    if isinstance(attributes := span.get("attributes"), dict):
        span["attributes"] = {name: scalar_text(value) for name, value in attributes.items() if value is not None}
    span |= {name: str(span[name]) for name in ("label", "concept") if isinstance(span.get(name), int)}
    return [span | {"label": label} for label in span["label"]] if isinstance(span.get("label"), list) else [span]
