import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.db import connection

from annotator import signals
from annotator.actions import schemes
from annotator.actions.reassigning import reassign
from annotator.errors import InputError
from annotator.jobs import run_job
from annotator.models import Gold, State, Worksheet
from annotator.queries.workspace import overview_of
from annotator.text import Annotations, Span
from annotator.text.edits import Edit
from curation import work
from curation.adjudication import job as handing_job
from curation.adjudication.adjudicating import start_adjudication
from curation.history import AdjudicationStarted
from metrics import log
from tests.curation.cast import built, figure_rows, gold_of, judging, labelled, mark
from tests.support import finish, give, opened, save

TEXT = "severe gout on aspirin"
GOUT, SEVERE_GOUT, ASPIRIN = mark(TEXT, "gout", "1"), mark(TEXT, "severe gout", "1"), mark(TEXT, "aspirin", "2")
API = "/api/v1/projects/trial"


@pytest.fixture
def disputed(project, first, second, third):
    return labelled(project, [TEXT], {first: [[GOUT, ASPIRIN]], second: [[SEVERE_GOUT, ASPIRIN]], third: [[ASPIRIN]]})


def fetched(api, assignment):
    ids = list(assignment.worksheets.values_list("id", flat=True))
    reply = api.post(f"{API}/assignments/{assignment.id}/sync/", {"want": ids, "overview": True})
    assert reply.status_code == 200
    return reply.json()


def test_a_blind_response_is_the_same_whoever_made_the_spans(project, first, second, third, judges, api_as, pages_as):
    mild, severe = (GOUT.replace(attributes={"severity": value}) for value in ("mild", "severe"))
    suggested = ASPIRIN.replace(source="MeSH", entry="aspirin", reason="listed", score=0.9, concept="D001241")
    teams = [
        {first: [[mild, ASPIRIN]], second: [[severe, ASPIRIN]], third: [[SEVERE_GOUT, ASPIRIN]]},
        {third: [[mild]], second: [[SEVERE_GOUT]], first: [[ASPIRIN, severe]]},
        {first: [[severe]], second: [[severe]], third: [[mild]], judges[1]: [[SEVERE_GOUT, ASPIRIN]]},
    ]
    replies, pages = [], []
    for number, team in enumerate(teams, 1):
        batch = labelled(project, [TEXT], team)
        if number == 1:
            batch.documents.update(suggestions=Annotations((suggested,)))
            batch.worksheets.filter(user=first).update(annotations=Annotations((mild, suggested)))
        start_adjudication(project, adjudicators=judges[:1], batches=[number])
        assignment = judging(judges[0])
        reply = fetched(api_as(judges[0]), assignment)
        page = pages_as(judges[0]).get(f"/p/trial/work/{assignment.id}/").text
        start = json.loads(re.search(r'<script id="start"[^>]*>(.*?)</script>', page)[1])
        for seen, everything in ((replies, reply), (pages, start)):
            # Only these say which document it is.
            everything["overview"].pop("outline")
            [sheet] = everything["worksheets"]
            del sheet["id"], sheet["document"]
            seen.append(json.dumps({key: everything[key] for key in everything if key not in ("urls", "at", "batch")}))
    assert len(set(replies)) == len(set(pages)) == 1
    [sheet] = json.loads(replies[0])["worksheets"]
    assert sheet["spans"] == [{"start": s.start, "end": s.end, "label": s.label} for s in (SEVERE_GOUT, GOUT, ASPIRIN)]
    assert sheet["extra"]["spans"][0]["disputed"] == {"severity": ["mild", "severe"]}


def test_the_open_mode_names_who_marked_each_span(project, disputed, judges, api_as):
    start_adjudication(project, adjudicators=judges[:1], blind=False)
    extra = fetched(api_as(judges[0]), judging(judges[0]))["worksheets"][0]["extra"]
    assert extra["people"] == ["first", "second", "third"]
    assert [[mark["by"] for mark in each["marks"]] for each in extra["spans"]] == [
        ["second"],
        ["first"],
        extra["people"],
    ]


