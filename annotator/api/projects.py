from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access, projects_of
from annotator.actions import projects, schemes
from annotator.actions.guidelines import VersionedGuidelines, current_guidelines, write_guidelines
from annotator.actions.versions import version_of
from annotator.api.base import Endpoint
from annotator.api.versions import KeptVersion
from annotator.inputs.projects import LabelDetails, LookupLink, Merge, Move, NewGuidelines, NewProject, ProjectDetails
from annotator.inputs.versions import BasedOn
from annotator.models import Guidelines, Project
from annotator.text import Label


class ProjectSummary(serializers.ModelSerializer):
    labels = LabelDetails(source="scheme.active", many=True)
    lookups = LookupLink(many=True)
    version = serializers.SerializerMethodField(help_text="Of the name, the language and the look-up links.")

    class Meta:
        model = Project
        fields = ["slug", "name", "preset", "language", "as_published", "labels", "lookups", "created_at", "version"]

    def get_version(self, project: Project) -> str:
        return version_of(projects.details_of(project))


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
    serializer_class = LabelDetails

    def label_id(self) -> str:
        if self.kwargs["label_id"] not in self.project.scheme.by_reference:
            raise Http404
        return self.kwargs["label_id"]


class Labels(_LabelEndpoint):
    @extend_schema(responses=LabelDetails(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listed(self.project.scheme.active)

    @extend_schema(responses={201: LabelDetails})
    def post(self, request: Request, slug: str) -> Response:
        [label] = schemes.add_labels(self.project, [Label(**self.parsed(LabelDetails))])
        return Response(LabelDetails(label).data, 201)


class OneLabel(_LabelEndpoint):
    def patch(self, request: Request, slug: str, label_id: str) -> Response:
        """A renamed label keeps its spans."""
        label = schemes.change_label(self.project, self.label_id(), **self.parsed(LabelDetails, partial=True))
        return Response(LabelDetails(label).data)


class MergeLabel(_LabelEndpoint):
    @extend_schema(request=Merge)
    def post(self, request: Request, slug: str, label_id: str) -> Response:
        """Gives all of this label's spans to another, which is returned."""
        return Response(LabelDetails(schemes.merge_label(self.project, self.label_id(), **self.parsed(Merge))).data)


class MoveLabel(_LabelEndpoint):
    @extend_schema(request=Move, responses={204: None})
    def post(self, request: Request, slug: str, label_id: str) -> Response:
        schemes.move_label(self.project, self.label_id(), **self.parsed(Move))
        return Response(status=204)
