from typing import Any

import msgspec
from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions.versions import version_of
from annotator.api.base import Endpoint
from annotator.api.versions import KeptVersion
from annotator.formats.jsonl import as_line
from annotator.serializers.versions import BasedOn
from preannotate.actions import removing, rules, trials
from preannotate.downloads import rules_file
from preannotate.models import SourceKind, StoredSource
from preannotate.queries.sources import form_content, rule_fields
from preannotate.rule_serializers import RuleDetails, RuleDraft, RuleFile


class StoredRule(RuleDetails):
    id = serializers.IntegerField()
    enabled = serializers.BooleanField()
    error = serializers.CharField(help_text="Why it is left out until it is saved again.")
    version = serializers.CharField()

    def to_representation(self, source: StoredSource) -> dict[str, Any]:
        state = {"enabled": source.enabled, "error": source.error, "version": version_of(form_content(source))}
        return {"id": source.id, **rule_fields(source), **state}


class RuleChange(RuleDetails, BasedOn):
    pass


class RuleTrial(serializers.Serializer):
    documents = serializers.IntegerField(help_text="How many were looked at.")
    matching = serializers.IntegerField()
    matches = serializers.IntegerField()
    phrases = serializers.ListField(child=serializers.ListField(), help_text="The commonest, each with its count.")
    examples = serializers.ListField(
        child=serializers.DictField(),
        help_text="Excerpts, as in JSON Lines. For a category, the spans show where the pattern was found.",
    )
    lacking = serializers.ListField(
        child=serializers.CharField(), help_text="If nothing matches: the pattern's labels that no document has."
    )


class RulesEndpoint(Endpoint):
    access = Access.LEAD
    serializer_class = StoredRule
    queryset = StoredSource.objects.none()
    lookup_url_kwarg = "source_id"

    def get_queryset(self) -> QuerySet[StoredSource]:
        return self.project.sources.filter(kind=SourceKind.RULE)


class Rules(RulesEndpoint):
    @extend_schema(responses=StoredRule(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The project's rules, on or off, each with its pattern and any `error` that stopped it."""
        return self.listed(self.get_queryset())

    @extend_schema(request=RuleDetails, responses={201: StoredRule})
    def post(self, request: Request, **_: Any) -> Response:
        """Adds a rule, which a job applies to the documents not yet sent to a browser. Try it at `rule-trials/`."""
        return Response(StoredRule(rules.save_rule(self.project, **self.parsed(RuleDetails))).data, status=201)


class OneRule(mixins.RetrieveModelMixin, RulesEndpoint):
    def get(self, request: Request, **_: Any) -> Response:
        """One rule in full, with the `version` to send as `based_on` when you replace it."""
        return self.retrieve(request)

    @extend_schema(request=RuleChange)
    def put(self, request: Request, **_: Any) -> Response:
        """Replaces a rule, and restarts it if it was stopped. If `based_on` is outdated, the answer is 409."""
        source, details = self.get_object(), self.parsed(RuleDetails)
        with self.writing(rules.versioned_rule(source)):
            rules.save_rule(self.project, source, **details)
        return Response(StoredRule(source).data)

    def delete(self, request: Request, **_: Any) -> Response:
        """Sets a rule aside. `removed-sources/` can bring it back."""
        removing.delete_source(self.get_object())
        return Response(status=204)


class RuleVersions(RulesEndpoint):
    serializer_class = KeptVersion  # type: ignore[assignment]

    @extend_schema(responses=KeptVersion(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The rule's versions, the latest first."""
        return self.listed(rules.versioned_rule(self.get_object()).history())


class RuleFiles(RulesEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(responses={(200, "application/toml"): bytes})
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The rules that are on, as a TOML file."""
        return rules_file(self.project)

    @extend_schema(request=RuleFile, responses={201: inline_serializer("AddedRules", {"rules": StoredRule(many=True)})})
    def post(self, request: Request, **_: Any) -> Response:
        """Adds the rules of a TOML or spaCy pattern file. `same_name` decides if another rule has one's name."""
        added = rules.upload_rules(self.project, self.user, **self.parsed(RuleFile)).rules
        return Response({"rules": StoredRule(added, many=True).data}, status=201)


class RuleTrials(RulesEndpoint):
    @extend_schema(request=RuleDraft, responses={200: RuleTrial, 202: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Tries a rule on the project's first documents, and saves nothing. After a 202, send the same again."""
        trial = trials.try_rule(self.project, self.user, **self.parsed(RuleDraft))
        if trial is None:
            return Response(status=202)
        named = (
            one.annotated(self.project.scheme.named(one.annotations)) if one.spans[0].label else one
            for one in trial.examples
        )
        answer = msgspec.structs.asdict(trial) | {"examples": list(map(as_line, named))}
        return Response(msgspec.json.decode(msgspec.json.encode(answer)))