def test_one_adjudicators_finished_work_is_the_gold_and_can_be_corrected(project, disputed, judges):
    before = list(Worksheet.objects.values_list("annotations", "revision"))
    start_adjudication(project, adjudicators=judges[:1])
    [sheet] = opened(judging(judges[0]))
    finish(sheet, [GOUT, mark(TEXT, "on aspirin", "2")])
    assert [span.reason for span in Gold.objects.get().annotations.spans] == [
        "adjudicated: kept by the adjudicator",
        "adjudicated: added or changed by the adjudicator",
    ]
    save(sheet, "edit", Edit(GOUT, None))
    assert gold_of(project) == {TEXT: ("adjudicated", ["on aspirin"])}
    assert list(Worksheet.objects.filter(purpose="label").values_list("annotations", "revision")) == before
    assert list(log.differences(disputed)) == []


def test_a_pool_that_still_breaks_the_overlap_rule_cannot_be_finished(project, disputed, judges):
    start_adjudication(project, adjudicators=judges[:1])
    [sheet] = opened(judging(judges[0]))
    outcome = save(sheet, "submit")
    assert (outcome.status, sheet.state, gold_of(project)) == ("refused", State.OPEN, {})
    assert "“severe gout” and “gout”" in outcome.reason
    finish(sheet, [GOUT])
    assert save(sheet, "edit", Edit(None, SEVERE_GOUT)).status == "applied"  # an undo
    assert gold_of(project) == {TEXT: ("undecided", [])}


def test_a_span_kept_from_a_blind_pool_gets_its_concept_back(project, first, second, judges):
    labelled(project, [TEXT], {first: [[ASPIRIN.replace(concept="D1"), GOUT]], second: [[ASPIRIN]]})
    start_adjudication(project, adjudicators=judges[:1])
    finish(*opened(judging(judges[0])))
    assert [span.concept for span in Gold.objects.get().annotations.spans] == ["", "D1"]


def test_two_who_agree_need_no_consensus(project, disputed, judges):
    start_adjudication(project, adjudicators=judges)
    finish(*opened(judging(judges[0])), [GOUT])
    assert gold_of(project) == {}
    finish(*opened(judging(judges[1])), [GOUT])
    assert gold_of(project) == {TEXT: ("adjudicated", ["gout"])}
    assert not Worksheet.objects.filter(purpose="consensus").exists()


@pytest.fixture
def at_odds(project, disputed, judges):
    start_adjudication(project, adjudicators=judges)
    for judge, spans in zip(judges, ([GOUT, ASPIRIN], [SEVERE_GOUT, ASPIRIN]), strict=True):
        finish(*opened(judging(judge)), spans)


def test_two_who_differ_settle_it_with_a_note_and_perhaps_a_new_span(project, at_odds, judges, api_as):
    assert gold_of(project) == {}
    reply = fetched(api_as(judges[0]), judging(judges[0], "consensus"))
    assert reply["worksheets"][0]["extra"]["people"] == ["judge one", "judge two"]
    assert "first" not in json.dumps(reply["worksheets"])
    [sheet] = opened(judging(judges[1], "consensus"))
    save(sheet, "edit", Edit(GOUT, None), Edit(SEVERE_GOUT, mark(TEXT, "severe", "1")))
    assert save(sheet, "submit").status == "refused"
    save(sheet, "submit", note="Neither was right.")
    gold = Gold.objects.get()
    assert (gold_of(project)[TEXT], gold.note) == (("adjudicated", ["severe", "aspirin"]), "Neither was right.")
    assert gold.annotations.spans[1].reason.startswith("consensus")
    assert judging(judges[0], "consensus").worksheets.get().state == State.WITHDRAWN


def test_one_who_comes_round_to_the_other_ends_the_dispute(project, at_odds, judges):
    save(judging(judges[1]).worksheets.get(), "edit", Edit(SEVERE_GOUT, GOUT))
    assert gold_of(project) == {TEXT: ("adjudicated", ["gout", "aspirin"])}
    assert not Worksheet.objects.filter(purpose="consensus").exists()


def test_when_one_adjudicators_work_is_taken_back_the_other_decides(project, disputed, judges):
    start_adjudication(project, adjudicators=judges)
    finish(*opened(judging(judges[0])), [GOUT])
    reassign(project, judging(judges[1]), to=[])
    assert gold_of(project) == {TEXT: ("adjudicated", ["gout"])}


