from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.actions import deleting, housekeeping, people, schemes
from annotator.models import Batch, Job, Worksheet
from annotator.text.edits import Edit
from curation.corrections import correcting, undoing
from curation.corrections.reading import gold_now
from curation.doubts import job, searching
from curation.doubts.ordering import most_doubtful_first
from curation.models import Correction, StoredDoubt
from metrics.verifying import verify
from tests.curation.cast import labelled
from tests.curation.doubts.corpus import ASPIRIN, FRAME, GOUT, MISSED, ODD, consistent, marked
from tests.support import add_batches, finish, give, opened, run_jobs, save

API, PAGE = "/api/v1/projects/trial/gold/doubts/", "/p/trial/review/doubts/"
IDS = {"Disease": "1", "Drug": "2"}


@pytest.fixture
def corpus(project):
    return add_batches(project, [*consistent(), *MISSED, ODD], spans_as="gold")[0]


def searched(api, **asked):
    assert (api.post(API + "search/", asked).status_code, run_jobs()) == (202, [])
    return listed(api, **{name: value for name, value in asked.items() if name == "of"})


def listed(api, **asked):
    return {row["name"]: row for row in api.get(API, asked).json()["results"]}


def decide(api, verdict, *doubts, status=200):
    response = api.post(API, {"doubts": [doubt["id"] for doubt in doubts], "verdict": verdict})
    assert response.status_code == status, response.content
    return response.json()


def spans_of(document):
    return [span.relabelled(IDS.get) for span in document.spans]


def worked(project, work):
    """`work` has for each person the documents as they labelled them. Returns the documents' ids."""
    texts = [one.replace(spans=()) for one in next(iter(work.values()))]
    batch = labelled(project, texts, {who: map(spans_of, own) for who, own in work.items()}, per_document=None)
    return dict(batch.documents.values_list("name", "id"))


def mended(document):
    return marked(document.id, document.text.replace("aspirin", ASPIRIN).replace("gout", GOUT))


def test_like_cases_come_together_and_are_accepted_and_undone_as_one_correction(project, corpus, api):
    doubts = searched(api)
    assert abs(list(doubts).index("missed 0") - list(doubts).index("missed 1")) == 1
    assert doubts["odd"]["fix"] == "Label “asthma” as Disease, not Drug."
    assert doubts["odd"]["edits"][0]["after"]["label"] == "Disease"
    like, ids = [doubts[one.id] for one in MISSED], [row["document"] for row in doubts.values()]
    before = gold_now(project, ids)
    made = Correction.objects.get(id=decide(api, "accept", *like)["correction"])
    assert (made.kind, made.documents) == ("doubt", 2)
    assert gold_now(project, ids)[like[0]["document"]].spans[0].concept == "MESH:D001241"
    assert (list(listed(api)), len(listed(api, show="changed"))) == (["odd"], 2)
    assert "has changed" in str(decide(api, "accept", *like, status=400))
    assert list(searched(api)) == ["odd"]
    for _ in range(2):
        decide(api, "undo", like[0])
    assert (gold_now(project, ids), len(listed(api)), Correction.objects.count()) == (before, 3, 2)
    assert verify(lambda done, total: None)[1] == []


def test_a_dismissal_outlasts_searches_and_new_label_ids_until_it_is_taken_back(project, corpus, api):
    odd = searched(api)["odd"]
    decide(api, "dismiss", odd)
    schemes.merge_label(project, "2", into="3")
    assert "odd" not in searched(api)
    assert "dismissed" in str(decide(api, "accept", odd, status=400))
    decide(api, "undo", listed(api, show="dismissed")["odd"])
    assert listed(api)["odd"]["fix"] == "Label “asthma” as Disease, not Abbreviation."
    decide(api, "accept", odd)


def test_a_doubt_goes_and_comes_back_with_changes_that_are_made_elsewhere(project, corpus, api, lead):
    odd = searched(api)["odd"]
    made = correcting.correct(project, lead, {odd["document"]: [Edit(spans_of(ODD)[1], None)]})
    assert "odd" not in listed(api)
    decide(api, "dismiss", odd, status=400)
    undoing.undo(made, lead)
    assert "odd" in listed(api)
    schemes.merge_label(project, "2", into="1")
    assert "odd" not in listed(api)


def test_a_deleted_batch_takes_its_doubts_with_it(project, corpus, api):
    odd = searched(api)["odd"]
    decide(api, "accept", listed(api)["missed 0"])
    deleting.delete_batches(project, batches=[corpus])
    assert listed(api) == {}
    decide(api, "accept", odd, status=400)
    Batch.objects.update(deleted_at=timezone.now() - timedelta(days=999))
    housekeeping.run_housekeeping(None, None)
    assert not StoredDoubt.objects.exists()


def test_another_projects_doubts_are_out_of_reach(corpus, api, api_as, outsider):
    body = {"doubts": [searched(api)["odd"]["id"]], "verdict": "dismiss"}
    assert api_as(outsider).post(API.replace("trial", "other"), body).status_code == 400


