from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions.versions import version_of
from annotator.api.base import Endpoint
from annotator.api.versions import KeptVersion
from annotator.models import Job
from annotator.serializers.versions import BasedOn
from preannotate.actions import removing, rules, sources, suggesting, types, uploads
from preannotate.models import StoredSource
from preannotate.project_dictionaries import labelling_of, summary_of
from preannotate.queries import reach
from preannotate.queries.jobs import READ, pre_annotation_state
from preannotate.queries.sources import removed, table_content
from preannotate.serializers import NewDictionary, RunAgain, SameNameChoice, SourceChanges, WholeTypeTable
from preannotate.sources.type_table import TypeTable


class SuggestionSource(serializers.ModelSerializer):
    terms = serializers.SerializerMethodField()
    notices = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = StoredSource
        fields = ["id", "kind", "name", "enabled", "priority", "description", "terms", "notices", "error"]

    def get_terms(self, source: StoredSource) -> int:
        return summary_of(source).terms


class RemovedSource(SuggestionSource):
    kind = serializers.CharField()

    class Meta(SuggestionSource.Meta):
        fields = ["id", "kind", "name", "description", "terms", "notices", "removed_at", "replaced_in"]


class TypeTableOut(WholeTypeTable):
    version = serializers.SerializerMethodField()

    def get_version(self, table: TypeTable) -> str:
        return version_of(table_content(table))


class TypeTableChange(WholeTypeTable, BasedOn):
    pass


class PreAnnotation(serializers.Serializer):
    jobs_left = serializers.IntegerField()
    already_sent = serializers.IntegerField(
        help_text="Unfinished documents that a browser has fetched. No change reaches their suggestions."
    )


class DictionaryUpload(serializers.ModelSerializer):
    name = serializers.CharField(source="payload.name")
    state = serializers.CharField(help_text="queued, running, done, failed or cancelled")
    names_in_use = serializers.ListField(
        child=serializers.CharField(), source="payload.names_in_use", default=list, help_text="If it failed for those."
    )

    class Meta:
        model = Job
        fields = ["id", "name", "state", "error", "names_in_use"]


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
        """One dictionary, rule or built-in source, with its count of terms and any `error` that stopped it."""
        return self.retrieve(request)

    @extend_schema(request=SourceChanges)
    def patch(self, request: Request, **_: Any) -> Response:
        """Renames it, switches it on or off, or sets its priority: the higher wins a conflict."""
        with rules.noting_version(source := self.get_object(), self.user):
            sources.change_source(source, **self.parsed(SourceChanges, partial=True))
        return Response(SuggestionSource(source).data)

    def delete(self, request: Request, **_: Any) -> Response:
        """Sets an upload or a rule aside, under `removed-sources/`. Other sources can only be switched off."""
        removing.delete_source(self.get_object())
        return Response(status=204)


class RemovedEndpoint(SourcesEndpoint):
    serializer_class = RemovedSource
    lookup_url_kwarg = "removed_id"

    def get_queryset(self) -> QuerySet[StoredSource]:
        return removed(self.project)


class RemovedSources(RemovedEndpoint):
    @extend_schema(responses=RemovedSource(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The rules and dictionaries that were deleted, and the files that newer ones replaced."""
        return self.listed(self.get_queryset())


class OneRemovedSource(RemovedEndpoint):
    def delete(self, request: Request, **_: Any) -> Response:
        """Erases a removed source for good, and deletes the project's models that hold it."""
        removing.erase_source(self.get_object())
        return Response(status=204)


class Restoring(RemovedEndpoint):
    @extend_schema(request=None, responses=SuggestionSource)
    def post(self, request: Request, **_: Any) -> Response:
        """Brings a removed source back. A replaced file changes places with the one that replaced it."""
        return Response(SuggestionSource(removing.restore_source(self.get_object())).data)


class UploadsEndpoint(Endpoint):
    access = Access.LEAD
    serializer_class = DictionaryUpload
    queryset = Job.objects.none()
    lookup_url_kwarg = "job_id"

    def get_queryset(self) -> QuerySet[Job]:
        return self.project.jobs.filter(kind=READ).order_by("id")


class Uploads(UploadsEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=DictionaryUpload(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The dictionary uploads, the oldest first, each with its `state` and any `error`."""
        return self.listed(self.get_queryset())

    @extend_schema(request=NewDictionary, responses={202: DictionaryUpload})
    def post(self, request: Request, **_: Any) -> Response:
        """Sends a dictionary, or MetaMap's output, for a worker to read. Once it is done, it is among the sources."""
        job = uploads.receive(self.project, self.user, **self.parsed(NewDictionary))
        return Response(DictionaryUpload(job).data, status=202)


class OneUpload(mixins.RetrieveModelMixin, UploadsEndpoint):
    def get(self, request: Request, **_: Any) -> Response:
        """How far the reading of a dictionary has come. Read it until `state` is `done`, `failed` or `cancelled`."""
        return self.retrieve(request)

    @extend_schema(request=SameNameChoice, responses={202: DictionaryUpload})
    def patch(self, request: Request, **_: Any) -> Response:
        """Goes on with an upload that failed for its `names_in_use`."""
        job = uploads.resolve(self.get_object(), **self.parsed(SameNameChoice))
        return Response(DictionaryUpload(job).data, status=202)

    def delete(self, request: Request, **_: Any) -> Response:
        """Stops the reading and forgets the files. A dictionary that was read already stays."""
        uploads.discard(self.get_object())
        return Response(status=204)


class Types(Endpoint):
    access = Access.LEAD
    serializer_class = TypeTableOut

    def get(self, request: Request, **_: Any) -> Response:
        """The table that turns a dictionary's types, such as MeSH's tree numbers, into labels."""
        return Response(TypeTableOut(labelling_of(self.project).table).data)

    @extend_schema(request=TypeTableChange)
    def put(self, request: Request, **_: Any) -> Response:
        """Replaces the whole type table, and keeps the earlier one. If `based_on` is outdated, the answer is 409."""
        with self.writing(types.versioned_table(self.project)):
            table = types.with_sound_keys(self.project, TypeTable(**self.parsed(WholeTypeTable)))
            types.replace_table(self.project, table)
        return self.get(request)


class TypeVersions(Endpoint):
    access = Access.LEAD
    serializer_class = KeptVersion

    @extend_schema(responses=KeptVersion(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The type table's versions, the latest first. To bring one back, put its `content`."""
        return self.listed(types.versioned_table(self.project).history())


class Runs(Endpoint):
    access = Access.LEAD

    @extend_schema(responses=PreAnnotation)
    def get(self, request: Request, **_: Any) -> Response:
        """How far the latest change of the sources has got, and how many documents it cannot reach."""
        state = pre_annotation_state(self.project) | {"already_sent": reach.already_sent(self.project)}
        return Response(PreAnnotation(state).data)

    @extend_schema(
        request=RunAgain, responses={202: inline_serializer("Rerun", {"batches": serializers.IntegerField()})}
    )
    def post(self, request: Request, **_: Any) -> Response:
        """Pre-annotates again the documents not yet sent to a browser. Answers how many batches have any."""
        return Response({"batches": suggesting.run_again(self.project, **self.parsed(RunAgain))}, status=202)
