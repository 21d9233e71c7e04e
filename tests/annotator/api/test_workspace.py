import unicodedata
import uuid

import pytest
from django.urls import reverse

from annotator.actions import answers, questions, schemes
from annotator.actions.guidelines import write_guidelines
from annotator.actions.reassigning import reassign
from annotator.actions.rounds import reopen
from annotator.actions.suggestions import store_suggestions
from annotator.models import Question, StoredDocument, Worksheet
from annotator.queries.finding import find_documents
from annotator.queries.guidelines import current_guidelines
from annotator.text import Annotations, Span
from annotator.text.edits import Edit
from tests.support import add_batches, finish, give, opened, save

API = "/api/v1/projects/trial"
GOUT = Span(0, 4, "1", source="list", reason="it is listed")


@pytest.fixture
def share(project, first):
    [batch] = add_batches(project, ["gout and asthma"] * 12)
    store_suggestions(dict.fromkeys(batch.documents.values_list("id", flat=True), Annotations((GOUT,))), "test")
    return give([batch], first)[0]


@pytest.fixture
def sync(api_as, share):
    return lambda **body: api_as(share.user).post(f"{API}/assignments/{share.id}/sync/", body)


def change(sheet, kind="edit", revision=0, **edit):
    edits = [edit] if edit else []
    return {"id": uuid.uuid4().hex, "worksheet": sheet.id, "kind": kind, "revision": revision, "edits": edits}


def span(start, end, label="1", **more):
    return {"start": start, "end": end, "label": label, **more}


def page_start(pages_as, share, **query):
    return pages_as(share.user).get(reverse("workspace", args=["trial", share.id]), query).context["start"]


def test_the_page_carries_and_freezes_only_the_documents_that_it_holds(pages_as, share):
    start = page_start(pages_as, share)
    assert (start["view"], len(start["worksheets"]), len(start["overview"]["outline"])) == ("list", 7, 12)
    assert StoredDocument.objects.filter(frozen=True).count() == 7
    last = start["overview"]["outline"][-1][0]
    assert page_start(pages_as, share, at=last)["at"] == last
    assert page_start(pages_as, share, at="nonsense")["at"] == start["at"]


def test_long_texts_are_read_one_at_a_time_with_three_ahead(pages_as, project, first):
    start = page_start(pages_as, give(add_batches(project, ["word " * 200] * 9), first)[0])
    assert (start["view"], len(start["worksheets"])) == ("reading", 4)


def test_a_scratch_worksheet_s_suggestions_never_reach_the_browser(pages_as, share, second):
    [scratch] = give([share.batch], second, condition="scratch")
    assert b"it is listed" in pages_as(share.user).get(reverse("workspace", args=["trial", share.id])).content
    assert b"it is listed" not in pages_as(second).get(reverse("workspace", args=["trial", scratch.id])).content


def test_work_without_suggestions_because_their_job_failed_counts_as_scratch(share, pages_as, second):
    [with_controls] = give([share.batch], second, control_share=0.5)
    sent = page_start(pages_as, with_controls)["worksheets"]
    assert {(one["condition"], "unsuggested" in one) for one in sent} == {("assisted", False), ("scratch", False)}
    StoredDocument.objects.update(suggestions=None)
    assert all(one["unsuggested"] for one in page_start(pages_as, share)["worksheets"])  # so none is called a control
    opened(share)
    assert set(share.worksheets.values_list("condition", flat=True)) == {"scratch"}


def test_nobody_can_fetch_or_change_a_teammate_s_worksheet(sync, share, second, api_as, admin):
    theirs = opened(*give([share.batch], second))[0]
    reply = sync(changes=[change(theirs, after=span(9, 15))], want=[theirs.id]).json()
    assert (reply["outcomes"][0]["status"], reply["worksheets"], reply["unready"]) == ("refused", [], [])
    assert api_as(admin).post(f"{API}/assignments/{share.id}/sync/", {}).status_code == 404


def test_an_outbox_is_sent_only_as_its_owner(sync, share):
    assert sync(owner="someone-else", changes=[change(opened(share)[0], "submit")]).status_code == 409
    assert not Worksheet.objects.counted().exists()


@pytest.mark.parametrize(
    ("bad", "reason"),
    [(span(9, 99), "outside the text"), (span(9, 15, "77"), "no label"), (span(2, 8, "2"), "may not overlap")],
)
def test_a_change_that_can_never_apply_is_refused_alone(sync, share, bad, reason):
    one, other, *_ = opened(share)
    reply = sync(changes=[change(one, after=bad), change(one, "submit", 1), change(other, "submit")]).json()
    assert [outcome["status"] for outcome in reply["outcomes"]] == ["refused", "stale", "applied"]
    assert reason in reply["outcomes"][0]["reason"]
    assert [(sheet["id"], sheet["revision"]) for sheet in reply["worksheets"]] == [(one.id, 0)]


