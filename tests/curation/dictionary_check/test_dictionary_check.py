import pytest

from annotator.actions import deleting, schemes
from annotator.actions.rounds import reopen
from annotator.jobs import cancel
from annotator.models import Worksheet
from curation.dictionary_check import checking, reviewing
from curation.models import PrecisionCheck
from preannotate.actions.terms import add_term, withdraw
from tests.commands import figures
from tests.curation.cast import built, figure_rows, gold_of, labelled, mark
from tests.support import finish, give, opened, run_jobs

API = "/api/v1/projects/trial/gold"
TEXT = "aspirins, codeine, tramadol, tramadols and water"


@pytest.fixture
def api(project, lead, first, second, api_as):
    for term in ("aspirins", "codeine"):
        add_term(project, lead, term=term, label="Drug")
    spans = [mark(TEXT, words, "2") for words in ("aspirins", "codein", "tramadol", "tramadols", "water")]
    labelled(project, [TEXT], {first: [spans]}, condition="scratch")
    labelled(project, ["codeine"], {second: [[mark("codeine", "codeine", "2")]]})
    api = api_as(lead)
    assert api.post(f"{API}/dictionary-check/").status_code == 202
    assert run_jobs() == []
    return api


def misses(api, **search):
    return {miss["phrase"]: miss for miss in api.get(f"{API}/misses/", search).json()["results"]}


def review(api, phrase, verdict, show="waiting", **more):
    response = api.post(
        f"{API}/misses/", {"phrases": [misses(api, show=show)[phrase]["id"]], "verdict": verdict, **more}
    )
    assert run_jobs() == []
    return response


def precision(api, **scope):
    return figure_rows(api, "dictionary-precision-by-label", **scope)[0]


def test_the_review_changes_the_figure_after_and_neither_the_one_before_nor_a_worksheet(api, project):
    worksheets = list(Worksheet.objects.values())
    assert (precision(api)["before"], precision(api)["after"]) == (0.2, 0.2)
    assert misses(api, show="near")["codein"]["proposal"] == "codeine"
    for phrase, verdict in (("codein", "near"), ("tramadol", "gap"), ("water", "error")):
        assert review(api, phrase, verdict).status_code == 202
    row = precision(api)
    assert (row["before"], row["after"], row["scratch"], row["errors"], row["z"]) == (0.2, 0.8, 0.8, 1, 0)
    assert row["margin"] == pytest.approx(1.96 * (0.8 * 0.2 / 5) ** 0.5)
    micro, macro, *_ = figure_rows(api, "dictionary-precision")
    assert (micro["after"], macro["after"], macro["scratch"]) == pytest.approx((5 / 6, 0.9, 0.8))
    assert precision(api, batch=2)["annotator"] == "second"
    assert (misses(api), list(Worksheet.objects.values())) == ({}, worksheets)
    assert project.added_terms.filter(phrase="tramadol").exists()
    built(project)
    assert "codeine" in gold_of(project)[TEXT][1]


def test_taking_a_gap_back_takes_its_term_back(api, project):
    review(api, "tramadol", "gap")
    review(api, "tramadol", "none", show="reviewed")
    assert (precision(api)["after"], project.added_terms.count()) == (0.2, 2)
    assert {"tramadol", "tramadols"} <= misses(api).keys()


def test_a_fix_must_be_words_that_the_text_has_there(api):
    assert "Write the words" in review(api, "water", "near").json()["term"][0]
    assert "no other words" in review(api, "water", "near", term="codeine").json()["term"][0]
    assert review(api, "water", "near", term="and water").status_code == 202


def test_a_phrase_keeps_its_id_and_its_verdict_through_a_recount_and_a_merge(api, project):
    known = misses(api)["tramadol"]["id"]
    review(api, "water", "error")
    assert misses(api)["tramadol"]["id"] == known
    schemes.merge_label(project, "2", into="1")
    api.post(f"{API}/dictionary-check/")
    assert run_jobs() == []
    assert (precision(api)["label"], precision(api)["errors"], "water" in misses(api)) == ("Disease", 1, False)
    assert misses(api, label="Disease", show="reviewed")["water"]["verdict"] == "error"


def test_a_lead_cannot_review_another_projects_phrases(api, outsider, api_as):
    given = {"phrases": [misses(api)["water"]["id"]], "verdict": "gap"}
    assert api_as(outsider).post("/api/v1/projects/other/gold/misses/", given).status_code == 400


def test_a_check_that_ends_while_its_page_is_made_leaves_no_dead_end(project, lead, first, pages_as, monkeypatch):
    add_term(project, lead, term="aspirin", label="Drug")
    labelled(project, ["unlisted"], {first: [[mark("unlisted", "unlisted", "2")]]})
    checking.start_check(project)
    examples_of = reviewing.examples_of
    monkeypatch.setattr(reviewing, "examples_of", lambda *given: run_jobs() or examples_of(*given))
    assert 'data-live="page"' in pages_as(lead).get("/p/trial/gold/dictionary/").text


