from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from preannotate.actions import terms
from preannotate.downloads import terms_file
from preannotate.models import AddedTerm, MutedTerm
from preannotate.serializers import ConceptSearch, Muting, NewTerm, TermSearch
from preannotate.term_search import AllTerms


class DictionaryTerm(serializers.Serializer):
    term = serializers.CharField()
    names = serializers.ListField(child=serializers.CharField(), source="entry.names")
    concept = serializers.CharField(source="entry.concept")
    label = serializers.CharField(source="label.name", default="")  # type: ignore[assignment]
    types = serializers.ListField(child=serializers.CharField(), source="entry.types")
    dictionary = serializers.CharField(source="source.name")


class OwnTerm(serializers.Serializer):
    id = serializers.IntegerField()
    term = serializers.CharField(source="phrase")
    label = serializers.SerializerMethodField()  # type: ignore[assignment]
    concept = serializers.CharField(required=False)
    author = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()

    def get_label(self, term: AddedTerm | MutedTerm) -> str:
        return term.label and self.context["project"].scheme.by_reference[term.label].name


class TermsEndpoint(Endpoint):
    serializer_class = DictionaryTerm

    def found(self, found: AllTerms) -> Response:
        response = self.listed(found)
        if found.is_preparing:
            response.data["preparing"] = True
        return response


class DictionaryTerms(TermsEndpoint):
    access = Access.LEAD

    @extend_schema(parameters=[TermSearch], responses=DictionaryTerm(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """Browses or searches one dictionary, or all that are switched on.

        A tied vocabulary is only searched. While its index is being built, the answer has `"preparing": true`.
        """
        search = self.parsed(TermSearch)
        return self.found(
            AllTerms(self.project, search["q"], [search["dictionary"]] if search.get("dictionary") else None)
        )


class Concepts(TermsEndpoint):
    access = Access.MEMBER

    @extend_schema(parameters=[ConceptSearch], responses=DictionaryTerm(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """Searches the dictionaries for entries that have a concept id, best match first."""
        return self.found(AllTerms(self.project, self.parsed(ConceptSearch)["q"], with_concept=True))


class OwnTermsEndpoint(Endpoint):
    access = Access.LEAD
    serializer_class = OwnTerm
    lookup_url_kwarg = "term_id"

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(project=self.project).select_related("author")


class AddedTerms(OwnTermsEndpoint):
    queryset = AddedTerm.objects.all()

    @extend_schema(responses=OwnTerm(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The terms that leads added one by one, each with its label and author."""
        return self.listed(self.get_queryset())

    @extend_schema(request=NewTerm, responses={201: OwnTerm})
    def post(self, request: Request, **_: Any) -> Response:
        """Has a term suggested with a label, even if it was muted. Adding it again changes its spelling and concept."""
        added = terms.add_term(self.project, self.user, **self.parsed(NewTerm))
        return Response(self.get_serializer(added).data, status=201)


class AddedTermsFile(Endpoint):
    access = Access.LEAD

    @extend_schema(responses={(200, "text/csv"): bytes})
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The added terms as a CSV dictionary."""
        return terms_file(self.project)


class MutedTerms(OwnTermsEndpoint):
    queryset = MutedTerm.objects.all()

    @extend_schema(responses=OwnTerm(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The phrases that no source may suggest. One with an empty `label` is muted for all labels."""
        return self.listed(self.get_queryset())

    @extend_schema(request=Muting, responses={201: OwnTerm})
    def post(self, request: Request, **_: Any) -> Response:
        """Stops every source from suggesting a phrase, for one `label` or for all. Work that is done stays as it is."""
        muted = terms.mute_term(self.project, self.user, **self.parsed(Muting))
        return Response(self.get_serializer(muted).data, status=201)


class OneOwnTerm(OwnTermsEndpoint):
    def delete(self, request: Request, **_: Any) -> Response:
        """Withdraws the added or muted term. That reaches the documents not yet sent to a browser."""
        terms.withdraw(self.get_object())
        return Response(status=204)
