"""Spans that came in a file are shown, unless a study asks to hide them."""

import pytest

from annotator.models import StoredDocument, Worksheet
from annotator.text import Document, Span
from tests.pages import form_on
from tests.support import add_batches, finish, lines, opened

API = "/api/v1/projects/trial/"
CORPUS = [Document(f"{n}", f"gout {n}", (Span(0, 4, "Disease"),) if n % 4 else ()) for n in range(40)]
BARE = [document.replace(spans=()) for document in CORPUS]


@pytest.fixture
def assign(lead, first, api_as):
    return lambda **plan: api_as(lead).post(API + "assignments/", {"batches": [1], "people": ["first"], **plan})


def controls():
    return Worksheet.objects.filter(condition="scratch").count()


def test_accepting_everything_under_the_defaults_gives_back_every_imported_span(project, lead, first, pages_as):
    add_batches(project, CORPUS)
    browser = pages_as(lead)
    page = browser.get("/p/trial/batches/")
    browser.post("/p/trial/batches/", form_on(page, "people"))
    for sheet in opened(first.assignments.get()):
        finish(sheet)
    assert sum(len(line["spans"]) for line in lines(browser.get(API + "export/"))) == 30
    assert "every span from your file is shown" in page.text


def test_other_batches_keep_their_control_share_and_the_page_says_so(project, lead, assign, pages_as):
    add_batches(project, CORPUS)
    add_batches(project, ["asthma"] * 40)
    assign(batches=[1, 2])
    assert list(Worksheet.objects.filter(condition="scratch").values_list("batch__number", flat=True)) == [2] * 4
    assert "Batches with spans from a file are spared" in pages_as(lead).get("/p/trial/batches/").text


def test_a_study_can_ask_to_hide_them_and_a_later_file_does_not_end_it(project, assign):
    add_batches(project, CORPUS)
    assign(control_hides_imported=True)
    add_batches(project, [document.replace(spans=(Span(0, 4, "Drug"),)) for document in CORPUS])
    assert controls() == 4


def test_spans_that_come_after_the_assigning_are_shown_too(project, first, assign):
    add_batches(project, BARE)
    assign()
    assert controls() == 4
    add_batches(project, CORPUS)
    assert controls() == 0
    assert sum(len(sheet.shown.spans) for sheet in opened(first.assignments.get())) == 30


def test_they_are_shown_even_if_the_other_suggestions_were_never_made(project, first, assign):
    add_batches(project, CORPUS)
    StoredDocument.objects.update(suggestions=None)
    assign(control_percent=0)
    assert sum(len(sheet.shown.spans) for sheet in opened(first.assignments.get())) == 30
