"""Projects and their guidelines."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access, projects_of
from annotator.actions import projects
from annotator.actions.guidelines import VersionedGuidelines, write_guidelines
from annotator.actions.versions import version_of
from annotator.api.base import Endpoint
from annotator.api.label_serializers import LabelOut, MergedLabel
from annotator.api.versions import KeptVersion
from annotator.models import Guidelines, Project
from annotator.queries.guidelines import current_guidelines
from annotator.queries.projects import details_of
from annotator.serializers.projects import LookupLink, NewGuidelines, NewProject, ProjectDetails
from annotator.serializers.versions import BasedOn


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
        """Creates a project from a `preset`, your own `labels` or both, and makes you its lead."""
        return Response(ProjectSummary(projects.create_project(self.user, **self.parsed(NewProject))).data, 201)


class OneProject(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class = ProjectSummary

    def get(self, request: Request, slug: str) -> Response:
        """The project's name, language, look-up links and labels, with the labels that were merged away."""
        return Response(ProjectSummary(self.project).data)

    @extend_schema(request=DetailsChange)
    def patch(self, request: Request, slug: str) -> Response:
        """Changes the name, language or look-up links. If `based_on` is an outdated `version`, the answer is 409."""
        with self.writing(projects.versioned_details(self.project)):
            projects.update_project(self.project, **self.parsed(ProjectDetails, partial=True))
        return self.get(request, slug)


class ProjectGuidelines(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class = GuidelinesOut

    def get(self, request: Request, slug: str) -> Response:
        """The guidelines as they are now, in Markdown, with their `version`."""
        return Response(GuidelinesOut(current_guidelines(self.project)).data)

    @extend_schema(request=GuidelinesChange)
    def put(self, request: Request, slug: str) -> Response:
        """Replaces the guidelines, and keeps the earlier ones. If `based_on` is outdated, the answer is 409."""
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