def test_precision_is_of_the_chosen_round_and_the_misses_are_of_the_latest(api, project, first):
    [again] = reopen(project, first.assignments.get().batch, note="")
    finish(opened(again)[0], [mark(TEXT, words, "2") for words in ("aspirins", "water")])
    checking.start_check(project)
    assert run_jobs() == []
    rows = [precision(api, annotator=first.username, **scope) for scope in ({}, {"round": 1}, {"round": 2})]
    assert [(row["spans"], row["after"]) for row in rows] == [(2, 0.5), (5, 0.2), (2, 0.5)]
    assert figure_rows(api, "dictionary-precision", round=3) == []
    assert {phrase: miss["spans"] for phrase, miss in misses(api).items()} == {"water": 1}


def test_a_check_that_was_stored_without_rounds_is_of_the_latest_work(api, project, first):
    PrecisionCheck.objects.update(tallies=[[first.id, "2", 1, "scratch", [4, 1, 3, 0, 0]]])
    assert (precision(api)["before"], precision(api)["after"]) == (0.25, 0.75)
    assert figure_rows(api, "dictionary-precision", round=1) == []


def test_a_lead_sees_no_miss_from_a_document_that_they_have_yet_to_label(api, project, lead, first, pages_as):
    [share] = give([first.assignments.get().batch], lead)
    assert misses(api) == {}
    assert "tramadol" not in pages_as(lead).get("/p/trial/gold/dictionary/").text
    finish(opened(share)[0])
    assert "tramadol" in misses(api)


def looked_again(api):
    """Nobody asks for the check: looking at its figure is enough."""
    api.get("/api/v1/projects/trial/figures/dictionary-precision/")
    assert run_jobs() == []


@pytest.fixture
def _no_waiting(monkeypatch):
    monkeypatch.setattr("curation.dictionary_check.figures.SECONDS_FOR_A_WORKER", 0)


@pytest.mark.usefixtures("_no_waiting")
def test_a_gap_is_a_miss_again_while_its_term_is_gone(api, project, lead):
    review(api, "tramadol", "gap")
    withdraw(project.added_terms.get(phrase="tramadol"))
    looked_again(api)
    assert ("tramadol" in misses(api), misses(api, show="reviewed"), precision(api)["after"]) == (True, {}, 0.2)
    add_term(project, lead, term="Tramadol", label="Drug")
    looked_again(api)
    assert misses(api, show="reviewed")["tramadol"]["verdict"] == "gap"
    assert (precision(api)["before"], precision(api)["after"]) == (0.2, 0.6)


@pytest.mark.usefixtures("_no_waiting")
def test_a_deleted_batch_leaves_the_figure_and_the_misses_and_comes_back_with_its_verdicts(api, project, first):
    review(api, "water", "error")
    batch = first.assignments.get().batch
    deleting.delete_batches(project, batches=[batch])
    assert figure_rows(api, "dictionary-precision")[0]["spans"] == 1
    looked_again(api)
    assert misses(api) == misses(api, show="reviewed") == {}
    deleting.restore_batch(batch)
    looked_again(api)
    assert (precision(api)["errors"], misses(api, show="reviewed")["water"]["spans"]) == (1, 1)


@pytest.mark.usefixtures("_no_waiting")
def test_the_figure_follows_the_work_and_says_so_until_it_has(api, first):
    def finding():
        return api.get("/api/v1/projects/trial/figures/dictionary-precision/").json()["finding"]

    assert "latest changes" not in finding()
    finish(first.worksheets.get(), [mark(TEXT, "aspirins", "2")])
    assert "are being computed again" in finding()
    assert run_jobs() == []
    assert (precision(api)["after"], misses(api), "latest changes" in finding()) == (1, {}, False)


def test_the_command_computes_the_figure_again_before_it_reports_it(api, project, lead):
    add_term(project, lead, term="water", label="Drug")
    [row, _] = figures("report", "trial")["figures"]["dictionary-precision-by-label"]["rows"]
    assert row["values"]["after"] == {"value": 0.4, "low": None, "high": None, "note": ""}


def test_a_check_that_was_cancelled_is_not_started_again_by_looking(api, project, lead):
    add_term(project, lead, term="water", label="Drug")
    job = api.get(f"{API}/dictionary-check/").json()["job"]
    cancel(project.jobs.filter(id=job["id"]))
    assert "have not been computed again" in api.get("/api/v1/projects/trial/figures/dictionary-precision/").text
    assert not project.jobs.active().filter(kind=checking.KIND).exists()


def test_gold_by_rule_follows_a_fix_and_its_taking_back(api, project):
    built(project)
    review(api, "codein", "near")
    assert "codeine" in gold_of(project)[TEXT][1]
    review(api, "codein", "none", show="reviewed")
    assert "codein" in gold_of(project)[TEXT][1]
