from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.models import Job
from preannotate.actions import sources, suggesting, types, uploads
from preannotate.inputs import NewDictionary, RunAgain, SourceChanges, WholeTypeTable
from preannotate.models import StoredSource
from preannotate.project_dictionaries import labelling_of, summary_of
from preannotate.sources.type_table import TypeTable


class SuggestionSource(serializers.ModelSerializer):
    terms = serializers.SerializerMethodField()
    notices = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = StoredSource
        fields = ["id", "kind", "name", "enabled", "priority", "description", "terms", "notices", "error"]

    def get_terms(self, source: StoredSource) -> int:
        return summary_of(source).terms


class DictionaryUpload(serializers.ModelSerializer):
    name = serializers.CharField(source="payload.name")
    state = serializers.CharField(help_text="queued, running, done, failed or cancelled")

    class Meta:
        model = Job
        fields = ["id", "name", "state", "error"]


class SourcesEndpoint(Endpoint):
    access = Access.LEAD
    serializer_class = SuggestionSource
    queryset = StoredSource.objects.none()
    lookup_url_kwarg = "source_id"

    def get_queryset(self) -> QuerySet[StoredSource]:
        return self.project.sources.all()


class Sources(SourcesEndpoint):
    @extend_schema(responses=SuggestionSource(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The project's dictionaries, rules and built-in sources."""
        return self.listed(self.get_queryset())


class OneSource(mixins.RetrieveModelMixin, SourcesEndpoint):
    def get(self, request: Request, **_: Any) -> Response:
        return self.retrieve(request)

    @extend_schema(request=SourceChanges)
    def patch(self, request: Request, **_: Any) -> Response:
        """Renames it, switches it on or off, or sets its priority: the higher wins a conflict."""
        changed = sources.change_source(self.get_object(), **self.parsed(SourceChanges, partial=True))
        return Response(SuggestionSource(changed).data)

    def delete(self, request: Request, **_: Any) -> Response:
        sources.delete_source(self.get_object())
        return Response(status=204)


class UploadsEndpoint(Endpoint):
    access = Access.LEAD
    serializer_class = DictionaryUpload
    queryset = Job.objects.none()
    lookup_url_kwarg = "job_id"

    def get_queryset(self) -> QuerySet[Job]:
        return self.project.jobs.filter(kind=uploads.READ).order_by("id")


class Uploads(UploadsEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=DictionaryUpload(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        return self.listed(self.get_queryset())

    @extend_schema(request=NewDictionary, responses={202: DictionaryUpload})
    def post(self, request: Request, **_: Any) -> Response:
        """Sends a dictionary, or MetaMap's output, for a worker to read. Once it is done, it is among the sources."""
        return Response(DictionaryUpload(uploads.receive(self.project, **self.parsed(NewDictionary))).data, status=202)


class OneUpload(mixins.RetrieveModelMixin, UploadsEndpoint):
    def get(self, request: Request, **_: Any) -> Response:
        return self.retrieve(request)

    def delete(self, request: Request, **_: Any) -> Response:
        """Stops the reading and forgets the files. A dictionary that was read already stays."""
        uploads.discard(self.get_object())
        return Response(status=204)


class Types(Endpoint):
    access = Access.LEAD
    serializer_class = WholeTypeTable

    def get(self, request: Request, **_: Any) -> Response:
        return Response(WholeTypeTable(labelling_of(self.project).table).data)

    def put(self, request: Request, **_: Any) -> Response:
        return Response(
            WholeTypeTable(types.replace_table(self.project, TypeTable(**self.parsed(WholeTypeTable)))).data
        )


class Runs(Endpoint):
    access = Access.LEAD

    @extend_schema(
        request=RunAgain, responses={202: inline_serializer("Rerun", {"batches": serializers.IntegerField()})}
    )
    def post(self, request: Request, **_: Any) -> Response:
        """Pre-annotates again the documents that nobody has seen yet. Answers how many batches have any."""
        return Response({"batches": suggesting.run_again(self.project, **self.parsed(RunAgain))}, status=202)
