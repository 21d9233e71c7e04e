"""The routes that start reviews, give verdicts, and tell what they came to."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access, leads
from annotator.api.base import Endpoint
from annotator.api.structs import schema_of
from annotator.api.workspace import SYNC_SCHEMA, Exchanging
from annotator.models import Project, User
from annotator.queries.finding import yet_to_label
from curation.corrections.serializers import Edits
from curation.models import Review, ReviewItem
from curation.review import feedback, figures, starting, verdicts
from curation.review.serializers import NewVerdict, ReviewChoices
from curation.review.workspace import ReviewWorkspace, items_of
from preannotate.concepts.api import CANDIDATES_SCHEMA, Ranking


class ReviewSummary(serializers.ModelSerializer):
    of = serializers.CharField(source="annotator.username", allow_null=True, help_text="Null for the gold.")
    reviewer = serializers.CharField(source="reviewer.username")
    batches = serializers.ListField(child=serializers.IntegerField())
    waiting = serializers.SerializerMethodField(help_text="Its documents are chosen once doubts have been found.")
    documents = serializers.SerializerMethodField()
    sample = serializers.SerializerMethodField(help_text="For a random share: the errors that are left in the rest.")

    class Meta:
        model = Review
        fields = ["id", "of", "reviewer", "order", "share", "batches", "created_at", "waiting", "documents", "sample"]

    def get_waiting(self, review: Review) -> bool:
        return review.drawn_from is None

    @extend_schema_field(schema_of(figures.Tally))
    def get_documents(self, review: Review) -> Any:
        return msgspec.to_builtins(self.context["tallies"][review.id])

    @extend_schema_field(schema_of(figures.Sample) | {"nullable": True})
    def get_sample(self, review: Review) -> Any:
        return msgspec.to_builtins(self.context["samples"].get(review.id))


def _summaries(project: Project, reviews: Sequence[Review]) -> Any:
    for review in reviews:
        starting.waits_for(review)
    context = {"tallies": figures.tallies(reviews), "samples": figures.samples(project, reviews)}
    return ReviewSummary(reviews, many=True, context=context).data


class ReviewedDocument(serializers.ModelSerializer):
    name = serializers.CharField(source="document.name")
    reviewer = serializers.CharField(source="review.reviewer.username")
    edits = Edits(help_text="From what was reviewed to the gold afterwards.")

    class Meta:
        model = ReviewItem
        fields = ["id", "document", "name", "reviewer", "verdict", "note", "decided_at", "follows", "edits"]


def _reviews(project: Project, user: User, *, own: bool = False) -> Any:
    """A lead sees all, and anyone else those that they do. Nobody gives a verdict in another's name."""
    found = figures.reviews_of(project)
    return found if leads(user, project) and not own else found.filter(reviewer=user)


class Reviews(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class = ReviewSummary

    @extend_schema(responses=ReviewSummary(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The reviews, the latest first: all for a lead, and for anyone else those in which they are the reviewer."""
        shown = self.paginate_queryset(_reviews(self.project, self.user)) or []
        return self.get_paginated_response(_summaries(self.project, shown))

    @extend_schema(request=ReviewChoices, responses={201: ReviewSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Starts a review of one person's finished work, or of the gold."""
        review = starting.start_review(self.project, self.user, **self.parsed(ReviewChoices))
        return Response(_summaries(self.project, [review])[0], 201)


class OneReview(Endpoint):
    access, write_access = Access.MEMBER, Access.LEAD
    serializer_class = ReviewSummary

    def get(self, request: Request, slug: str, review_id: int) -> Response:
        """One review, and how far it has come."""
        review = get_object_or_404(_reviews(self.project, self.user), id=review_id)
        return Response(_summaries(self.project, [review])[0])

    def delete(self, request: Request, slug: str, review_id: int) -> Response:
        """Ends it: the documents without a verdict are dropped, and the verdicts and corrections stay."""
        starting.end_review(get_object_or_404(self.project.reviews, id=review_id))
        return Response(status=204)


class ReviewDocuments(Endpoint):
    access = Access.MEMBER
    serializer_class = ReviewedDocument

    @extend_schema(responses=ReviewedDocument(many=True))
    def get(self, request: Request, slug: str, review_id: int) -> Response:
        """Its documents in order, with any verdict."""
        starting.waits_for(review := get_object_or_404(_reviews(self.project, self.user), id=review_id))
        items = items_of(review).exclude(document__in=yet_to_label(self.project, self.user))
        return self.listed(items.select_related("document", "review__reviewer"))


class OneVerdict(Endpoint):
    access = Access.MEMBER
    serializer_class = ReviewedDocument

    @extend_schema(request=NewVerdict, responses=ReviewedDocument)
    def put(self, request: Request, slug: str, review_id: int, item_id: int) -> Response:
        """As its reviewer: accepts a document, with any corrections, sends it back, or takes the verdict back."""
        review = get_object_or_404(_reviews(self.project, self.user, own=True), id=review_id)
        item = verdicts.decide(get_object_or_404(items_of(review), id=item_id), **self.parsed(NewVerdict))
        return Response(self.get_serializer(item).data)


class ReviewSync(Exchanging):
    access = Access.MEMBER

    @SYNC_SCHEMA
    def post(self, request: Request, slug: str, review_id: int) -> HttpResponse:
        """For the workspace: fetches your review's documents as worksheets, and saves corrections and verdicts."""
        asked = self.asked()
        starting.waits_for(review := get_object_or_404(self.project.reviews, reviewer=self.user, id=review_id))
        return self.replying(ReviewWorkspace(review).exchange(asked))


class ReviewCandidates(Ranking):
    access = Access.MEMBER

    @CANDIDATES_SCHEMA
    def post(self, request: Request, slug: str, review_id: int) -> Response:
        """For the workspace: ranks the concepts that spans in a document of your review may mention."""
        review = get_object_or_404(self.project.reviews, reviewer=self.user, id=review_id)
        return self.ranked(ReviewWorkspace(review).as_worksheet)


class Rates(Endpoint):
    access = Access.LEAD

    @extend_schema(responses={200: {"type": "array", "items": schema_of(figures.Rate)}})
    def get(self, request: Request, slug: str) -> Response:
        """How often each person's work was corrected or sent back, by the first verdict on each document."""
        return Response(msgspec.to_builtins(figures.rates(self.project)))


class Feedback(Endpoint):
    access = Access.MEMBER
    serializer_class = ReviewedDocument

    @extend_schema(responses=ReviewedDocument(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What reviewers changed in your work or said of it, but nothing that would spoil work that you have left."""
        return self.listed(feedback.shown_to(self.project, self.user))
