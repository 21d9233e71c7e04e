"""Gold knows the work that it was made from. None that is undecided or out of date goes out unasked."""

import json

import pytest

from annotator.actions.importing import ImportOptions, import_documents
from annotator.actions.reassigning import reassign
from annotator.actions.rounds import reopen
from annotator.models import Gold, Worksheet
from annotator.text import Document, Span
from annotator.text.edits import Edit
from curation.adjudication.adjudicating import start_adjudication
from curation.gold import by_rule
from curation.gold.by_adjudicators import keep_decisions
from tests.commands import run
from tests.curation.cast import built, exported, figure_rows, gold_of, judging, labelled, mark, released
from tests.support import finish, give, lines, opened, run_jobs, save

TEXT, OTHER = "a cold with asthma", "aspirin"
COLD, ASTHMA, ASPIRIN = mark(TEXT, "cold", "1"), mark(TEXT, "asthma", "1"), mark(OTHER, "aspirin", "2")
API = "/api/v1/projects/trial"
CHANGED = "Documents left out, since their work has changed after their gold was made: 1"


@pytest.fixture
def agreed(project, first, second, third):
    return labelled(project, [TEXT, OTHER], {person: [[COLD], [ASPIRIN]] for person in (first, second, third)})


def correct(*people, spans=()):
    for person in people:
        finish(Worksheet.objects.final().get(user=person, document__text=TEXT), spans)


def another_round(project, batch, spans=None):
    for assignment in reopen(project, batch, note=""):
        for sheet in opened(assignment):
            finish(sheet, spans if sheet.document.text == TEXT else None)


def test_gold_by_rule_follows_another_round_into_the_release(project, agreed, api):
    built(project)
    another_round(project, agreed, [])
    assert released(api) == ({TEXT: [], OTHER: ["aspirin"]}, 0)


def test_a_correction_keeps_the_old_gold_out_at_once_and_a_job_makes_the_new(project, agreed, first, second, api):
    built(project)
    correct(first, second)
    assert exported(api) == ({OTHER: ["aspirin"]}, [CHANGED])
    assert run_jobs() == []
    assert exported(api) == ({TEXT: [], OTHER: ["aspirin"]}, [])


def test_two_more_people_outvote_a_single_one(project, first, second, third, api):
    batch = labelled(project, [TEXT], {first: [[COLD]]})
    built(project)
    one, other = give([batch], second, third)
    finish(*opened(one), [])
    assert (run_jobs(), exported(api)) == ([], ({}, [CHANGED])), "it waits for the last of them"
    finish(*opened(other), [])
    assert (run_jobs(), gold_of(project)) == ([], {TEXT: ("rule", [])})


def test_gold_that_waits_for_someone_goes_on_when_their_work_is_taken_back(project, first, second, third):
    batch = labelled(project, [TEXT], {first: [[COLD]]})
    built(project)
    one, other = give([batch], second, third)
    finish(*opened(one), [COLD])
    assert run_jobs() == []
    reassign(project, other, to=[])
    assert (run_jobs(), gold_of(project)) == ([], {TEXT: ("rule", ["cold"])})


def test_gold_follows_imported_work(project, first, api):
    batch = labelled(project, [TEXT], {first: [[COLD]]})
    built(project)
    work = [Document(batch.documents.get().name, TEXT, annotator=name) for name in ("simulated 1", "simulated 2")]
    import_documents(project, work, ImportOptions(spans_as="annotations"), "work")
    assert (run_jobs(), exported(api)) == ([], ({TEXT: []}, []))


def test_gold_goes_when_all_of_its_work_does(project, first):
    labelled(project, [TEXT], {first: [[COLD]]})
    built(project)
    save(first.worksheets.get(), "skip")
    assert (run_jobs(), gold_of(project)) == ([], {})


def test_gold_is_made_again_with_the_choices_that_made_it(project, first, second):
    labelled(project, [TEXT], {first: [[COLD]], second: [[COLD]]})
    built(project, drop_undecided=True)
    correct(first, spans=[COLD, ASTHMA])
    assert (run_jobs(), gold_of(project)) == ([], {TEXT: ("rule", ["cold"])})
    assert Gold.objects.settled().count() == 1


