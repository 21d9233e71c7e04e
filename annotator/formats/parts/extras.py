"""For formats with free metadata: there a document also keeps its sections and its place in a source text."""

from typing import Any

import msgspec

from annotator.errors import InputError
from annotator.text.document import Document

KEY = "forelabel"


def extras_of(document: Document, *fields: str) -> dict[str, Any]:
    """The metadata to write: the document's own and, under `KEY`, its sections, its source and these fields."""
    if not (fields or document.sections or document.source):
        return document.meta
    own = {field: value for field in ("sections", "source", "offset", *fields) if (value := getattr(document, field))}
    return document.meta | {KEY: msgspec.to_builtins(own)} if own else document.meta


def with_extras(document: Document, extras: dict[str, Any]) -> Document:
    """The reverse of `extras_of`: the document with this metadata, and with the fields that were kept in it."""
    if not isinstance(own := extras.get(KEY), dict):
        return document.replace(meta=extras) if extras else document
    meta = {key: value for key, value in extras.items() if key != KEY}
    try:
        found = msgspec.convert({"id": document.id, "annotator": document.annotator, **own, "text": ""}, Document)
    except msgspec.ValidationError as error:
        raise InputError(f"the metadata “{KEY}” is damaged: {error}.") from error
    return found.annotated(document.annotations, text=document.text, meta=found.meta | meta)
