"""Labels, their changes and the preview of a merge, as the API takes and gives them."""

from rest_framework import serializers

from annotator.actions.versions import version_of
from annotator.queries.labels import label_content
from annotator.serializers.labels import LabelChange, LabelDetails, Renamed
from annotator.serializers.versions import BasedOn
from annotator.text import Label


class LabelOut(LabelDetails):
    version = serializers.SerializerMethodField()

    def get_version(self, label: Label) -> str:
        return version_of(label_content(label))


class MergedLabel(serializers.Serializer):
    id = serializers.CharField()
    name = serializers.CharField()
    merged_into = serializers.CharField()


class LabelPatch(LabelChange, BasedOn):
    pass


class ChangedLabel(LabelOut):
    renamed = Renamed(many=True, help_text="What became of attributes and values.")


class Moving(serializers.Serializer):
    spans = serializers.IntegerField()
    documents = serializers.IntegerField()
    twins = serializers.IntegerField(help_text="On the same words as a span of the other label: they become one.")
    overlaps = serializers.IntegerField(help_text="Pairs of spans that the overlap rules would newly forbid.")


class Clash(serializers.Serializer):
    attribute = serializers.CharField()
    value = serializers.CharField(help_text="That of the label that takes over.")
    other_value = serializers.CharField()
    other_kept_as = serializers.CharField(help_text="The attribute that will hold the other value.")
    spans = serializers.IntegerField()


class MergePreview(serializers.Serializer):
    work = Moving()
    gold = Moving()
    gold_reopened = serializers.IntegerField(help_text="Documents whose gold would need deciding again.")
    clashes = Clash(many=True)
