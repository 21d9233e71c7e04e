"""The input for making, finding and undoing corrections."""

from collections import defaultdict
from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotator.actions.saving import SentAnnotation
from annotator.api.structs import schema_of
from annotator.serializers.fields import Choice, row_id
from annotator.text import Relation, Scheme
from annotator.text.annotations import Annotation, Kind, kind_of
from annotator.text.edits import Edit
from curation.corrections.correcting import MOST_DOCUMENTS
from curation.corrections.describing import with_names
from curation.models import Correction


@extend_schema_field({"type": "array", "items": schema_of(Edit[SentAnnotation])})
class Edits(serializers.Field):
    """Labels go by name. A relation's end is a concept id, or a span as `[[[start, end]], label]`."""

    def to_internal_value(self, data: Any) -> list[Edit]:
        try:
            given = msgspec.convert(data, list[Edit[SentAnnotation]])
        except msgspec.ValidationError as error:
            raise serializers.ValidationError(str(error)) from error
        scheme = self.context["project"].scheme
        sides = ([one and _with_ids(scheme, one) for one in (edit.before, edit.after)] for edit in given)
        return [Edit(before, after, edit.of, edit.derived) for edit, (before, after) in zip(given, sides, strict=True)]

    def to_representation(self, value: Any) -> Any:
        return msgspec.to_builtins([with_names(self.context["project"].scheme, edit) for edit in value])


def _with_ids(scheme: Scheme, one: Annotation) -> Annotation:
    def id_of(name: str, kind: Kind = "span") -> str:
        if label := scheme.find(name, kind):
            return label.reference
        raise serializers.ValidationError(f"No {kind} label is called “{name[:100]}”.")

    own = one.replace(label=id_of(one.label, kind_of(one)))
    if not isinstance(own, Relation):
        return own
    head, tail = (end if isinstance(end, str) else (end[0], id_of(end[1])) for end in own.ends)
    return own.replace(head=head, tail=tail)


class DocumentEdits(serializers.Serializer):
    document = row_id(help_text="Its id.")
    edits = Edits(help_text="Labels go by name. A relation's end is a concept id, or `[[[start, end]], label]`.")


class NewCorrection(serializers.Serializer):
    changes = DocumentEdits(many=True, source="edits", max_length=MOST_DOCUMENTS)  # type: ignore[call-arg]
    sentence = serializers.CharField(default="", allow_blank=True, max_length=300, help_text="What it does, and why.")
    token = serializers.CharField(
        default="", max_length=64, help_text="Unique in the project. With it, sending the request again does nothing."
    )

    def validate_changes(self, changes: list[dict[str, Any]]) -> dict[int, list[Edit]]:
        by_document: dict[int, list[Edit]] = defaultdict(list)
        for change in changes:
            by_document[change["document"]] += change["edits"]
        return by_document


class CorrectionSearch(serializers.Serializer):
    kind = Choice(Correction.Kind.choices, default="", allow_blank=True)
    by = serializers.CharField(default="", allow_blank=True, max_length=150, help_text="A person's name.")
    document = row_id(default=None, help_text="A document's id.")


class ChangeSearch(serializers.Serializer):
    correction = row_id(default=None, help_text="A correction's id.")
    document = row_id(default=None, help_text="A document's id.")


class Undoing(serializers.Serializer):
    keep_later = serializers.BooleanField(
        default=False, help_text="Where later corrections changed the same places, keep those and undo the rest."
    )
