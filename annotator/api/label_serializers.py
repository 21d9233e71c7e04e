"""Labels, their changes and the preview of a merge, as the API takes and gives them."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotator.actions.versions import version_of
from annotator.queries.labels import group_content, label_content
from annotator.serializers.attributes import Renamed
from annotator.serializers.category_groups import GroupDetails, GroupSettings
from annotator.serializers.fields import Choice
from annotator.serializers.labels import LabelChange, LabelDetails
from annotator.serializers.versions import BasedOn
from annotator.text import Group, Label
from annotator.text.annotations import TYPES
from annotator.text.label import OWN_FIELDS


class LabelOut(LabelDetails):
    version = serializers.SerializerMethodField()

    def get_version(self, label: Label) -> str:
        return version_of(label_content(label))

    def to_representation(self, instance: Label) -> dict[str, Any]:
        foreign = {name for kind, names in OWN_FIELDS.items() if kind != instance.kind for name in names}
        return {name: value for name, value in super().to_representation(instance).items() if name not in foreign}


class LabelFilter(serializers.Serializer):
    kind = Choice(list(TYPES), required=False, help_text="Only the labels of this kind.")


class GroupOut(GroupSettings):
    categories = serializers.SerializerMethodField(help_text="Any of their ids stands for the group in an address.")
    version = serializers.SerializerMethodField()

    @extend_schema_field(LabelOut(many=True))
    def get_categories(self, group: Group) -> Any:
        return LabelOut(self.context["project"].scheme.groups[group], many=True).data

    def get_version(self, group: Group) -> str:
        return version_of(group_content(group))


class GroupPatch(GroupDetails, BasedOn):
    pass


class Misfit(serializers.Serializer):
    relations = serializers.IntegerField(help_text="Those whose label may not join their ends.")
    documents = serializers.IntegerField(help_text="Those with several categories of a group that takes one.")


class Misfits(serializers.Serializer):
    """What a change to the scheme leaves outside it. All of that is kept."""

    work = Misfit()
    gold = Misfit()


class ChangedGroup(GroupOut):
    misfits = Misfits()


class MergedLabel(serializers.Serializer):
    id = serializers.CharField()
    name = serializers.CharField()
    kind = Choice(list(TYPES))
    merged_into = serializers.CharField()


class LabelPatch(LabelChange, BasedOn):
    pass


class ChangedLabel(LabelOut):
    renamed = Renamed(many=True, help_text="What became of attributes and values.")
    warnings = serializers.ListField(child=serializers.CharField(), help_text="Such as of ids of another kind.")
    misfits = Misfits()


class Moving(serializers.Serializer):
    """A project that labels only spans gets no counts of relations and categories."""

    spans = serializers.IntegerField()
    relations = serializers.IntegerField(required=False)
    categories = serializers.IntegerField(required=False)
    documents = serializers.IntegerField()
    twins = serializers.IntegerField(help_text="In the same place as one of the other label: they become one.")
    collapsing = serializers.IntegerField(
        required=False, help_text="Relations that become one with another, or whose two spans do."
    )
    overlaps = serializers.IntegerField(help_text="Pairs of spans that the overlap rules would newly forbid.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        counts, scheme = super().to_representation(instance), self.context["project"].scheme
        return {
            name: count for name, count in counts.items() if self.fields[name].required or not scheme.has_only_spans
        }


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
    concepts = serializers.ListField(child=serializers.CharField(), help_text="What becomes of ids and vocabularies.")
    misfits = Misfits()
