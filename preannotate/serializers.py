"""The input of the actions on dictionaries, terms and the type table."""

from typing import Any

from rest_framework import serializers

from annotator.errors import InputError
from annotator.serializers.fields import BatchNumbers, Choice, Encoding, row_id
from preannotate.models import StoredSource
from preannotate.same_names import SameName
from preannotate.sources import HIGHEST, label_given
from preannotate.sources.entries import MAX_TERM_LENGTH


class LabelName(serializers.CharField):
    """A span label's name, given as that or as its id. `nothing` is what a form says for the empty choice."""

    def __init__(self, nothing: str = "", **options: Any) -> None:
        super().__init__(
            allow_blank=bool(nothing),
            style={"widget": "select"},
            error_messages={"blank": "Choose a label."},
            **options,
        )
        self.nothing = nothing

    @property
    def choices(self) -> dict[str, str]:
        labels = {label.id: label.name for label in self.context["project"].scheme.span_labels}
        if not self.nothing:
            return {"": "Choose a label"} | labels  # so that nobody gets the first one by not looking
        return labels | {"": self.nothing} if self.required else {"": self.nothing} | labels

    def to_internal_value(self, data: Any) -> str:
        try:
            return label_given(super().to_internal_value(data), self.context["project"].scheme).name
        except InputError as error:
            raise serializers.ValidationError(error.cause) from None


class SourceId(serializers.PrimaryKeyRelatedField):
    default_error_messages = {"does_not_exist": "This project has no source with the id {pk_value}."}

    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.IntegerField(min_value=0, max_value=2**31), **options)

    def get_queryset(self) -> Any:
        return StoredSource.objects.filter(project=self.context.get("project"))


class SourceName(serializers.Serializer):
    name = serializers.CharField(max_length=200, label="Name", help_text="Annotators see it beside each suggestion.")


class SourceChanges(serializers.Serializer):
    name = serializers.CharField(max_length=200, required=False)
    priority = serializers.IntegerField(min_value=0, max_value=HIGHEST, required=False)
    enabled = serializers.BooleanField(required=False)


class DictionaryFiles(serializers.Serializer):
    files = serializers.ListField(
        child=serializers.FileField(max_length=250),
        allow_empty=False,
        label="File",
        error_messages={"required": "Choose a file."},
        style={"widget": "files"},
    )
    label = LabelName("The file says which", default="", label="Label of its terms")  # type: ignore[assignment]
    encoding = Encoding()


def same_name_field() -> Choice:
    return Choice(SameName.choices, default=SameName.REFUSE.value, label="If a name is already in use")


class SameNameChoice(serializers.Serializer):
    same_name = same_name_field()


class NewDictionary(DictionaryFiles, SameNameChoice):
    name = serializers.CharField(max_length=200, required=False, help_text="By default, the file's name.")
    replaces = SourceId(required=False, help_text="The id of a dictionary to take the place of.")


class NewTerm(serializers.Serializer):
    term = serializers.CharField(max_length=MAX_TERM_LENGTH, label="Term", help_text="Its plural is found too.")
    label = LabelName(label="Label")  # type: ignore[assignment]
    concept = serializers.CharField(
        max_length=200, default="", allow_blank=True, label="Concept id", style={"placeholder": "optional"}
    )


class Muting(serializers.Serializer):
    term = serializers.CharField(max_length=MAX_TERM_LENGTH, label="Word or phrase")
    label = LabelName("Any label", default="", label="Never suggest it as")  # type: ignore[assignment]


class TermSearch(serializers.Serializer):
    q = serializers.CharField(max_length=MAX_TERM_LENGTH, default="", allow_blank=True, help_text="A name or an id.")
    dictionary = SourceId(required=False, allow_null=True)


class ConceptSearch(serializers.Serializer):
    q = serializers.CharField(max_length=MAX_TERM_LENGTH, help_text="A name, its start, or a concept id.")


class TypeRowKey(serializers.Serializer):
    part = Choice(
        [("types", "A type or tree number"), ("concepts", "One concept, by its id"), ("terms", "One term")],
        default="types",
        label="The row is for",
        style={"widget": "radios"},
    )
    key = serializers.CharField(
        max_length=200, label="Which", style={"placeholder": "T047, C04.588, MESH:D009369, cancer"}
    )


class TypeRow(TypeRowKey):
    label = LabelName("No suggestion", label="Label")  # type: ignore[assignment]
    first = serializers.BooleanField(default=False, label="Put it first, so that it wins over other types")


class EarlierTypeTable(serializers.Serializer):
    version = row_id(min_value=0)


class WholeTypeTable(serializers.Serializer):
    """Labels are names, and an empty one means no suggestion. Of a concept's types, the first listed decides."""

    types = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)
    concepts = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)
    terms = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)


class RunAgain(serializers.Serializer):
    batches = BatchNumbers(help_text="Numbers. By default, all.")
