"""The routes that the workspace calls. Each answers only with the signed-in person's own work."""

from typing import Any, cast

import msgspec
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access, own_assignment
from annotator.actions import guidelines, workspace
from annotator.api.base import Endpoint
from annotator.api.conventions import Pagination
from annotator.api.structs import parser_of, schema_of
from annotator.models import Worksheet
from annotator.queries import own_work
from annotator.queries.guidelines import changes_since_read, current_guidelines
from annotator.queries.workspace import address_of, latest_rounds, owner_of
from annotator.serializers.workspace import GuidelinesRead, Phrase, Satisfaction, WorkSearch
from annotator.templatetags.forelabel import markdown


class SomeoneElse(exceptions.APIException):
    status_code = 409
    default_detail = "These changes were made by someone other than who is signed in now."


SYNC_SCHEMA = extend_schema(
    request={"application/json": schema_of(workspace.Exchange)}, responses={200: schema_of(workspace.Reply)}
)


# The base of the routes to which a workspace saves.
class Exchanging(Endpoint):
    parser_classes = [parser_of(workspace.Exchange)]

    def asked(self) -> workspace.Exchange:
        asked = cast(workspace.Exchange, self.request.data or workspace.Exchange())  # no body is not parsed
        if asked.owner not in ("", owner_of(self.user)):
            raise SomeoneElse
        return asked

    def replying(self, reply: workspace.Reply) -> HttpResponse:
        return HttpResponse(msgspec.json.encode(reply), content_type="application/json")


class Sync(Exchanging):
    access = Access.MEMBER

    @SYNC_SCHEMA
    def post(self, request: Request, slug: str, assignment_id: int) -> HttpResponse:
        """Saves changes to your worksheets, and fetches more. `{"overview": true}` lists them."""
        asked, assignment = self.asked(), own_assignment(self.user, self.project, assignment_id)
        return self.replying(workspace.exchange(self.project, self.user, assignment, asked))


class Rating(Endpoint):
    access = Access.MEMBER

    @extend_schema(request=Satisfaction, responses={204: None})
    def post(self, request: Request, slug: str, assignment_id: int) -> Response:
        """Says how satisfied you were with a batch's suggestions."""
        workspace.rate(own_assignment(self.user, self.project, assignment_id), **self.parsed(Satisfaction))
        return Response(status=204)


class GuidelinesChange(serializers.Serializer):
    added = serializers.BooleanField()
    html = serializers.CharField()


class GuidelinesToRead(serializers.Serializer):
    version = serializers.IntegerField()
    html = serializers.CharField()
    changes = GuidelinesChange(many=True)


class Reading(Endpoint):
    access = Access.MEMBER

    @extend_schema(responses=GuidelinesToRead)
    def get(self, request: Request, slug: str) -> Response:
        """The guidelines, with what has changed since you last read them."""
        current = current_guidelines(self.project)
        changes = changes_since_read(self.project, self.user, current)
        shown = [{"added": change.added, "html": markdown(change.text)} for change in changes]
        return Response({"version": current.id, "html": markdown(current.text), "changes": shown})

    @extend_schema(request=GuidelinesRead, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Notes that you have read this version."""
        guidelines.mark_read(self.project, self.user, **self.parsed(GuidelinesRead))
        return Response(status=204)


class Stretch(serializers.Serializer):
    text = serializers.CharField()
    labels = serializers.ListField(child=serializers.CharField())


class WorkFound(serializers.Serializer):
    id = serializers.IntegerField(help_text="Of your worksheet in the document's latest round.")
    url = serializers.CharField()
    place = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="The start and end of what was sought."
    )
    batch = serializers.IntegerField()
    position = serializers.IntegerField()
    state = serializers.CharField()
    excerpt = Stretch(many=True)
    categories = serializers.ListField(child=serializers.CharField())


class ShortPages(Pagination):
    default_limit = 20


class Search(Endpoint):
    access = Access.MEMBER
    pagination_class = ShortPages

    @extend_schema(parameters=[WorkSearch], responses=WorkFound(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The documents that you have worked on, the latest first. Case and accents make no difference."""
        sought = self.parsed(WorkSearch)
        page = self.paginate_queryset(own_work.search(self.project, self.user, **sought)) or []
        latest = latest_rounds(page)
        found = [self._found(sheet, latest[sheet.id], sought["q"], sought["label"]) for sheet in page]
        return self.get_paginated_response(found)

    def _found(self, sheet: Worksheet, latest: Worksheet, q: str, label: str) -> dict[str, Any]:
        place = own_work.place_of_match(self.project.scheme, sheet, q, label)
        return {
            "id": latest.id,
            "url": address_of(self.project, latest, place),
            "place": place,
            "batch": sheet.batch.number,
            "position": sheet.position,
            "state": latest.state,
            "excerpt": own_work.segments_around(self.project.scheme, sheet, place[0] if place else 0),
            "categories": [one.label for one in self.project.scheme.resolved(sheet.annotations).categories],
        }


class Precedent(serializers.Serializer):
    label: Any = serializers.CharField()
    count = serializers.IntegerField()


class Precedents(Endpoint):
    access = Access.MEMBER

    @extend_schema(parameters=[Phrase], responses=Precedent(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """How you have labelled a phrase before."""
        found = own_work.precedents(self.project, self.user, **self.parsed(Phrase))
        uses: Any = [{"label": label, "count": count} for label, count in found]
        return self.get_paginated_response(self.paginate_queryset(uses))
