"""A lead who also labels meets no spans of a document before they have finished it, by page or by API."""

import re

import pytest

from annotator.actions import questions
from annotator.text import Document, Span
from metrics.figures.catalogue import all_figures
from tests.annotator.routes import ROUTES, address
from tests.curation.cast import built
from tests.support import add_batches, finish, give, opened, save

API = "/api/v1/projects/trial/"
# Only a span, or a quote of one, parts the marked word from those around it.
TEXT, MARKED = "before zebroid after", Span(7, 14, "1", attributes={"severity": "mild"})
GIVEN_AWAY = re.compile(r'(?<!before )zebroid|"start": ?7\b|their own words')


@pytest.fixture
def own(project, lead, first, second, person):
    """The lead's worksheet, on a document that has a suggestion, others' work, a question, a skip and gold."""
    batches = add_batches(project, [Document("d", TEXT, (MARKED.replace(label="Disease"),))])
    one, other, skipped = (opened(each)[0] for each in give(batches, first, second, person("third", project)))
    finish(one)
    finish(other, [MARKED.replace(label="2", attributes={})])
    save(skipped, "skip", note="their own words")
    questions.ask(project, first, worksheet=one.id, start=7, end=14, text="their own words")
    built(project)
    [assignment] = give(batches, lead, condition="scratch")
    return opened(assignment)[0]


def telling_routes(client, document):
    paths = {address(route.replace("<int:document_id>", str(document))) for route in ROUTES if "<slug:slug>" in route}
    paths |= {f"{start}figures/{name}/" for name in all_figures() for start in ("/p/trial/", API)}
    paths |= {f"{API}export/?layer={layer}" for layer in ("annotations", "suggestions", "gold", "log")}
    answers = {path: client.get(path).getvalue().decode() for path in paths}
    rule = {"name": "z", "label": "Drug", "pattern": r"z\w+"}
    answers["trial"] = client.post(API + "rule-trials/", rule, content_type="application/json").text
    return {path for path, answer in answers.items() if GIVEN_AWAY.search(answer)}


def test_no_route_gives_a_span_away_until_the_lead_has_finished(lead, own, pages_as):
    assert telling_routes(pages_as(lead), own.document_id) == set()
    finish(own)
    shown = {API + "documents/", API + "questions/", "/p/trial/questions/", "/p/trial/batches/1/", "trial"}
    assert telling_routes(pages_as(lead), own.document_id) > shown


def test_the_api_withholds_suggestions_only_from_the_lead_who_labels(lead, admin, own, api_as):
    mine, theirs = (api_as(user).get(API + "documents/?batch=1").data["results"][0] for user in (lead, admin))
    assert (mine["suggestions"], len(theirs["suggestions"])) == (None, 1)
    assert (mine["yet_to_label"], theirs["yet_to_label"]) == (True, False)


def test_a_lead_in_training_does_not_see_the_gold_first(project, lead, pages_as):
    batches = add_batches(project, [Document("d", TEXT, (MARKED.replace(label="Disease"),))], spans_as="gold")
    [sheet] = opened(*give(batches, lead, purpose="training"))
    assert telling_routes(pages_as(lead), sheet.document_id) == set()
