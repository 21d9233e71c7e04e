"""Model fields that keep typed values, such as annotations and schemes, as JSON text."""

from functools import lru_cache
from typing import Any

import msgspec
from django.db import models

from annotator.text import Annotations, Category, Relation, Scheme, Section, Span
from annotator.text.annotations import Annotation, Compact


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


class StructField(models.Field):
    """A typed value kept as JSON text, which reads several times faster than JSONField and alike on both databases."""

    decoder: msgspec.json.Decoder
    empty_strings_allowed = False
    _pyi_private_set_type: Any  # these two tell django-stubs what a model's attribute takes and gives
    _pyi_private_get_type: Any

    @classmethod
    def decode(cls, stored: Any) -> Any:
        return cls.decoder.decode(stored)

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else self.decode(value)

    def to_python(self, value: Any) -> Any:
        return self.decode(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else as_json(value)

    def value_to_string(self, obj: models.Model) -> str:
        return as_json(self.value_from_object(obj))


class AnnotationsField(StructField):
    """All that is said about a document. Spans alone are a JSON array, and anything more is an object."""

    _pyi_private_get_type: Annotations
    decoder = msgspec.json.Decoder(Compact)

    @classmethod
    def decode(cls, stored: Any) -> Annotations:
        return Annotations.from_compact(cls.decoder.decode(stored))

    def get_prep_value(self, value: Any) -> str | None:
        return super().get_prep_value(value.compact() if isinstance(value, Annotations) else value)


class AnnotationField(StructField):
    """One span, relation or category. Its fields tell which."""

    _pyi_private_get_type: Annotation
    decoder = msgspec.json.Decoder(Span)

    @classmethod
    def decode(cls, stored: Any) -> Annotation:
        try:
            return cls.decoder.decode(stored)
        except msgspec.ValidationError:
            fields = msgspec.json.decode(stored)
            return msgspec.convert(fields, Relation) if "head" in fields else Category(**fields)


class SpansField(StructField):
    """For what comes from a source that knows only spans."""

    _pyi_private_get_type: tuple[Span, ...]
    decoder = msgspec.json.Decoder(tuple[Span, ...] | None)


class SchemeField(StructField):
    _pyi_private_get_type: Scheme
    decoder = msgspec.json.Decoder(Scheme)

    @classmethod
    @lru_cache(32)
    def decode(cls, stored: str) -> Scheme:
        """Every request reads one. It never changes, so they share it, with the look-ups that it has built."""
        return cls.decoder.decode(stored)


class SectionsField(StructField):
    _pyi_private_get_type: tuple[Section, ...]
    decoder = msgspec.json.Decoder(tuple[Section, ...])


class DataField(StructField):
    """Any JSON. Unlike PostgreSQL's own type it keeps the order of keys, and accepts an escaped NUL."""

    decoder = msgspec.json.Decoder()