def test_a_rebuild_never_overwrites_an_adjudicators_decision(project, disputed, judges):
    assert built(project)["documents"] == {"undecided": 1}
    start_adjudication(project, adjudicators=judges[:1], documents="undecided")
    finish(*opened(judging(judges[0])), [SEVERE_GOUT])
    assert built(project, rule="drugsemantics")["documents"] == {"kept": 1}
    assert gold_of(project) == {TEXT: ("adjudicated", ["severe gout"])}


def test_scores_mark_who_also_adjudicated(project, disputed, lead, first, api_as):
    start_adjudication(project, adjudicators=[first])
    finish(*opened(judging(first)), [GOUT, ASPIRIN])
    rows = figure_rows(api_as(lead), "against-gold", match="strict")[:2]
    assert [(row["annotator"], row["f"], row["adjudicated"]) for row in rows] == [
        ("first", 1, "yes"),
        ("second", 0.5, "no"),
    ]


def test_a_document_is_handed_out_once_unless_the_lead_asks_again(project, disputed, judges):
    start_adjudication(project, adjudicators=judges[:1])
    [earlier] = opened(judging(judges[0]))
    with pytest.raises(InputError, match="No such documents"):
        start_adjudication(project, adjudicators=judges[1:], again=True)
    finish(earlier, [GOUT])
    with pytest.raises(InputError, match="No such documents"):
        start_adjudication(project, adjudicators=judges[1:])
    start_adjudication(project, adjudicators=judges[1:], again=True)
    finish(*opened(judging(judges[1])), [ASPIRIN])
    save(earlier, "edit", Edit(GOUT, None))
    assert gold_of(project) == {TEXT: ("adjudicated", ["aspirin"])}


def test_nobody_sees_a_pool_while_someone_is_still_labelling_it(project, disputed, judges):
    give([disputed], judges[0])
    with pytest.raises(InputError, match="still labelling: 1"):
        start_adjudication(project, adjudicators=judges)


def test_what_all_agree_on_needs_no_adjudicator(project, first, second, judges):
    flu = Span(0, 3, "1")
    labelled(project, ["flu", "flu?", "flu!", "no"], {first: [[flu], [flu], [flu], []], second: [[flu], [], None, []]})
    handed = start_adjudication(project, adjudicators=judges[:1])
    assert (handed.documents, handed.unanimous) == (1, 2)
    assert gold_of(project) == {"flu": ("rule", ["flu"]), "no": ("rule", [])}
    assert start_adjudication(project, adjudicators=judges[:1], documents="shared").documents == 2


def test_merged_labels_make_one_span_of_the_pool(project, first, second, judges):
    labelled(project, [TEXT], {first: [[GOUT, ASPIRIN]], second: [[GOUT.replace(label="2")]]})
    schemes.merge_label(project, "2", into="1")
    start_adjudication(project, adjudicators=judges[:1])
    assert opened(judging(judges[0]))[0].annotations.spans == (GOUT, ASPIRIN.replace(label="1"))


def test_the_api_hands_out_and_lists_adjudication(project, disputed, lead, judges, api_as):
    api, url = api_as(lead), f"{API}/gold/adjudications/"
    assert "one or two" in api.post(url, {"adjudicators": ["first", "second", "third"]}).json()["adjudicators"][0]
    assert api.post(url, {"adjudicators": ["first"], "batches": [9]}).json() == {"batches": ["There is no batch 9."]}
    assert api.post(url, {"adjudicators": ["judge one"], "pool": "open"}).json()["documents"] == 1
    [panel] = api.get(url).json()["results"]
    assert (panel["blind"], panel["assignments"][0]["left"]) == (False, 1)
    assert api.get(f"{API}/gold/").json()["in_adjudication"] == 1


@pytest.fixture
def trainee(project, person, first, second):
    batch = labelled(
        project, [TEXT, "none"], {first: [[SEVERE_GOUT, ASPIRIN], []], second: [[SEVERE_GOUT, ASPIRIN], []]}
    )
    built(project)
    return give([batch], person("new", project), purpose="training", condition="scratch")[0]