def test_a_pair_that_stops_being_reliable_loses_its_say_in_every_document(project, first, second):
    flu = Span(0, 3, "1")
    labelled(project, [TEXT, "flu"], {first: [[COLD], [flu]], second: [[COLD], [flu]]})
    built(project, rule="drugsemantics")
    assert gold_of(project)["flu"] == ("rule", ["flu"])
    correct(first, spans=[ASTHMA])
    assert (run_jobs(), gold_of(project)["flu"]) == ([], ("undecided", []))


def test_work_that_changes_while_the_gold_is_built_is_not_missed(project, agreed, first, second, api, monkeypatch):
    store = by_rule.store_gold
    monkeypatch.setattr(by_rule, "store_gold", lambda *given: (correct(first, second), store(*given)))
    built(project)
    assert exported(api)[0][TEXT] == []


def test_what_all_agreed_on_needs_an_adjudicator_once_one_of_them_differs(project, agreed, first, judges):
    start_adjudication(project, adjudicators=judges)
    correct(first)
    assert (run_jobs(), gold_of(project)[TEXT]) == ([], ("undecided", []))
    correct(first, spans=[COLD])
    assert (run_jobs(), gold_of(project)[TEXT]) == ([], ("rule", ["cold"]))


@pytest.fixture
def adjudicated(project, agreed, judges):
    start_adjudication(project, adjudicators=judges[:1], documents="shared")
    for sheet in opened(judging(judges[0])):
        finish(sheet)


def test_decided_gold_whose_work_has_changed_is_flagged_and_held_back(project, agreed, adjudicated, api):
    another_round(project, agreed, [])
    built(project)
    assert exported(api) == ({OTHER: ["aspirin"]}, [CHANGED])
    assert released(api) == ({OTHER: ["aspirin"]}, 1)
    standing = api.get(f"{API}/gold/").json()
    assert (standing["settled"], standing["outdated"]) == (1, 1)
    [listed] = api.get(f"{API}/gold/documents/", {"outdated": True}).json()["results"]
    assert (listed["text"], listed["origin"], listed["current"]) == (TEXT, "adjudicated", False)
    asked_for = lines(api.get(f"{API}/export/", {"layer": "gold", "unsettled": True}))
    assert [line.get("meta") for line in asked_for] == [{"gold": "out of date"}, None]


def test_the_overview_does_not_advise_releasing_gold_that_is_out_of_date(project, adjudicated, first, api):
    correct(first)
    assert run_jobs() == []
    advice = " ".join(row["advice"] for row in figure_rows(api, "advice"))
    assert "has changed since its gold was made" in advice
    assert "Every labelled document has its gold" not in advice


def test_a_decision_outlasts_a_round_without_changes_and_an_edit_that_is_undone(
    project, agreed, adjudicated, first, api
):
    another_round(project, agreed)
    correct(first)
    assert run_jobs() == []
    correct(first, spans=[COLD])
    assert (run_jobs(), exported(api)) == ([], ({TEXT: ["cold"], OTHER: ["aspirin"]}, []))


def test_a_decision_on_a_pool_that_was_overtaken_meanwhile_is_out_of_date(project, agreed, first, judges, api):
    start_adjudication(project, adjudicators=judges[:1], documents="shared")
    correct(first, spans=[COLD, ASTHMA])
    for sheet in opened(judging(judges[0])):
        finish(sheet)
    assert (run_jobs(), exported(api)) == ([], ({OTHER: ["aspirin"]}, [CHANGED]))


def test_a_lead_keeps_a_decision_until_the_work_changes_again(project, adjudicated, first, second, api):
    correct(first)
    documents = list(Gold.objects.values_list("pk", flat=True))
    assert [api.post(f"{API}/gold/documents/", {"documents": documents}).json()["kept"] for _ in "12"] == [1, 0]
    kept = [one for one in api.get(f"{API}/history/").json()["results"] if one["kind"] == "decisions-kept"]
    assert [one["action"] for one in kept] == ["Kept the adjudicated gold of 1 document whose work had changed"]
    assert (run_jobs(), exported(api)[0][TEXT]) == ([], ["cold"])
    correct(second)
    assert (run_jobs(), exported(api)[1]) == ([], [CHANGED])