@pytest.mark.parametrize("body", ['{"want": "all"}', '{"changes": [{}]}', "[]", '{"owner": "\\ud83d"}', "{"])
def test_a_malformed_request_gets_a_message(api_as, share, body):
    reply = api_as(share.user).post(f"{API}/assignments/{share.id}/sync/", body, content_type="application/json")
    assert (reply.status_code, list(reply.json())) == (400, ["detail"])


def test_only_a_restored_suggestion_names_a_source(share):
    sheet = opened(share)[0]
    save(sheet, "edit", Edit(GOUT, None), Edit(None, Span(9, 15, "1", source="made up")), Edit(None, GOUT.bare()))
    assert sheet.annotations.spans == (GOUT, Span(9, 15, "1"))


def test_suggestions_that_overlap_may_come_back_together(share):
    rival = Span(0, 8, "2")
    StoredDocument.objects.update(suggestions=Annotations((GOUT, rival)))
    sheet = opened(share)[0]
    assert [save(sheet, "edit", edit).status for edit in (Edit(rival, None), Edit(None, rival))] == ["applied"] * 2


def test_a_late_skip_does_not_bring_back_a_document_that_was_taken_away(project, share):
    sheet = opened(share)[0]
    reassign(project, share, to=[])
    save(sheet, "skip", note="unclear")
    assert sheet.state == "withdrawn"


def test_a_rating_can_be_corrected_and_scratch_work_has_none(api_as, share, second):
    for score, status in ((6, 400), (1, 204), (4, 204)):
        reply = api_as(share.user).post(f"{API}/assignments/{share.id}/satisfaction/", {"score": score})
        assert reply.status_code == status
    share.refresh_from_db()
    assert share.satisfaction == 4
    [scratch] = give([share.batch], second, condition="scratch")
    assert api_as(second).post(f"{API}/assignments/{scratch.id}/satisfaction/", {"score": 3}).status_code == 400


@pytest.fixture
def history(project, first, second):
    batches = add_batches(project, ["NÁUSEAS y tos (x)", "sin nauseas", "más náuseas", "náuseas unseen"])
    mine, theirs = map(opened, give(batches, first, second))
    finish(mine[0], [Span(0, 7, "1")])
    finish(mine[1], [Span(4, 11, "2")])
    save(mine[2], "skip", note="unclear")
    finish(theirs[0], [Span(0, 7, "3")])
    return mine


@pytest.mark.parametrize(
    ("query", "positions"),
    [
        ({"q": "nauseas"}, [3, 2, 1]),
        ({"q": "tos Náuseas"}, [1]),
        ({"q": "("}, [1]),
        ({"q": ".*"}, []),
        ({"label": "2"}, [2]),
        ({"label": "3"}, []),
        ({"only": "skipped"}, [3]),
    ],
)
def test_search_finds_one_s_own_work_whatever_the_case_and_accents(api_as, first, history, query, positions):
    assert [hit["position"] for hit in api_as(first).get(f"{API}/my/work/", query).json()["results"]] == positions


def test_precedents_count_one_s_own_finished_spans_through_merges(api_as, project, first, history):
    def uses(**query):
        found = api_as(first).get(f"{API}/my/precedents/", {"q": "Nauseas", **query}).json()["results"]
        return {use["label"]: use["count"] for use in found}

    assert uses() == {"1": 1, "2": 1}
    assert uses(besides=history[0].id) == {"2": 1}
    schemes.merge_label(project, "2", into="1")
    assert uses() == {"1": 2}


def test_guidelines_show_what_changed_since_this_person_read_them(api_as, project, first, second):
    read = write_guidelines(project, None, text="Mark it\nwhole.\n\n- one\n- two")
    api_as(first).post(f"{API}/my/guidelines/", {"version": read.id})
    write_guidelines(project, None, text="Mark it whole.\n\n- one\n- <b>three</b>")
    removed, added = api_as(first).get(f"{API}/my/guidelines/").json()["changes"]
    assert (removed["added"], added["added"]) == (False, True)
    assert "two" in removed["html"]
    assert "&lt;b&gt;three" in added["html"]
    assert api_as(second).get(f"{API}/my/guidelines/").json()["changes"] == []


