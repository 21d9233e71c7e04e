from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from preannotate.learner.scores import LATEST
from preannotate.learning import actions
from preannotate.learning.examples import learning_of
from preannotate.learning.holding_back import held_back
from preannotate.learning.serializers import Background, LearnedLayers, LearnerMode, ReplayChoices
from preannotate.learning.status import latest_replay, status_of


class LearnerScore(serializers.Serializer):
    documents = serializers.IntegerField()
    spans = serializers.IntegerField()
    scratch = serializers.BooleanField(help_text="Whether all of this work was done without suggestions.")
    learner_saved = serializers.FloatField(allow_null=True)
    static_saved = serializers.FloatField(allow_null=True)


class LearnerLabel(serializers.Serializer):
    layer = serializers.CharField(help_text="spans, concepts, attributes, relations or categories.")
    label = serializers.CharField()  # type: ignore[assignment]
    attribute = serializers.CharField(help_text="Empty in the other layers.")
    in_use = serializers.BooleanField(help_text="Whether people get the learner's suggestions for it.")
    final = serializers.IntegerField(source="score.final", help_text="How many the finished work has.")
    suggested = serializers.IntegerField(source="score.suggested")
    precision = serializers.FloatField(source="score.precision", allow_null=True)
    recall = serializers.FloatField(source="score.recall", allow_null=True)
    learner_saved = serializers.FloatField(source="score.learner_saved", allow_null=True)
    static_saved = serializers.FloatField(source="score.static_saved", allow_null=True)


class LearnerStatus(LearnerMode):
    documents = serializers.IntegerField(help_text="Learned so far.")
    chosen = serializers.IntegerField(help_text="Those of them that it picked itself, which no score includes.")
    in_use = serializers.BooleanField()
    paused = serializers.BooleanField(
        help_text="It is frozen, and this version may suggest otherwise. Nothing changes until `learner/afresh/`."
    )
    busy = serializers.BooleanField()
    latest = LearnerScore(help_text="On the latest documents.")
    curve = LearnerScore(many=True)
    labels = LearnerLabel(many=True, help_text=f"Each label of each layer, on the latest {LATEST:,} documents.")
    error = serializers.CharField()
    error_at = serializers.DateTimeField(allow_null=True)


class HeldBackSource(serializers.Serializer):
    name = serializers.CharField()
    documents = serializers.IntegerField(help_text="The latest that the learner did.")
    suggested = serializers.IntegerField()
    held_back = serializers.IntegerField()
    commonest = serializers.ListField(child=serializers.ListField(), help_text="Phrases, each with its count.")


class Replay(serializers.Serializer):
    state = serializers.CharField()
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    error = serializers.CharField()
    result = serializers.JSONField(allow_null=True, help_text="Under `methods`, what `replay --json` prints for each.")


class Learner(Endpoint):
    access, serializer_class = Access.LEAD, LearnerStatus

    def get(self, request: Request, slug: str) -> Response:
        """The learner's curve, its precision and recall on each label, and whether it is in use."""
        return Response(LearnerStatus(status_of(self.project)).data)

    @extend_schema(request=LearnerMode)
    def put(self, request: Request, slug: str) -> Response:
        """Turns the learner on or off, or freezes it, so that it suggests but learns no more."""
        actions.set_mode(self.project, **self.parsed(LearnerMode))
        return self.get(request, slug)


class WordLists(Endpoint):
    access, serializer_class = Access.LEAD, Background

    def get(self, request: Request, slug: str) -> Response:
        """Whether the learner reads the shipped word lists."""
        return Response(Background(learning_of(self.project)).data)

    def put(self, request: Request, slug: str) -> Response:
        """Turns the shipped word lists on or off. After a change, the learner starts afresh."""
        actions.set_background(self.project, **self.parsed(Background))
        return self.get(request, slug)


class Layers(Endpoint):
    access, serializer_class = Access.LEAD, LearnedLayers

    def get(self, request: Request, slug: str) -> Response:
        """Whether the learner learns attributes, relations and categories."""
        return Response(LearnedLayers(learning_of(self.project)).data)

    def put(self, request: Request, slug: str) -> Response:
        """Turns the learning of attributes, relations and categories on or off. The learner then starts afresh."""
        actions.set_layers(self.project, **self.parsed(LearnedLayers))
        return self.get(request, slug)


class HeldBack(Endpoint):
    access, serializer_class = Access.LEAD, HeldBackSource

    @extend_schema(responses=HeldBackSource(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The sources of which the learner holds suggestions back."""
        return self.listed(list(held_back(self.project, self.user).values()))


class Afresh(Endpoint):
    access, serializer_class = Access.LEAD, LearnerStatus

    @extend_schema(request=None, responses={202: LearnerStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Has the learner forget everything, and go over the finished work again in a job."""
        actions.learn_afresh(self.project)
        return Response(LearnerStatus(status_of(self.project)).data, status=202)


class Replays(Endpoint):
    access, serializer_class = Access.LEAD, Replay

    def get(self, request: Request, slug: str) -> Response:
        """The latest replay: how far it has come, and then the actions that would have been saved."""
        if job := latest_replay(self.project):
            return Response(Replay(job).data)
        raise Http404

    @extend_schema(request=ReplayChoices, responses={202: Replay})
    def post(self, request: Request, slug: str) -> Response:
        """Start working out what today's pipeline would have saved on the finished work."""
        return Response(Replay(actions.start_replay(self.project, **self.parsed(ReplayChoices))).data, status=202)
