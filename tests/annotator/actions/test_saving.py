"""What a person did is what is stored: in whichever round, at whatever time, and however large the document."""

import cProfile
import io
import pstats
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.actions import backups, schemes
from annotator.actions.gold import NewGold, store_gold
from annotator.actions.opening import open_worksheets
from annotator.actions.reassigning import reassign
from annotator.actions.rounds import reopen
from annotator.actions.suggestions import store_suggestions
from annotator.formats.registry import FORMATS
from annotator.models import Gold, Worksheet
from annotator.text import Annotations, Span
from annotator.text.edits import Edit
from metrics import log
from metrics.counts import recounting
from metrics.models import Event
from preannotate.models.learning import TrainingExample
from tests.released.earlier import mend_rows
from tests.support import add_batches, finish, give, lines, opened, run_jobs, save

API = "/api/v1/projects/trial"
TEXT = "gout and asthma"
GOUT, ASTHMA = Span(0, 4, "1"), Span(9, 15, "1")


@pytest.fixture
def send(api_as):
    """Sends changes to one worksheet, as a page that last heard of it when `sheet` was read."""

    def post(sheet, *changes, **headers):
        revision, whole = sheet.revision, []
        for change in changes:
            whole.append({"id": uuid.uuid4().hex, "worksheet": sheet.id, "revision": revision, **change})
            revision += change["kind"] == "edit"
        reply = api_as(sheet.user).post(f"{API}/assignments/{sheet.assignment_id}/sync/", {"changes": whole}, **headers)
        assert reply.status_code == 200, reply.content
        return reply.json()["outcomes"]

    return post


def statuses(outcomes):
    return [outcome["status"] for outcome in outcomes]


def adding(start, end, label="1", **details):
    return {"kind": "edit", "edits": [{"after": {"start": start, "end": end, "label": label, **details}}]}


@pytest.fixture
def exported(api_as, lead):
    def quotes():
        return [
            [TEXT[s["start"] : s["end"]] for s in one["spans"]] for one in lines(api_as(lead).get(f"{API}/export/"))
        ]

    return quotes


@pytest.fixture
def sheet(project, first):
    return opened(*give(add_batches(project, [TEXT]), first))[0]


@pytest.fixture
def next_round(project, sheet):
    finish(sheet, [GOUT])
    return reopen(project, sheet.batch, note="")[0]


def test_a_finish_that_is_taken_back_leaves_the_export_the_counts_and_the_learner(project, sheet, send, exported):
    def counted():
        assert run_jobs() == []
        list(recounting.catch_up(project))
        return len(recounting.stored(project, "spans")), TrainingExample.objects.latest("id").spans, exported()

    finish(sheet, [GOUT])
    assert counted() == (1, (GOUT,), [["gout"]])
    assert statuses(send(sheet, {"kind": "unfinish"})) == ["applied"]
    assert counted() == (0, None, [])
    sheet.refresh_from_db()
    assert (sheet.state, sheet.finished_at, sheet.annotations.spans) == ("open", None, (GOUT,))
    finish(sheet)
    assert counted() == (1, (GOUT,), [["gout"]])
    assert list(sheet.events.order_by("id").values_list("kind", flat=True)) == ["add", "submit", "unfinish", "submit"]


def test_taking_back_the_finish_of_a_later_round_makes_the_earlier_one_count_again(next_round, send, exported):
    [later] = opened(next_round)
    finish(later, [ASTHMA])
    assert exported() == [["asthma"]]
    send(later, {"kind": "unfinish"})
    assert exported() == [["gout"]]


def test_a_finish_in_training_stays_since_it_has_shown_the_gold(project, sheet, second, send):
    store_gold(project, {sheet.document_id: NewGold(Annotations((GOUT,)), Gold.Origin.IMPORTED)})
    [lesson] = opened(*give([sheet.batch], second, purpose="training"))
    assert statuses(send(lesson, {"kind": "submit"}, {"kind": "unfinish"})) == ["applied", "refused"]


