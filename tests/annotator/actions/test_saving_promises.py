from hypothesis import given
from hypothesis import strategies as st

from annotator.actions import schemes
from annotator.actions.suggestions import store_suggestions
from annotator.models import StoredDocument
from annotator.text import Annotations, Span
from annotator.text.edits import Edit
from metrics import log
from tests.support import add_batches, finish, give, opened, save

TEXT = "gout and asthma in 🙂 flu"
spans = st.builds(
    lambda start, length, label: Span(start, start + length, label),
    st.integers(0, 4),
    st.integers(1, 3),
    st.sampled_from("123"),
)
steps = st.lists(st.tuples(st.none() | st.integers(0, 9), st.none() | spans, st.booleans(), st.booleans()), max_size=12)


def suggested(project, *shown):
    [batch] = add_batches(project, [TEXT])
    store_suggestions({batch.documents.get().id: Annotations(shown)}, "test")
    return batch


@given(steps)
def test_what_was_shown_plus_the_log_is_the_worksheet_whatever_is_resent_or_stale(project, first, steps):
    batch = suggested(project, Span(0, 4, "1"))
    [sheet] = opened(*give([batch], first))
    expected, logged = {span.key for span in sheet.annotations.spans}, 0
    for number, (index, after, resend, stale) in enumerate(steps):
        before = (
            sheet.annotations.spans[index % len(sheet.annotations.spans)]
            if index is not None and sheet.annotations.spans
            else None
        )
        if before is None and after is None:
            continue
        sent = {"id": f"c{number}", "revision": sheet.revision + stale}
        status = save(sheet, "edit", Edit(before, after), **sent).status
        if stale:
            assert status == "stale"
        elif status == "applied":
            expected = expected - {before and before.key} | ({after.key} if after else set())
            logged += 1
            assert not resend or save(sheet, "edit", Edit(before, after), **sent).status == "duplicate"
    assert {span.key for span in sheet.annotations.spans} == expected
    assert sheet.events.count() == logged
    assert list(log.differences(batch)) == []
    assert batch.documents.get().text == TEXT


def test_a_gesture_applies_whole_or_not_at_all(project, first):
    [sheet] = opened(*give([suggested(project)], first))
    assert save(sheet, "edit", Edit(None, Span(0, 4, "1")), Edit(Span(9, 15, "1"), None)).status == "stale"
    assert (sheet.annotations.spans, sheet.events.count()) == ((), 0)


def test_the_log_check_names_a_worksheet_that_was_changed_behind_its_back(project, first):
    batch = suggested(project, Span(0, 4, "1"))
    opened(*give([batch], first))
    batch.worksheets.update(annotations=Annotations())
    [difference] = log.differences(batch)
    assert "Batch 1" in difference
    assert "first" in difference


@given(st.sampled_from(["assisted", "scratch"]), st.lists(spans, max_size=2, unique_by=lambda span: span.key))
def test_suggestions_freeze_once_anyone_has_seen_the_document(project, first, second, condition, later):
    batch = suggested(project, Span(0, 4, "1"))
    [sheet] = opened(*give([batch], first, condition=condition))
    assert store_suggestions({sheet.document_id: Annotations(later)}, "later") == 0
    [other] = opened(*give([batch], second))
    assert other.shown.spans == StoredDocument.objects.get(id=sheet.document_id).suggestions.spans == (Span(0, 4, "1"),)
    assert sheet.shown.spans == (other.shown.spans if condition == "assisted" else ())


def test_work_on_a_document_never_shows_in_a_teammate_s_worksheet(project, first, second):
    mine, theirs = give([suggested(project, Span(0, 4, "1"))], first, second)
    finish(opened(mine)[0], [Span(9, 15, "1")])
    assert opened(theirs)[0].annotations.spans == (Span(0, 4, "1"),)


def test_spans_of_a_merged_label_can_still_be_edited_and_replayed(project, first):
    batch = suggested(project, Span(0, 4, "1"), Span(0, 4, "3"))
    [sheet] = opened(*give([batch], first))
    schemes.merge_label(project, "3", into="1")
    sheet.refresh_from_db()
    assert project.scheme.resolved(sheet.annotations).spans == (Span(0, 4, "1"),)
    assert save(sheet, "edit", Edit(Span(0, 4, "1"), Span(0, 4, "2"))).status == "applied"
    assert sheet.annotations.spans == (Span(0, 4, "2"),)
    assert list(log.differences(batch)) == []