def test_accepting_in_a_persons_work_changes_the_gold_and_not_their_worksheet(project, first, second, api):
    worked(project, {second: consistent()})
    ids = worked(project, {first: [mended(MISSED[1]), MISSED[0], ODD]})
    sheets = list(Worksheet.objects.order_by("id").values_list("annotations", "revision"))
    assert searched(api, of="second") == {}
    doubts = searched(api, of="first")
    assert most_doubtful_first(project, first, ids.values())[-1] == ids["missed 1"]
    decide(api, "dismiss", searched(api)["odd"])
    assert list(listed(api, of="first")) == ["missed 0"]
    decide(api, "accept", doubts["missed 0"])
    assert len(gold_now(project, [ids["missed 0"]])[ids["missed 0"]].spans) == 2
    assert list(Worksheet.objects.order_by("id").values_list("annotations", "revision")) == sheets
    people.change_member(project.memberships.get(user=first), active=False)
    assert searched(api, of="first") == listed(api) == {}


def test_a_slip_that_colleagues_outvoted_is_only_in_the_persons_work(project, corpus, first, second, third, api):
    slip = marked("slip", FRAME.format("aspirin", GOUT, 7000))
    worked(project, {first: [slip], second: [mended(slip)], third: [mended(slip)]})
    assert "slip" not in searched(api)
    assert (searched(api, of="first"), list(listed(api, of="first", show="changed"))) == ({}, ["slip"])


def test_a_doubt_goes_when_the_annotator_mends_it(project, corpus, first, api):
    slip = marked("slip", FRAME.format("aspirin", GOUT, 7000))
    worked(project, {first: [slip]})
    assert "slip" in searched(api)
    save(first.worksheets.get(), "edit", Edit(None, spans_of(mended(slip))[0]))
    assert "slip" not in listed(api)


def test_a_lead_who_labels_gets_no_doubt_in_or_from_what_they_have_yet_to_label(project, api, api_as, lead, admin):
    secret = [marked(f"s{at}", FRAME.format("[zolmirex|Drug]", GOUT, 200 + at)) for at in range(5)]
    add_batches(project, [*consistent(), marked("open", FRAME.format("zolmirex", GOUT, 300))], spans_as="gold")
    [batch] = add_batches(project, [*secret, ODD], spans_as="gold")
    doubts = searched(api)
    assert "all 5 other documents" in doubts["open"]["reason"]
    [assignment] = give([batch], lead)
    assert (listed(api), listed(api_as(admin))) == ({}, doubts)
    decide(api, "dismiss", doubts["odd"], status=400)
    own = searched(api)
    assert "odd" not in own
    assert "other documents" not in str(own)
    for sheet in opened(assignment):
        finish(sheet)
    assert listed(api) == doubts


def test_that_leads_search_holds_while_colleagues_finish_more_of_those_documents(project, corpus, api, lead, first):
    [batch] = add_batches(project, ["gout", "asthma"])
    give([batch], lead)
    early, late = opened(give([batch], first)[0])
    finish(early)
    doubts = searched(api)
    finish(late)
    assert listed(api) == doubts != {}


def test_the_page_searches_by_itself_and_again_only_for_new_work(project, corpus, pages_as, lead, api, monkeypatch):
    client, jobs = pages_as(lead), Job.objects.filter(kind=searching.JOB)
    for _ in range(2):
        assert "Looking for likely errors" in client.get(PAGE).text
    assert (jobs.count(), run_jobs()) == (1, [])
    odd = listed(api)["odd"]
    page = client.post(PAGE, {"form": "decide", "verdict": "accept", "doubts": odd["id"]}, follow=True).text
    assert "You last accepted: Label “asthma” as Disease, not Drug." in page
    assert "Tick at least one" in client.post(PAGE, {"form": "decide", "verdict": "accept"}, follow=True).text
    project.doubt_searches.update(at=timezone.now() - searching.REST)
    assert (client.get(PAGE + "?page=99").status_code, jobs.count()) == (200, 0)
    add_batches(project, [marked("new", "More [gout|Disease].")], spans_as="gold")
    assert api.get(API + "search/").json()["job"]["state"] == "queued"


def test_an_empty_project_starts_no_search_and_a_cancelled_one_is_not_started_again(project, pages_as, lead):
    client, jobs = pages_as(lead), Job.objects.filter(kind=searching.JOB)
    assert "nothing to check yet" in client.get(PAGE).text
    add_batches(project, MISSED, spans_as="gold")
    client.get(PAGE)
    jobs.update(state="cancelled", finished_at=timezone.now())
    assert ("Try again" in client.get(PAGE).text, jobs.count()) == (True, 1)


def test_past_the_limit_the_latest_documents_are_searched_and_the_others_by_batch(project, corpus, api, monkeypatch):
    add_batches(project, [marked(f"late {at}", f"Nothing on day {at}.") for at in range(3)], spans_as="gold")
    monkeypatch.setattr(job, "DOCUMENTS_A_PAGE", 3)
    monkeypatch.setattr(job, "MOST_DOCUMENTS", 3)
    assert searched(api) == {}
    assert api.get(API + "search/").json()["search"]["beyond_limit"] == corpus.size
    searched(api, batches=[1])
    assert api.get(API + "search/").json()["search"]["beyond_limit"] == corpus.size - 3


def test_undecided_gold_is_not_searched(project, corpus, first, second, api):
    slip = marked("slip", FRAME.format("aspirin", GOUT, 7000))
    worked(project, {first: [slip], second: [mended(slip)]})
    assert "slip" not in searched(api)
    assert api.get(API + "search/").json()["search"]["undecided"] == 1


def test_the_list_of_inconsistent_phrases_says_what_it_leaves_out_and_leads_here(corpus, pages_as, lead):
    page = pages_as(lead).get("/p/trial/figures/inconsistent-phrases/").text
    assert "leaves out the gold" in page
    assert f'href="{PAGE}"' in page
