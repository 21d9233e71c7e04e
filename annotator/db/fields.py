from typing import Any

import msgspec
from django.db import models

from annotator.text import Scheme, Section, Span


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


class StructField(models.Field):
    """A typed value kept as JSON text, which reads several times faster than JSONField and alike on both databases."""

    decoder: msgspec.json.Decoder
    empty_strings_allowed = False
    _pyi_private_set_type: Any  # these two tell django-stubs what a model's attribute takes and gives
    _pyi_private_get_type: Any

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else self.decoder.decode(value)

    def to_python(self, value: Any) -> Any:
        return self.decoder.decode(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else as_json(value)

    def value_to_string(self, obj: models.Model) -> str:
        return as_json(self.value_from_object(obj))


class SpanField(StructField):
    _pyi_private_get_type: Span
    decoder = msgspec.json.Decoder(Span | None)


class SpansField(StructField):
    _pyi_private_get_type: tuple[Span, ...]
    decoder = msgspec.json.Decoder(tuple[Span, ...] | None)


class SchemeField(StructField):
    _pyi_private_get_type: Scheme
    decoder = msgspec.json.Decoder(Scheme)


class SectionsField(StructField):
    _pyi_private_get_type: tuple[Section, ...]
    decoder = msgspec.json.Decoder(tuple[Section, ...])


class DataField(StructField):
    """Any JSON. Unlike PostgreSQL's own type it keeps the order of keys, and accepts an escaped NUL."""

    decoder = msgspec.json.Decoder()