def test_a_trainee_sees_the_gold_only_after_finishing_and_cannot_change_the_answer(project, trainee, lead, api_as):
    api = api_as(trainee.user)
    assert [(sheet["spans"], sheet["extra"]) for sheet in fetched(api, trainee)["worksheets"]] == [([], None)] * 2
    sheet = opened(trainee)[0]
    finish(sheet, [GOUT])
    done, waiting = fetched(api, trainee)["worksheets"]
    extra = done["extra"]
    assert (len(extra["gold"]), extra["partial"], extra["missed"], extra["f"]) == (2, 1, 1, 2 / 3)
    assert waiting["extra"] is None
    assert save(sheet, "edit", Edit(None, ASPIRIN)).status == save(sheet, "skip").status == "refused"
    [row] = figure_rows(api_as(lead), "training")
    assert (row["annotator"], row["documents"], row["most_faults"]) == ("new", 1, "Drug (1)")
    built(project)
    assert Gold.objects.get(document=sheet.document).annotations.spans[0].reason == "majority: 2 of 2 annotators"


def test_the_scores_tell_of_training_whose_gold_has_gone(trainee, lead, pages_as):
    def scores():
        return pages_as(lead).get("/p/trial/gold/scores/").text

    assert "no training to score" in scores()
    for sheet in opened(trainee):
        finish(sheet)
    Gold.objects.filter(document=sheet.document).delete()
    assert "no longer have settled gold are not counted (1)" in scores()
    Gold.objects.all().delete()
    assert "People have trained" in scores()


def test_training_ends_with_the_score_of_the_whole_batch(project, trainee):
    one, other = opened(trainee)
    finish(one, [GOUT])
    assert overview_of(project, trainee.user, trainee).result is None
    save(other, "skip", note="unclear")
    result = overview_of(project, trainee.user, trainee).result
    assert (result["partial"], result["missed"], result["f"]) == (1, 1, 2 / 3)


def test_two_adjudicators_who_finish_at_the_same_moment_make_the_gold(transactional_db, project, disputed, judges):
    start_adjudication(project, adjudicators=judges)
    sheets = [opened(judging(judge))[0] for judge in judges]
    for sheet in sheets:
        save(sheet, "edit", Edit(GOUT, None))
    both_there = threading.Barrier(2)

    def stay_open(**signal):
        # Unless a lock makes one wait for the other, each commits without having seen the other's worksheet.
        with suppress(threading.BrokenBarrierError):
            both_there.wait(0.5)

    def submit(sheet):
        with closing(connection):
            return save(sheet, "submit").status

    signals.changes_saved.connect(stay_open)
    try:
        with ThreadPoolExecutor(2) as threads:
            assert list(threads.map(submit, sheets)) == ["applied", "applied"]
    finally:
        signals.changes_saved.disconnect(stay_open)
    assert gold_of(project) == {TEXT: ("adjudicated", ["severe gout", "aspirin"])}


def test_a_lead_is_not_shown_the_gold_of_a_document_that_they_have_yet_to_label(
    project, disputed, lead, api_as, pages_as
):
    built(project)
    [assignment] = give([disputed], lead)
    assert api_as(lead).get(f"{API}/gold/documents/").json()["results"] == []
    assert "aspirin" not in pages_as(lead).get("/p/trial/gold/documents/").text
    finish(*opened(assignment))
    assert api_as(lead).get(f"{API}/gold/documents/").json()["count"] == 1


def test_a_batch_has_one_panel_however_the_documents_fall_into_pages(project, first, second, judges, monkeypatch):
    monkeypatch.setattr(work, "DOCUMENTS_A_PAGE", 2)
    sizes = [3, 1, 1, 2]
    for size in sizes:
        labelled(project, [TEXT] * size, {first: [[GOUT]] * size, second: [[ASPIRIN]] * size})
    assert built(project)["documents"] == {"undecided": 7}
    handed = start_adjudication(project, adjudicators=judges[:1], documents="undecided")
    shares = [(share.batch.number, share.round, share.worksheets.count()) for share in handed.assignments]
    assert shares == [(number, 1, size) for number, size in enumerate(sizes, 1)]


def test_a_lead_who_hands_the_documents_to_themselves_lands_in_their_workspace(disputed, lead, pages_as):
    response = pages_as(lead).post("/p/trial/gold/adjudication/", {"adjudicators": lead.username})
    assert response["Location"] == f"/p/trial/work/{judging(lead).id}/"


