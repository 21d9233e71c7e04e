"""What the workspace is sent and may ask about concepts, and what becomes of the ids that it saves."""

from itertools import pairwise

import pytest
from django.urls import reverse

from annotator.text import Document, Span
from annotator.text.edits import Edit
from metrics.log import differences, log_lines
from preannotate.actions.sources import change_source
from preannotate.actions.terms import add_term
from tests.preannotate.concepts.support import CHILL, COLD, FAILURE, GOUT, ask, ids_for, search, sheet_for, span_on
from tests.support import run_jobs, save


def sent(client, sheet):
    url = reverse("api-sync", args=["trial", sheet.assignment_id])
    return client.post(url, {"want": [sheet.id]}).json()["worksheets"][0]


def test_a_worksheet_carries_the_names_of_its_ids_and_only_if_it_has_any(project, first, api_as):
    assert sent(api_as(first), sheet_for(project, first, "Podagra again."))["names"] == {GOUT: "Gout"}
    assert "names" not in sent(api_as(first), sheet_for(project, first, "Nothing at all."))


def test_an_ambiguous_name_is_doubted_until_someone_confirms_it(project, first):
    sheet = sheet_for(project, first, "Gout and a cold.")
    gout, cold = sheet.annotations.spans
    assert (gout.concept, gout.doubt, cold.concept in (COLD, CHILL), cold.doubt) == (GOUT, False, True, True)
    mild = cold.replace(attributes={"severity": "mild"})
    steps = [cold, mild, cold, cold.replace(doubt=False), cold, cold.replace(concept=GOUT, doubt=False)]
    for before, after in pairwise(steps):
        assert save(sheet, "edit", Edit(before, after)).status == "applied"
        assert sheet.annotations.spans[1].doubt == after.doubt
    assert list(differences(sheet.batch)) == []


def test_an_id_from_a_file_stays_and_a_span_from_a_file_without_one_is_linked(project, first):
    change_source(project.sources.get(), enabled=False)
    run_jobs()
    spans = (Span(0, 4, "Disease", concept="MESH:D000001"), Span(6, 21, "Disease"))
    sheet = sheet_for(project, first, Document("d", "Gout, kidney failures", spans))
    assert [span.concept for span in sheet.annotations.spans] == ["MESH:D000001", FAILURE]


def test_an_id_that_a_lead_gave_a_term_stays(project, first):
    add_term(project, None, term="gout", label="Disease", concept="OMIM:1")
    assert [span.concept for span in sheet_for(project, first, "Gout.").annotations.spans] == ["OMIM:1"]


def test_a_span_just_drawn_gets_described_candidates(project, first, api_as):
    sheet = sheet_for(project, first, "Failure of the kidneys.")
    spans = span_on(sheet, "the", "3"), span_on(sheet, "Failure of the kidneys", "1")
    none, (best, *_) = ask(api_as(first), sheet, *spans).json()["candidates"]
    assert (none, best["id"], best["name"]) == ([], FAILURE, "Renal Insufficiency")
    assert best["synonyms"] == ["kidney failure"]


def test_an_id_counts_for_like_mentions_but_not_for_itself_or_while_doubted(project, first, api_as):
    sheet = sheet_for(project, first, "cold, cold")
    own, bare = Span(0, 4, "1", concept=GOUT), Span(6, 10, "1")

    def firsts(*spans):
        return [some[0]["id"] == GOUT for some in ask(api_as(first), sheet, *spans).json()["candidates"]]

    assert firsts(own, bare) == [False, True]
    assert firsts(own.replace(doubt=True), bare) == [False, False]


def test_from_scratch_there_is_a_search_but_no_candidate_and_no_offer(project, first, api_as):
    sheet = sheet_for(project, first, "Gout.", control_share=1)
    assert ids_for(api_as(first), sheet, "Gout", "1") == []
    assert search(api_as(first), "gout")["results"][0]["id"] == GOUT
    save(sheet, "edit", Edit(None, Span(0, 4, "1", concept=GOUT, offered=GOUT, doubt=True)))
    assert sheet.annotations.spans == (Span(0, 4, "1", concept=GOUT),)


def test_nobody_gets_candidates_for_another_persons_worksheet(project, first, second, lead, api_as):
    theirs, own = sheet_for(project, first, "Gout."), sheet_for(project, second, "A cold.")
    assert [ask(api_as(person), theirs).status_code for person in (first, second, lead)] == [200, 404, 404]
    assert ask(api_as(second), own, worksheet=theirs.id).status_code == 404


@pytest.mark.parametrize(
    ("span", "more"), [(Span(0, 99, "1"), {}), (Span(0, 4, "9"), {}), (Span(0, 4, "1"), {"wanted": [1]})]
)
def test_a_request_for_candidates_that_fits_no_span_is_refused(project, first, api_as, span, more):
    assert ask(api_as(first), sheet_for(project, first, "Gout."), span, **more).status_code == 400


def test_the_log_keeps_what_was_offered_for_a_span_that_was_drawn(project, first):
    sheet = sheet_for(project, first, "Sniffles.")
    save(sheet, "edit", Edit(None, Span(0, 8, "1", concept=COLD, offered=CHILL)))
    [line] = log_lines(project, [sheet.batch], {first.id: "first"})
    assert (line["after"]["concept"], line["after"]["offered"]) == (COLD, CHILL)


def test_an_id_is_stored_in_its_one_spelling_and_the_page_may_go_on_with_its_own(project, first):
    sheet = sheet_for(project, first, "Sniffles.")
    typed = Span(0, 8, "1", concept="d003139")
    save(sheet, "edit", Edit(None, typed))
    assert save(sheet, "edit", Edit(typed, typed.replace(end=7))).status == "applied"
    assert sheet.annotations.spans == (Span(0, 7, "1", concept=COLD),)
    assert list(differences(sheet.batch)) == []


@pytest.mark.parametrize(
    ("query", "id", "name"),
    [
        ("failure kidny", FAILURE, "Renal Insufficiency"),
        ("poda", GOUT, "Gout"),
        ("d006073", GOUT, "Gout"),
        ("D006073, D999999", f"{GOUT}|MESH:D999999", "Gout + MESH:D999999"),
        ("mesh:D999999", "MESH:D999999", ""),
        ("-1", "NIL", ""),
    ],
)
def test_a_search_forgives_and_takes_any_id(project, first, api_as, query, id, name):
    best = search(api_as(first), query)["results"][0]
    assert (best["id"], best["name"]) == (id, name)


@pytest.mark.parametrize("label", ["Drug", "Abbreviation"])
def test_a_search_for_any_label_reaches_the_projects_dictionaries(project, first, api_as, label):
    search(api_as(first), "podagra", label)
    run_jobs()
    assert [one["id"] for one in search(api_as(first), "podagra", label)["results"]] == [GOUT]
