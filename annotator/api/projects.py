"""Projects, their guidelines and their labels."""

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access, projects_of
from annotator.actions import projects, schemes
from annotator.actions.guidelines import VersionedGuidelines, write_guidelines
from annotator.actions.versions import version_of
from annotator.api.base import Endpoint
from annotator.api.label_serializers import ChangedLabel, LabelOut, LabelPatch, MergedLabel, MergePreview
from annotator.api.versions import KeptVersion
from annotator.models import Guidelines, Project
from annotator.queries.guidelines import current_guidelines
from annotator.queries.labels import preview_merge
from annotator.queries.projects import details_of
from annotator.serializers.labels import LabelChange, LabelDetails, Merge, Move, Renamed
from annotator.serializers.projects import LookupLink, NewGuidelines, NewProject, ProjectDetails
from annotator.serializers.versions import BasedOn
from annotator.text import Label


class ProjectSummary(serializers.ModelSerializer):
    labels = LabelOut(source="scheme.active", many=True)
    merged_labels = MergedLabel(source="scheme.merged", many=True)
    lookups = LookupLink(many=True)
    version = serializers.SerializerMethodField(help_text="Of the name, the language and the look-up links.")

    class Meta:
        model = Project
        fields = [
            "slug",
            "name",
            "preset",
            "language",
            "as_published",
            "labels",
            "merged_labels",
            "lookups",
            "created_at",
            "version",
        ]

    def get_version(self, project: Project) -> str:
        return version_of(details_of(project))


class DetailsChange(ProjectDetails, BasedOn):
    pass


class GuidelinesOut(NewGuidelines):
    version = serializers.SerializerMethodField()

    def get_version(self, guidelines: Guidelines) -> str:
        return version_of(guidelines.content)


class GuidelinesChange(NewGuidelines, BasedOn):
    pass


class Projects(Endpoint):
    access, write_access = Access.SIGNED_IN, Access.ADMIN
    serializer_class = ProjectSummary

    @extend_schema(responses=ProjectSummary(many=True))
    def get(self, request: Request) -> Response:
        """The projects that you belong to."""
        return self.listed(projects_of(self.user).order_by("slug"))

    @extend_schema(request=NewProject, responses={201: ProjectSummary})
    def post(self, request: Request) -> Response:
        return Response(ProjectSummary(projects.create_project(self.user, **self.parsed(NewProject))).data, 201)


class OneProject(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class = ProjectSummary

    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectSummary(self.project).data)

    @extend_schema(request=DetailsChange)
    def patch(self, request: Request, slug: str) -> Response:
        with self.writing(projects.versioned_details(self.project)):
            projects.update_project(self.project, **self.parsed(ProjectDetails, partial=True))
        return self.get(request, slug)


class ProjectGuidelines(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class = GuidelinesOut

    def get(self, request: Request, slug: str) -> Response:
        return Response(GuidelinesOut(current_guidelines(self.project)).data)

    @extend_schema(request=GuidelinesChange)
    def put(self, request: Request, slug: str) -> Response:
        with self.writing(VersionedGuidelines(self.project)):
            write_guidelines(self.project, self.user, **self.parsed(NewGuidelines))
        return self.get(request, slug)


class GuidelinesVersions(Endpoint):
    access = Access.LEAD
    serializer_class = KeptVersion

    @extend_schema(responses=KeptVersion(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every version of the guidelines, the latest first."""
        return self.listed(VersionedGuidelines(self.project).history())


class _LabelEndpoint(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class: type[serializers.Serializer] = LabelOut

    def label(self) -> Label:
        if label := self.project.scheme.latest(self.kwargs["label_id"]):
            return label
        raise Http404


class Labels(_LabelEndpoint):
    @extend_schema(responses=LabelOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listed(self.project.scheme.active)

    @extend_schema(request=LabelDetails, responses={201: LabelOut})
    def post(self, request: Request, slug: str) -> Response:
        [label] = schemes.add_labels(self.project, [Label(**self.parsed(LabelDetails))])
        return Response(LabelOut(label).data, 201)


class OneLabel(_LabelEndpoint):
    @extend_schema(request=LabelPatch, responses=ChangedLabel)
    def patch(self, request: Request, slug: str, label_id: str) -> Response:
        """A renamed label keeps its spans, and a renamed attribute its values.

        Renaming an attribute or a value gives the label a new id. Its earlier ids go on working.
        """
        old, changes = self.label(), self.parsed(LabelChange, partial=True)
        with self.writing(schemes.versioned_label(self.project, old)):
            label = schemes.change_label(self.project, old.id, author=self.user, **changes)
        renamed = Renamed(self.project.scheme.renamings_of(old.id), many=True)
        return Response({**LabelOut(label).data, "renamed": renamed.data})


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
        """What the merge would do."""
        return Response(MergePreview(preview_merge(self.project, self.label().id, **self.parsed(Merge))).data)

    @extend_schema(request=Merge)
    def post(self, request: Request, slug: str, label_id: str) -> Response:
        """Gives all of this label's spans to another, which is returned."""
        target = schemes.merge_label(self.project, self.label().id, author=self.user, **self.parsed(Merge))
        return Response(LabelOut(target).data)

    @extend_schema(responses=LabelOut)
    def delete(self, request: Request, slug: str, label_id: str) -> Response:
        """Undoes the merge. Spans that were drawn or changed since stay with the other label."""
        return Response(LabelOut(schemes.undo_merge(self.project, self.label().id, author=self.user)).data)


class MoveLabel(_LabelEndpoint):
    @extend_schema(request=Move, responses={204: None})
    def post(self, request: Request, slug: str, label_id: str) -> Response:
        schemes.move_label(self.project, self.label().id, **self.parsed(Move))
        return Response(status=204)