@pytest.mark.parametrize("later_round", ["waiting", "open", "finished"])
def test_an_edit_from_a_tab_of_the_earlier_round_carries_over(sheet, next_round, send, exported, later_round):
    if later_round != "waiting":
        save(*opened(next_round), "submit" if later_round == "finished" else "time")
    late = [{**adding(5, 8), "id": "1"}, {**adding(9, 15), "id": "2"}, {"kind": "submit", "id": "3"}]
    assert statuses(send(sheet, *late)) == ["applied"] * 3
    assert statuses(send(sheet, *late)) == ["duplicate"] * 3
    assert exported() == [["gout", "and", "asthma"]]
    finish(*opened(next_round))
    assert exported() == [["gout", "and", "asthma"]]
    assert list(log.differences(sheet.batch)) == []


def test_a_late_edit_carries_over_when_the_later_round_opens_at_that_very_moment(transactional_db, project, first):
    [share] = give(add_batches(project, [f"{TEXT} {number}" for number in range(10)]), first)
    for sheet in (sheets := opened(share)):
        finish(sheet)
    [again] = reopen(project, share.batch, note="")
    together = Barrier(2, timeout=30)

    def for_each(act):
        with closing(connection):
            for sheet in sheets:
                together.wait()
                act(sheet)

    def edit(sheet):
        assert save(sheet, "edit", Edit(None, GOUT)).status == "applied"

    def open_later(sheet):
        open_worksheets(again, again.worksheets.filter(position=sheet.position), 1)

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(for_each, [edit, open_later]))
    assert [sheet.annotations.spans for sheet in again.worksheets.all()] == [(GOUT,)] * 10


def test_a_late_edit_that_the_later_round_contradicts_is_refused_in_both_with_the_reason(sheet, next_round, send):
    [later] = opened(next_round)
    finish(later, [GOUT, Span(5, 15, "2")])
    [outcome] = send(sheet, adding(9, 15))
    assert (outcome["status"], outcome["reason"]) == (
        "refused",
        "Round 2 of document 1 has changed at “asthma”. Make the change there.",
    )
    assert "La ronda 2" in send(sheet, adding(9, 15), HTTP_ACCEPT_LANGUAGE="es")[0]["reason"]
    assert [one.annotations.spans for one in Worksheet.objects.order_by("round")] == [
        sheet.annotations.spans,
        later.annotations.spans,
    ]


@pytest.mark.parametrize("kind", ["skip", "unfinish"])
def test_an_old_tab_cannot_take_away_the_work_that_a_later_round_starts_from(sheet, next_round, send, kind):
    assert "Round 2 of document 1 has begun" in send(sheet, {"kind": kind})[0]["reason"]
    assert opened(next_round)[0].annotations.spans == (GOUT,)


def test_once_the_later_round_is_taken_back_the_earlier_one_can_be_changed_again(project, sheet, next_round, send):
    opened(next_round)
    reassign(project, next_round, to=[])
    assert statuses(send(sheet, adding(9, 15), {"kind": "skip"})) == ["applied"] * 2


@pytest.mark.parametrize("at", ["0001-01-01T00:00:00+01:00", "9999-12-31T23:59:59-01:00", "1970-01-01T00:00:00Z"])
def test_a_change_from_a_wrong_clock_is_saved_at_the_server_s_time(transactional_db, sheet, send, api_as, lead, at):
    assert statuses(send(sheet, {**adding(0, 4), "at": at})) == ["applied"]
    [line] = lines(api_as(lead).get(f"{API}/export/", {"layer": "log"}))
    assert line["time"] > (timezone.now() - timedelta(days=1)).isoformat()
    backups.write_backup(io.BytesIO())


def test_a_time_keeps_its_moment_whatever_its_zone(sheet, send):
    send(sheet, {"kind": "time", "at": "2026-03-02T00:00:00+23:00"})
    assert sheet.events.get().at.isoformat() == "2026-03-01T01:00:00+00:00"