def test_a_decision_that_is_kept_has_its_concepts_and_reasons_though_nobody_marks_them_now(
    project, first, second, judges
):
    coded = COLD.replace(concept="MESH:D003139")
    labelled(project, [TEXT], {first: [[coded]], second: [[]]})
    start_adjudication(project, adjudicators=judges[:1])
    finish(*opened(judging(judges[0])))
    correct(first)
    assert (run_jobs(), keep_decisions(project, documents=[Gold.objects.get().pk])) == ([], 1)
    assert Gold.objects.settled().get().annotations.spans == (
        coded.replace(reason="adjudicated: kept by the adjudicator"),
    )


def test_no_empty_release_is_frozen_while_all_of_the_gold_waits(project, first, second, third, api):
    batch = labelled(project, [TEXT], {first: [[COLD]]})
    built(project)
    finish(*opened(give([batch], second, third)[0]))
    api.post(f"{API}/gold/releases/", {"name": "1.0"})
    assert ["no settled gold" in job.error for job in run_jobs()] == [True]


def test_a_lead_cannot_keep_another_projects_decision(project, adjudicated, first, outsider, api_as):
    correct(first)
    documents = list(Gold.objects.values_list("pk", flat=True))
    reply = api_as(outsider).post("/api/v1/projects/other/gold/documents/", {"documents": documents})
    assert (reply.json(), Gold.objects.outdated().count()) == ({"kept": 0}, 1)


@pytest.mark.parametrize("which", ["undecided", "differing"])
def test_a_decision_that_is_out_of_date_is_handed_out_again(project, agreed, adjudicated, judges, api, which):
    another_round(project, agreed, [ASTHMA])
    assert run_jobs() == []
    assert start_adjudication(project, adjudicators=judges[1:], documents=which).documents == 1
    finish(*opened(judging(judges[1])))
    assert exported(api) == ({TEXT: ["asthma"], OTHER: ["aspirin"]}, [])
    outcome = save(judging(judges[0]).worksheets.get(document__text=TEXT), "edit", Edit(COLD, None))
    assert (outcome.status, "handed out again" in outcome.reason) == ("refused", True)


@pytest.mark.parametrize("to", ["conll", "jsonl"])
def test_undecided_documents_are_left_out_of_an_export_and_counted(project, first, second, to):
    labelled(project, [TEXT, OTHER], {first: [[COLD, ASTHMA], [ASPIRIN]], second: [[COLD], [ASPIRIN]]})
    built(project)
    result = run("export", "trial", "--layer", "gold", "--to", to)
    assert ("aspirin" in result.stdout, "asthma" in result.stdout) == (True, False)
    assert "still needs an adjudicator: 1" in result.stderr
    assert "asthma" in run("export", "trial", "--layer", "gold", "--to", to, "--unsettled").stdout


def test_the_export_command_needs_no_worker_to_bring_the_gold_up_to_date(project, agreed, first, second):
    built(project)
    correct(first, second)
    written = map(json.loads, run("export", "trial", "--layer", "gold").stdout.splitlines())
    assert [len(line["spans"]) for line in written] == [0, 1]


def test_a_file_of_gold_gives_no_undecided_document_to_training_or_scoring(tmp_path):
    marked = {"id": "1", "text": TEXT, "spans": [], "meta": {"gold": "needs adjudication"}}
    whole = {"id": "2", "text": OTHER, "spans": [{"start": 0, "end": 7, "label": "Drug"}]}
    (gold := tmp_path / "gold.jsonl").write_text(f"{json.dumps(marked)}\n{json.dumps(whole)}\n")
    result = run("convert", gold, "--to", "conll")
    assert ("aspirin" in result.stdout, "asthma" in result.stdout) == (True, False)
    assert "undecided or out of date: 1" in result.stderr
    assert "needs adjudication" in run("convert", gold, "--to", "csv").stdout
    assert "undecided or out of date: 1" in run("replay", gold).stderr
