"""The concordance's API: lines with their counts, and what can be made of them."""

from typing import Any

import msgspec
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotator.access import Access
from annotator.api.base import Endpoint
from annotator.api.structs import schema_of
from annotator.queries.people import usernames
from annotator.text import Span
from curation.concordance import indexing, keeping, previews, showing
from curation.concordance.lines import Line
from curation.concordance.mending import PASSED_OVER
from curation.concordance.query import Fit, Layer
from curation.concordance.results import page_of_lines
from curation.concordance.search import Search
from curation.concordance.serializers import NewPreview, PageOfLines, Searching, TickedLines
from curation.corrections.correcting import Refused
from curation.models import CorrectionPreview


class Tally(Struct):
    name: str
    note: str
    count: int
    q: str  # finds just these lines


class LineCounts(Struct):
    exact: bool  # if not, each count is an estimate from the documents that were `read`
    read: int
    lines: int
    documents: int
    labels: list[Tally]
    concepts: list[Tally]
    attributes: list[Tally]
    wordings: list[Tally]


class FoundLine(Struct):
    key: str
    document: int
    name: str
    start: int
    end: int
    before: str
    hit: str
    after: str
    fit: Fit
    span: Span | None
    layer: Layer | None
    people: list[str]  # whose finished work has it so


class FoundLines(Struct):
    counts: LineCounts
    next: str | None  # a page that is not full may have one too, if time ran out
    results: list[FoundLine]


class PreviewedLine(Struct):
    document: int
    start: int
    end: int
    before: Span | None
    after: Span | None
    passed_over: str


class Preview(Struct):
    id: int
    job: int | None  # that is working it out, or applying it
    error: str
    correction: int | None  # once it is applied
    changes: int | None = None  # null until it is worked out
    documents: int = 0
    relations_moved: int = 0
    relations_removed: int = 0
    passed_over: dict[str, int] = {}
    reasons: dict[str, str] = {}
    next: str | None = None
    results: list[PreviewedLine] = []


class NewBatches(Struct):
    batches: list[int]
    documents: int
    assigned: int  # documents that stay in their batches, which people have been given


class _WithSpans(Endpoint):
    access = Access.LEAD

    def named(self, span: Span | None) -> Span | None:
        return span and span.bare().replace(label=self.project.scheme.by_reference[span.label].name)


class Lines(_WithSpans):
    @extend_schema(parameters=[PageOfLines], responses={200: schema_of(FoundLines)})
    def get(self, request: Request, slug: str) -> Response:
        """One line a mention, with counts by how they are labelled. It tells nothing of what you have yet to label."""
        given = self.parsed(PageOfLines)
        search = Search(self.project, self.user, given.pop("query"))
        page, people = page_of_lines(search, **given), usernames(self.project)
        counts: Any = {
            group: [Tally(one.name, one.note, one.lines, str(one.query)) for one in own]
            for group, own in showing.tallies(search, page.counts).items()
        }
        totals = page.counts.exact, page.counts.read, page.total, page.counts.scaled(page.counts.documents)
        lines = [self.told(line, people) for line in page.lines]
        following = page.next and replace_query_param(request.build_absolute_uri(), "after", str(page.next))
        return Response(msgspec.to_builtins(FoundLines(LineCounts(*totals, **counts), following, lines)))

    def told(self, line: Line, people: dict[int, str]) -> FoundLine:
        place = line.key, line.document.id, line.document.name, line.start, line.end
        whose = [people.get(one, "") for one in line.people]
        return FoundLine(*place, *showing.sides_of(line), line.fit, self.named(line.span), line.layer, whose)


class LinesFile(Endpoint):
    access = Access.LEAD

    @extend_schema(parameters=[Searching], responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """All the lines of a search, as CSV."""
        return keeping.download(self.project, self.user, **self.parsed(Searching))


class _WithPreview(_WithSpans):
    def told(self, preview: CorrectionPreview, status: int = 200) -> Response:
        job, correction = preview.job, previews.correction_of(preview)
        running = job.id if job and job.is_active else None
        told = Preview(preview.id, running, job.error if job else "", correction.id if correction else None)
        if plan := previews.plan_of(preview):
            told = msgspec.structs.replace(told, **plan.summary())
            told.reasons = {reason: PASSED_OVER[reason] for reason in told.passed_over}
            shown: Any = self.paginate_queryset(plan.outcomes)  # type: ignore[arg-type]
            told.results = [
                PreviewedLine(
                    one.document, one.start, one.end, self.named(one.before), self.named(one.after), one.passed_over
                )
                for one in shown
            ]
            if self.request.method == "GET":
                told.next = self.paginator.get_next_link()  # type: ignore[union-attr]
        return Response(msgspec.to_builtins(told), status=202 if running and status != 200 else status)


class Previews(_WithPreview):
    @extend_schema(request=NewPreview, responses=dict.fromkeys((201, 202), schema_of(Preview)))
    def post(self, request: Request, slug: str) -> Response:
        """Says what an action on lines would do to the gold, and changes nothing. A large one takes a job."""
        return self.told(previews.start(self.project, self.user, **self.parsed(NewPreview)), 201)


class OnePreview(_WithPreview):
    @extend_schema(responses={200: schema_of(Preview)})
    def get(self, request: Request, slug: str, preview_id: int) -> Response:
        """One of your own previews. `limit` and `offset` page through its lines."""
        return self.told(previews.own(self.project, self.user, preview_id))


class Applying(_WithPreview):
    @extend_schema(request=None, responses=dict.fromkeys((201, 202), schema_of(Preview)))
    def post(self, request: Request, slug: str, preview_id: int) -> Response:
        """Makes it one correction. If the gold no longer takes all of its changes, none is made (409)."""
        preview = previews.own(self.project, self.user, preview_id)
        try:
            previews.apply(preview)
        except Refused as refused:
            return Response({"detail": str(refused)}, status=409)
        return self.told(preview, 201)


class Batches(Endpoint):
    access = Access.LEAD

    @extend_schema(request=TickedLines, responses={201: schema_of(NewBatches)})
    def post(self, request: Request, slug: str) -> Response:
        """Moves the documents of a search's lines into a new batch, one for each import that they came from."""
        made = keeping.make_batch(self.project, self.user, **self.parsed(TickedLines))
        told = NewBatches([batch.number for batch in made.batches], made.documents, made.staying)
        return Response(msgspec.to_builtins(told), status=201)


class Index(Endpoint):
    access = Access.LEAD

    @extend_schema(request=None, responses={202: OpenApiTypes.OBJECT})
    def post(self, request: Request, slug: str) -> Response:
        """Makes the search index again from the documents, and gives the `job`."""
        return Response({"job": indexing.rebuild(self.project).id}, status=202)