def test_a_large_hand_out_is_a_job_that_goes_on_where_it_died(
    project, lead, first, second, judges, pages_as, monkeypatch
):
    texts, people = [TEXT, f"{TEXT}.", f"{TEXT}!"], [judge.username for judge in judges]
    labelled(project, texts, {first: [[GOUT]] * 3, second: [[SEVERE_GOUT], [GOUT], [SEVERE_GOUT]]})
    monkeypatch.setattr(handing_job, "MOST_AT_ONCE", 2)
    monkeypatch.setattr(work, "DOCUMENTS_A_PAGE", 2)
    form = {"adjudicators": people, "documents": "differing", "pool": "blind", "again": "on"}
    assert "Handing out" in pages_as(lead).post("/p/trial/gold/adjudication/", form, follow=True).text
    job = handing_job.jobs_of(project).get()
    with pytest.raises(ZeroDivisionError):
        handing_job.run(job, lambda done, total: 1 / 0)
    for judge in judges:
        finish(opened(judging(judge))[0], [GOUT])
    run_job(job.id)
    job.refresh_from_db()
    assert job.result == {"documents": 2, "unanimous": 1, "in_progress": 0}
    assert [judging(judge).worksheets.count() for judge in judges] == [2, 2]
    [entry] = project.history.filter(kind=AdjudicationStarted.kind())
    assert (entry.user, entry.data["documents"]) == (lead, 2)
    assert "Handed out 2 documents." in pages_as(lead).get("/p/trial/gold/adjudication/").text


@pytest.fixture
def large(project, first, second, monkeypatch):
    """Three disputed documents, which a job hands out two at a time."""
    labelled(project, [TEXT, f"{TEXT}.", f"{TEXT}!"], {first: [[GOUT]] * 3, second: [[SEVERE_GOUT]] * 3})
    monkeypatch.setattr(handing_job, "MOST_AT_ONCE", 2)
    monkeypatch.setattr(work, "DOCUMENTS_A_PAGE", 2)


def test_a_second_click_waits_for_the_same_job_and_another_hand_out_does_not_hide_it(
    large, project, lead, judges, pages_as
):
    pages, address = pages_as(lead), "/p/trial/gold/adjudication/"
    for judge in (judges[0], *judges):
        pages.post(address, {"adjudicators": [judge.username], "documents": "differing", "pool": "blind"})
    later, earlier = handing_job.jobs_of(project)
    assert all(f"/jobs/{job.id}/cancel/" in pages.get(address).text for job in (earlier, later))
    run_job(earlier.id)
    run_job(later.id)
    assert all(words in pages.get(address).text for words in ("Handed out 3 documents.", "No such documents are left"))


def test_a_cancelled_hand_out_says_what_it_has_done(large, project, lead, judges, pages_as):
    job = handing_job.hand_out(project, adjudicators=judges)
    with pytest.raises(ZeroDivisionError):
        handing_job.run(job, lambda done, total: 1 / 0)
    page = pages_as(lead).post(
        f"/p/trial/jobs/{job.id}/cancel/", HTTP_REFERER="/p/trial/gold/adjudication/", follow=True
    )
    assert "What it did before it stopped stays so. Handed out 2 documents." in page.text


def test_work_can_be_taken_back_while_it_is_being_handed_out(large, project, judges):
    def take_back(done, total):
        if done < total:
            reassign(project, judging(judges[0]), to=[])

    handing_job.run(handing_job.hand_out(project, adjudicators=judges), take_back)
    given = Worksheet.objects.filter(purpose="adjudication").values_list("user", flat=True)
    assert list(given) == [judges[1].id] * 3


def test_the_api_hands_out_in_the_background_if_it_is_asked_to(disputed, lead, judges, api_as):
    api = api_as(lead)
    queued = api.post(f"{API}/gold/adjudications/", {"adjudicators": ["judge one"], "background": True})
    assert queued.status_code == 202
    run_job(queued.json()["id"])
    assert api.get(f"{API}/gold/adjudications/jobs/{queued.json()['id']}/").json()["result"]["documents"] == 1
