"""The gold's routes. Adjudicators and trainees work through their assignment's `sync` route instead."""

from typing import Any

import msgspec
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.api.batches import AssignmentSummary
from annotator.api.serializers import FILE, JobProgress
from annotator.models import Gold, StoredDocument
from curation import overview
from curation.adjudication import adjudicating, verdicts
from curation.dictionary_check import checking, reviewing
from curation.gold import building
from curation.models import MissedPhrase, Release, ReleaseFile
from curation.releases import downloads, releasing
from curation.serializers import (
    FileChoices,
    GoldSearch,
    KeptDecisions,
    MissSearch,
    NewAdjudication,
    NewBuild,
    NewRelease,
    NewReview,
)


class _GoldEndpoint(Endpoint):
    access = Access.LEAD

    def release(self) -> Release:
        return get_object_or_404(self.project.releases, id=self.kwargs["release_id"])


STANDING = (
    *Gold.Origin.values,
    *("settled", "outdated", "outdated_adjudicated", "without_gold", "in_adjudication", "in_consensus"),
)


class Standing(_GoldEndpoint):
    @extend_schema(responses=inline_serializer("GoldStanding", {name: serializers.IntegerField() for name in STANDING}))
    def get(self, request: Request, slug: str) -> Response:
        """How many documents have gold of each origin, and how many wait for it."""
        return Response(overview.standing(self.project))


class GoldDocument(serializers.ModelSerializer):
    batch = serializers.IntegerField(source="batch.number")
    origin = serializers.CharField(source="gold.origin")
    note = serializers.CharField(source="gold.note", help_text="The rule and its settings, or the adjudicators' note.")
    current = serializers.BooleanField(source="gold.is_current", help_text="False if the work has changed since.")
    reopened = serializers.CharField(source="gold.reopened", help_text="Why adjudicated gold is undecided again.")
    spans = serializers.SerializerMethodField(help_text="As in the native file, each with its `reason`.")

    class Meta:
        model = StoredDocument
        fields = ["id", "name", "batch", "text", "origin", "note", "current", "reopened", "spans"]

    @extend_schema_field(serializers.ListField(child=serializers.DictField()))
    def get_spans(self, document: StoredDocument) -> Any:
        return msgspec.to_builtins(self.context["project"].scheme.named(document.gold.annotations).spans)


