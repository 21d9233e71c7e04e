"""The routes for releases and their files."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.api.serializers import FILE, JobProgress
from curation.models import Release, ReleaseFile
from curation.releases import downloads, releasing
from curation.releases.release_model import request_model
from curation.releases.serializers import FileChoices, NewRelease
from preannotate.saved_models.api import ModelSummary
from preannotate.saved_models.serializers import NewModel


class _ReleaseEndpoint(Endpoint):
    access = Access.LEAD

    def release(self) -> Release:
        return get_object_or_404(self.project.releases, id=self.kwargs["release_id"])


class ReleaseFileSummary(serializers.ModelSerializer):
    job = JobProgress(allow_null=True)
    notices = serializers.ListField(child=serializers.CharField(), help_text="What the format could not carry.")

    class Meta:
        model = ReleaseFile
        fields = ["id", "format", "splits", "seed", "whole_texts", "job", "sha256", "notices"]
        extra_kwargs = {"sha256": {"help_text": "Empty until the file is written."}}


class ReleaseSummary(serializers.ModelSerializer):
    job = JobProgress(allow_null=True)
    sheet = serializers.JSONField(
        source="data_sheet", allow_null=True, help_text="The data sheet; null until the release is frozen."
    )
    files = ReleaseFileSummary(many=True)

    class Meta:
        model = Release
        fields = ["id", "name", "description", "created_at", "job", "sheet", "files", "model"]
        extra_kwargs = {"model": {"help_text": "The id of its model, under `models/`, once one was asked for."}}


class Releases(_ReleaseEndpoint):
    serializer_class = ReleaseSummary

    @extend_schema(responses=ReleaseSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's releases, each with its data sheet and the files that were asked for."""
        return self.listed(self.project.releases.select_related("job").prefetch_related("files__job"))

    @extend_schema(request=NewRelease, responses={202: ReleaseSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Freezes the settled gold under a name, and writes it as JSON Lines."""
        release = releasing.create_release(self.project, self.user, **self.parsed(NewRelease))
        return Response(ReleaseSummary(release).data, 202)


class OneRelease(_ReleaseEndpoint):
    serializer_class = ReleaseSummary

    def get(self, request: Request, slug: str, release_id: int) -> Response:
        """One release. It is frozen once its `job` is done, and each of its `files` has a job of its own."""
        return Response(ReleaseSummary(self.release()).data)

    def delete(self, request: Request, slug: str, release_id: int) -> Response:
        """Deletes a release for good, with its files and its model. The project's gold stays."""
        releasing.delete_release(self.release())
        return Response(status=204)


class ReleaseFiles(_ReleaseEndpoint):
    @extend_schema(request=FileChoices, responses={202: ReleaseFileSummary})
    def post(self, request: Request, slug: str, release_id: int) -> Response:
        """Has the release written in a format. The same choices always give the same file."""
        wanted = releasing.request_file(self.release(), **self.parsed(FileChoices))
        return Response(ReleaseFileSummary(wanted).data, 202)


class ReleaseModel(_ReleaseEndpoint):
    @extend_schema(request=NewModel, responses={202: ModelSummary})
    def post(self, request: Request, slug: str, release_id: int) -> Response:
        """Has a model trained on the release, unless it has one. It is then under `models/`."""
        return Response(ModelSummary(request_model(self.release(), **self.parsed(NewModel))).data, 202)


class ReleaseDownload(_ReleaseEndpoint):
    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, release_id: int, file_id: int | None = None) -> HttpResponseBase:
        """Downloads a release's data sheet, or one of its files.

        If you have yet to label documents that have gold, a file needs `?yet_to_label=include`.
        """
        if file_id is None:
            return downloads.data_sheet(self.project, release_id)
        chosen = request.query_params.get("yet_to_label", "")
        return downloads.released_file(self.project, release_id, file_id, self.user, chosen)