def test_impossible_times_that_are_stored_already_are_mended_by_the_upgrade(transactional_db, sheet, api_as, lead):
    finish(sheet, [GOUT])
    added, submitted = sheet.events.order_by("id")
    impossible = "0001-01-01 00:00:00" + "+01:00" * (connection.vendor == "postgresql")
    connection.cursor().execute(f"UPDATE {Event._meta.db_table} SET at = %s WHERE id = %s", [impossible, added.id])
    mend_rows("metrics.migrations.0002_times_in_range")
    assert [event.at for event in sheet.events.order_by("id")] == [added.received_at, submitted.at]
    assert len(lines(api_as(lead).get(f"{API}/export/", {"layer": "log"}))) == 2
    backups.write_backup(io.BytesIO())


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({**adding(0, 4), "kind": "submit"}, 'Only a change of the kind "edit"'),
        (adding(0, 2001, fragments=[[at, at + 1] for at in range(0, 2001, 2)]), "1,000 fragments at most"),
        (adding(0, 4, concept="x" * 100_001), "100,000 characters at most"),
        (adding(0, 10**30), "outside the text"),
        (
            {"kind": "edit", "edits": [adding(at, 3000 - at, "3")["edits"][0] for at in range(1200)]},
            "too many spans on top of each other",
        ),
    ],
)
def test_a_change_past_a_limit_is_refused_with_that_limit(project, first, send, change, reason):
    [sheet] = opened(*give(add_batches(project, ["a b " * 1000]), first))
    assert reason in send(sheet, change)[0]["reason"]
    assert not sheet.events.exists()


def test_the_oddest_values_that_a_change_may_hold_break_no_export_or_figure(sheet, send, api_as, lead):
    odd = 'a\0\x01\t\r\n"<&|\uffff'
    day = {"active_ms": 86_400_000, "verification_ms": 86_400_000}
    details = {"attributes": {"": "", odd: odd, "severity": odd}, "concept": odd, "score": 1e308, "source": odd}
    changes = [adding(0, 4, **details), *[{"kind": "time", **day}] * 60, {"kind": "submit"}]
    assert set(statuses(send(sheet, *changes))) == {"applied"}
    assert run_jobs() == []
    assert Worksheet.objects.get().active_ms == 60 * 86_400_000
    for name in [name for name, one in FORMATS.items() if one.writes and name != "spacy"]:
        assert api_as(lead).get(f"{API}/export/", {"to": name}).status_code == 200, name
    for figure in api_as(lead).get(f"{API}/figures/").json()["results"]:
        assert api_as(lead).get(f"{API}/figures/{figure['name']}/").status_code == 200, figure


def test_a_further_change_costs_no_more_on_a_large_document_than_on_a_small_one(project, first, send):
    def calls(spans, changes):
        [batch] = add_batches(project, ["gout and " * spans])
        store_suggestions({batch.documents.get().id: Annotations.of(GOUT.shifted(9 * n) for n in range(spans))}, "test")
        [sheet] = opened(*give([batch], first))
        with cProfile.Profile() as profile:
            outcomes = send(sheet, *(adding(9 * n + 5, 9 * n + 8) for n in range(changes)))
        assert statuses(outcomes) == ["applied"] * changes
        return pstats.Stats(profile).total_calls

    calls(50, 1)  # whatever is done once in a process
    assert calls(2000, 50) - calls(2000, 10) < 2 * (calls(50, 50) - calls(50, 10))


def test_a_large_request_lets_other_writers_in_and_still_stops_after_a_stale_change(project, first, api_as):
    [share] = give(add_batches(project, [f"{TEXT} {number}" for number in range(50)]), first)
    sheets = opened(share)
    changes = [
        {"id": "late", "worksheet": sheets[0].id, "revision": 7, **adding(0, 4)},
        *({"id": "done", "worksheet": sheet.id, "kind": "submit"} for sheet in reversed(sheets)),
    ]
    body = {"changes": changes, "want": [sheet.id for sheet in reversed(sheets)]}
    with CaptureQueriesContext(connection) as queries:
        reply = api_as(first).post(f"{API}/assignments/{share.id}/sync/", body).json()
    assert statuses(reply["outcomes"]) == ["stale", *["applied"] * 49, "stale"]
    assert [sheet["id"] for sheet in reply["worksheets"]] == [sheet.id for sheet in sheets]
    assert sum(query["sql"].startswith("SAVEPOINT") for query in queries) >= 5  # each stands for a transaction


def test_a_page_from_before_a_merge_still_edits_one_of_the_two_spans_that_became_one(project, sheet):
    short = Span(0, 4, "3")
    finish(sheet, [GOUT, short])
    schemes.merge_label(project, "3", into="1")
    sheet.refresh_from_db()
    assert save(sheet, "edit", Edit(short, short.replace(concept="C1"))).status == "applied"
    assert project.scheme.resolved(sheet.annotations).spans == (GOUT.replace(concept="C1"),)
    assert sheet.events.latest("id").kind == "attribute"
    assert list(log.differences(sheet.batch)) == []
