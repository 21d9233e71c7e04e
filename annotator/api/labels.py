"""A project's labels of all kinds, and its groups of categories."""

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import category_groups, schemes
from annotator.api.base import Endpoint
from annotator.api.label_serializers import (
    ChangedGroup,
    ChangedLabel,
    GroupOut,
    GroupPatch,
    LabelFilter,
    LabelOut,
    LabelPatch,
    MergePreview,
    Misfits,
)
from annotator.api.versions import KeptVersion
from annotator.queries.label_use import tie_warnings
from annotator.queries.labels import preview_merge
from annotator.queries.misfits import misfits
from annotator.serializers.attributes import Renamed
from annotator.serializers.category_groups import GroupDetails
from annotator.serializers.labels import LabelChange, LabelDetails, Merge, Move
from annotator.text import Label, Scheme


class _LabelEndpoint(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class: type[serializers.Serializer] = LabelOut

    def label(self) -> Label:
        if label := self.project.scheme.latest(self.kwargs["label_id"]):
            return label
        raise Http404

    def misfits_since(self, before: Scheme) -> dict[str, object]:
        return {"misfits": Misfits(misfits(self.project, before, self.project.scheme)).data}


class Labels(_LabelEndpoint):
    @extend_schema(parameters=[LabelFilter], responses=LabelOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The labels in use. Each has only the fields of its kind."""
        kind = self.parsed(LabelFilter).get("kind")
        return self.listed(self.project.scheme.of_kind[kind] if kind else self.project.scheme.active)

    @extend_schema(request=LabelDetails, responses={201: LabelOut})
    def post(self, request: Request, slug: str) -> Response:
        """Adds a label for spans or, with `kind`, a relation or a category. A name must be new within its kind."""
        [label] = schemes.add_labels(self.project, [Label(**self.parsed(LabelDetails))])
        return Response(LabelOut(label).data, 201)


class OneLabel(_LabelEndpoint):
    @extend_schema(request=LabelPatch, responses=ChangedLabel)
    def patch(self, request: Request, slug: str, label_id: str) -> Response:
        """Changes a label. A renamed label keeps its spans, and a renamed attribute its values.

        Renaming an attribute or a value gives the label a new id. Its earlier ids go on working.
        """
        before, old, changes = self.project.scheme, self.label(), self.parsed(LabelChange, partial=True)
        with self.writing(schemes.versioned_label(self.project, old)):
            label = schemes.change_label(self.project, old.id, author=self.user, **changes)
        renamed = Renamed(self.project.scheme.renamings_of(old.id), many=True)
        told = {"renamed": renamed.data, "warnings": tie_warnings(self.project, old, label)}
        return Response({**LabelOut(label).data, **told, **self.misfits_since(before)})


class LabelVersions(_LabelEndpoint):
    access = Access.LEAD
    serializer_class = KeptVersion

    @extend_schema(responses=KeptVersion(many=True))
    def get(self, request: Request, slug: str, label_id: str) -> Response:
        """What the label was after each change, the latest first."""
        return self.listed(schemes.versioned_label(self.project, self.label()).history())


class MergeLabel(_LabelEndpoint):
    access = Access.LEAD

    @extend_schema(parameters=[Merge], responses=MergePreview)
    def get(self, request: Request, slug: str, label_id: str) -> Response:
        """Says what merging this label `into` another would do to the work and the gold, and changes nothing."""
        preview = preview_merge(self.project, self.label().id, **self.parsed(Merge))
        return Response(MergePreview(preview, context=self.get_serializer_context()).data)

    @extend_schema(request=Merge)
    def post(self, request: Request, slug: str, label_id: str) -> Response:
        """Gives all of this label's annotations to another of its kind, which is returned."""
        target = schemes.merge_label(self.project, self.label().id, author=self.user, **self.parsed(Merge))
        return Response(LabelOut(target).data)

    @extend_schema(responses=LabelOut)
    def delete(self, request: Request, slug: str, label_id: str) -> Response:
        """Undoes the merge. What was drawn or changed since stays with the other label."""
        return Response(LabelOut(schemes.undo_merge(self.project, self.label().id, author=self.user)).data)


class MoveLabel(_LabelEndpoint):
    @extend_schema(request=Move, responses={204: None})
    def post(self, request: Request, slug: str, label_id: str) -> Response:
        """Moves a label up or down among those of its kind, in the order that annotators see."""
        schemes.move_label(self.project, self.label().id, **self.parsed(Move))
        return Response(status=204)


class CategoryGroups(_LabelEndpoint):
    serializer_class = GroupOut

    @extend_schema(responses=GroupOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The groups of categories, with whether a document takes only one of each, and whether it needs one."""
        return self.listed(list(self.project.scheme.groups))

    @extend_schema(request=GroupDetails, responses={201: GroupOut})
    def post(self, request: Request, slug: str) -> Response:
        """Makes a group and its categories in one step."""
        group = category_groups.add_group(self.project, author=self.user, **self.parsed(GroupDetails))
        return Response(self.get_serializer(group).data, 201)


class OneCategoryGroup(_LabelEndpoint):
    serializer_class = GroupOut

    @extend_schema(request=GroupPatch, responses=ChangedGroup)
    def patch(self, request: Request, slug: str, label_id: str) -> Response:
        """Changes, as a whole, the group that this category is in. Any `categories` are added to it."""
        before, label, changes = self.project.scheme, self.label(), self.parsed(GroupDetails, partial=True)
        with self.writing(category_groups.versioned_group(self.project, label.id)):
            group = category_groups.change_group(self.project, label.id, author=self.user, **changes)
        return Response({**self.get_serializer(group).data, **self.misfits_since(before)})