def test_a_question_is_asked_once_seen_by_leads_alone_and_added_to_the_guidelines_once(api_as, share, second, lead):
    asked = {"worksheet": opened(share)[0].id, "start": 0, "end": 4, "text": "I think it is a drug?"}
    assert [api_as(share.user).post(f"{API}/questions/", asked).status_code for _ in range(2)] == [201, 201]
    assert api_as(share.user).post(f"{API}/questions/", {**asked, "end": 99}).status_code == 400
    assert api_as(second).post(f"{API}/questions/", asked).status_code == 400
    assert [api_as(user).get(f"{API}/questions/").json()["count"] for user in (share.user, lead, second)] == [1, 1, 0]
    question = Question.objects.get()
    for _ in range(2):
        api_as(lead).post(f"{API}/questions/{question.id}/answer/", {"answer": "A disease.", "add_to_guidelines": True})
    assert current_guidelines(share.batch.project).text == "## Answers to questions\n\n- **“gout”** A disease.\n"
    assert api_as(second).post(f"{API}/questions/{question.id}/read/").status_code == 404


def found(api_as, user, **query):
    return api_as(user).get(f"{API}/my/work/", query).json()["results"]


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD"), ("NFD", "NFD")])
@pytest.mark.parametrize("words", ["infección aguda", "viêm phổi", "폐렴", "ビタミン"])
def test_search_finds_a_letter_that_is_stored_or_typed_in_parts(api_as, project, first, stored, typed, words):
    text, q = unicodedata.normalize(stored, words), unicodedata.normalize(typed, words)
    finish(opened(*give(add_batches(project, [f"1. {text}", "other"]), first))[0])
    assert [hit["place"] for hit in found(api_as, first, q=q)] == [[3, 3 + len(text)]]
    assert [document.text for document in find_documents(project, q=q)] == [f"1. {text}"]


def test_a_search_s_link_opens_at_what_was_found(api_as, pages_as, first, history):
    for query, sheet, place in (({"q": "tos"}, history[0], [10, 13]), ({"label": "2"}, history[1], [4, 11])):
        start = pages_as(first).get(found(api_as, first, **query)[0]["url"]).context["start"]
        assert (start["at"], start["chosen"], start["place"]) == (sheet.id, True, place)


@pytest.fixture
def answered(project, share, lead):
    """A question on the first document, which is finished."""
    sheet = opened(share)[0]
    question = questions.ask(project, share.user, worksheet=sheet.id, start=9, end=15, text="A disease?")
    answers.answer(project, question, lead, answer="Yes, always.", add_to_guidelines=False)
    finish(sheet)
    return question


def test_my_work_and_answers_lead_to_the_latest_round(api_as, pages_as, project, share, answered):
    [again] = reopen(project, share.batch, note="")
    later = again.worksheets.get()
    for step in (lambda: None, lambda: save(opened(again)[0], "time"), lambda: finish(opened(again)[0])):
        step()
        for query in ({}, {"q": "gout"}, {"only": "asked"}):
            [hit] = found(api_as, share.user, **query)
            assert (hit["id"], hit["state"]) == (later.id, Worksheet.objects.get(id=later.id).state)
            assert hit["url"].startswith(reverse("workspace", args=["trial", again.id]))
    start = page_start(pages_as, again)
    assert [asked["worksheet"] for asked in start["overview"]["answers"]] == [later.id]
    assert [asked["answer"] for asked in start["worksheets"][0]["questions"]] == ["Yes, always."]


def test_the_front_page_shows_an_answer_to_the_one_who_asked_until_it_is_read(pages_as, share, second, answered):
    client, read = pages_as(share.user), reverse("answer-read", args=["trial", answered.id])
    page = client.get("/").text
    assert "Yes, always." in page
    assert f"?at={answered.worksheet_id}&amp;place=9-15" in page
    assert "Yes, always." not in pages_as(second).get("/").text
    assert pages_as(second).post(read).status_code == 404
    assert "Yes, always." not in client.post(read, follow=True).text


def test_a_refusal_is_in_the_reader_s_language_and_names_labels_as_the_page_does(api_as, project, share):
    schemes.change_label(project, "2", short="Fármaco")
    body = {"changes": [change(opened(share)[0], after=span(2, 8, "2"))]}
    reply = api_as(share.user).post(f"{API}/assignments/{share.id}/sync/", body, HTTP_ACCEPT_LANGUAGE="es")
    assert reply.json()["outcomes"][0]["reason"].startswith("«Disease» y «Fármaco» no pueden solaparse")


def test_a_change_to_a_document_that_was_taken_away_is_kept_and_says_so(sync, project, share, second):
    one, other, *_ = opened(share)
    assert sync(changes=[change(one, "submit")]).json()["outcomes"][0]["withdrawn"] is False
    reassign(project, share, to=[second])
    [outcome] = sync(changes=[change(other, "submit")]).json()["outcomes"]
    assert (outcome["status"], outcome["withdrawn"]) == ("applied", True)