class GoldDocuments(_GoldEndpoint):
    serializer_class = GoldDocument

    @extend_schema(parameters=[GoldSearch], responses=GoldDocument(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listed(overview.gold_documents(self.project, self.user, **self.parsed(GoldSearch)))

    @extend_schema(
        request=KeptDecisions,
        responses=inline_serializer("DecisionsKept", {"kept": serializers.IntegerField()}),
    )
    def post(self, request: Request, slug: str) -> Response:
        """Keeps what was adjudicated for these documents, although their work has changed since."""
        return Response({"kept": verdicts.keep_decisions(self.project, **self.parsed(KeptDecisions))})


class Builds(_GoldEndpoint):
    @extend_schema(request=NewBuild, responses={202: JobProgress})
    def post(self, request: Request, slug: str) -> Response:
        """Previews gold by rule or, with `preview` false, stores it. The job's result counts by label and reason."""
        return Response(JobProgress(building.start_build(self.project, **self.parsed(NewBuild))).data, 202)


class OneBuild(_GoldEndpoint):
    serializer_class = JobProgress

    def get(self, request: Request, slug: str, job_id: int) -> Response:
        return Response(JobProgress(get_object_or_404(building.builds(self.project), id=job_id)).data)


class PanelSummary(serializers.Serializer):
    batch = serializers.IntegerField(source="panel.batch.number")
    round = serializers.IntegerField(source="panel.round")
    blind = serializers.BooleanField(source="panel.blind")
    assignments = AssignmentSummary(source="shares", many=True)


class HandedOut(serializers.Serializer):
    documents = serializers.IntegerField()
    unanimous = serializers.IntegerField(help_text="These needed no adjudicator, and went straight into the gold.")
    in_progress = serializers.IntegerField(help_text="Left for later, since someone has yet to label them.")


class Adjudications(_GoldEndpoint):
    @extend_schema(responses=PanelSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        rows = overview.with_shares(self.project, list(self.paginate_queryset(overview.panels(self.project)) or []))
        return self.get_paginated_response(PanelSummary(rows, many=True).data)

    @extend_schema(request=NewAdjudication, responses={201: HandedOut})
    def post(self, request: Request, slug: str) -> Response:
        """Hands documents to one or two adjudicators, who work on them through their assignments' `sync` route."""
        handed = adjudicating.start_adjudication(self.project, **self.parsed(NewAdjudication))
        return Response(HandedOut(handed).data, 201)


class CheckState(serializers.Serializer):
    job = JobProgress(allow_null=True, help_text="Null unless a computation is under way or has failed.")
    computed_at = serializers.DateTimeField(allow_null=True)


class DictionaryCheck(_GoldEndpoint):
    serializer_class = CheckState

    def get(self, request: Request, slug: str) -> Response:
        """When dictionary precision was last computed. The tables are among the project's figures."""
        return Response(CheckState(checking.state_of_check(self.project)).data)

    @extend_schema(request=None, responses={202: JobProgress})
    def post(self, request: Request, slug: str) -> Response:
        """Computes dictionary precision, and lists the misses."""
        return Response(JobProgress(checking.start_check(self.project)).data, 202)


class MissSummary(serializers.ModelSerializer):
    label = serializers.SerializerMethodField()  # type: ignore[assignment]
    documents = serializers.SerializerMethodField(help_text="The ids of a few that have it.")
    verdict = serializers.CharField()
    reviewer = serializers.StringRelatedField(allow_null=True)  # type: ignore[var-annotated]

    class Meta:
        model = MissedPhrase
        fields = ["id", "label", "phrase", "spans", "documents", "by_rule", "proposal", "verdict", "term", "reviewer"]

    def get_label(self, miss: MissedPhrase) -> str:
        return self.context["project"].scheme.by_reference[miss.label].name

    def get_documents(self, miss: MissedPhrase) -> list[int]:
        return [example["document"] for example in miss.examples]


class Misses(_GoldEndpoint):
    serializer_class = MissSummary

    @extend_schema(parameters=[MissSearch], responses=MissSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listed(reviewing.misses(self.project, self.user, **self.parsed(MissSearch)))

    @extend_schema(request=NewReview, responses={202: JobProgress})
    def post(self, request: Request, slug: str) -> Response:
        """Gives phrases a verdict, and computes dictionary precision again."""
        job = reviewing.review(self.project, self.user, **self.parsed(NewReview))
        return Response(JobProgress(job).data, 202)


class ReleaseFileSummary(serializers.ModelSerializer):
    job = JobProgress(allow_null=True)
    notices = serializers.ListField(child=serializers.CharField(), help_text="What the format could not carry.")

    class Meta:
        model = ReleaseFile
        fields = ["id", "format", "splits", "seed", "whole_texts", "job", "sha256", "notices"]
        extra_kwargs = {"sha256": {"help_text": "Empty until the file is written."}}


class ReleaseSummary(serializers.ModelSerializer):
    job = JobProgress(allow_null=True)
    sheet = serializers.JSONField(allow_null=True, help_text="The data sheet; null until the release is frozen.")
    files = ReleaseFileSummary(many=True)

    class Meta:
        model = Release
        fields = ["id", "name", "description", "created_at", "job", "sheet", "files"]


class Releases(_GoldEndpoint):
    serializer_class = ReleaseSummary

    @extend_schema(responses=ReleaseSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listed(self.project.releases.select_related("job").prefetch_related("files__job"))

    @extend_schema(request=NewRelease, responses={202: ReleaseSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Freezes the settled gold under a name, and writes it as JSON Lines."""
        release = releasing.create_release(self.project, self.user, **self.parsed(NewRelease))
        return Response(ReleaseSummary(release).data, 202)


class OneRelease(_GoldEndpoint):
    serializer_class = ReleaseSummary

    def get(self, request: Request, slug: str, release_id: int) -> Response:
        return Response(ReleaseSummary(self.release()).data)

    def delete(self, request: Request, slug: str, release_id: int) -> Response:
        releasing.delete_release(self.release())
        return Response(status=204)


class ReleaseFiles(_GoldEndpoint):
    @extend_schema(request=FileChoices, responses={202: ReleaseFileSummary})
    def post(self, request: Request, slug: str, release_id: int) -> Response:
        """Has the release written in a format. The same choices always give the same file."""
        wanted = releasing.request_file(self.release(), **self.parsed(FileChoices))
        return Response(ReleaseFileSummary(wanted).data, 202)


class ReleaseDownload(_GoldEndpoint):
    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, release_id: int, file_id: int | None = None) -> HttpResponseBase:
        """If you have yet to label documents that have gold, a file needs `?yet_to_label=include`."""
        if file_id is None:
            return downloads.data_sheet(self.project, release_id)
        chosen = request.query_params.get("yet_to_label", "")
        return downloads.released_file(self.project, release_id, file_id, self.user, chosen)
