"""The stored counts are right whenever they are read."""

import random

import pytest
from django.utils import timezone

from annotator.actions import schemes
from annotator.actions.rounds import reopen
from annotator.actions.suggestions import store_suggestions
from annotator.models import Batch
from annotator.text import Annotations, Document, Span
from annotator.text.edits import Edit
from metrics.counts import marking, recounting
from metrics.measures.counting import COLUMNS
from metrics.models import Block, Uncounted
from tests.metrics.figures.conftest import ASPIRIN, GOUT, TEXT
from tests.support import add_batches, finish, give, opened, run_jobs, save


def scratch_f(rows, **scope):
    return next(
        row["lenient_f"] for row in rows("agreement-by-condition", **scope) if row["condition"] == "From scratch"
    )


def everything(project):
    list(recounting.catch_up(project))
    return {name: recounting.stored(project, name).sums(columns) for name, columns in COLUMNS.items()}


def test_a_change_to_finished_work_shows_at_once_with_no_worker(worked, rows, second):
    assert scratch_f(rows) == pytest.approx(12 / 15)
    save(worked.get(user=second, batch__number=2, position=2), "edit", Edit(None, GOUT))
    assert scratch_f(rows) == pytest.approx(14 / 16)


def test_the_job_leaves_readers_nothing_to_do(monkeypatch, project, first):
    monkeypatch.setattr(marking, "_queued_at", {})
    finish(opened(*give(add_batches(project, [TEXT]), first))[0], [GOUT])
    assert run_jobs() == []
    assert list(recounting.catch_up(project)) == []
    assert len(recounting.stored(project, "spans")) == 1


def test_only_finished_work_counts_and_no_spans_is_finished(project, first, second, rows):
    ours, theirs = (opened(each)[0] for each in give(add_batches(project, [TEXT]), first, second, condition="scratch"))
    finish(ours, [GOUT])
    save(theirs, "time", active_ms=500)
    assert rows("agreement-by-condition") == []
    finish(theirs)
    assert scratch_f(rows) == 0
    save(theirs, "skip")
    assert rows("agreement-by-condition") == []


def test_an_edit_to_unfinished_work_marks_nothing(project, first):
    save(opened(*give(add_batches(project, [TEXT]), first))[0], "edit", Edit(None, GOUT))
    assert not Uncounted.objects.exists()


def test_merged_labels_are_counted_as_one(worked, project, rows):
    assert len(rows("label-confusion")) == 1
    schemes.merge_label(project, "2", into="1")
    assert rows("label-confusion") == []
    assert scratch_f(rows, label="Drug") == pytest.approx(14 / 15)


def test_a_deleted_batch_leaves_the_figures(worked, rows):
    assert len(rows("agreement-by-condition")) == 3
    Batch.objects.filter(number=2).update(visible=False, deleted_at=timezone.now())
    assert [row["condition"] for row in rows("agreement-by-condition")] == ["Assisted"]


def test_imported_work_counts_for_agreement_but_not_for_effort(project, first, second, rows):
    copies = [Document("d", TEXT, (Span(0, 4, "Disease"),), annotator=name) for name in ("first", "second")]
    add_batches(project, copies, spans_as="annotations")
    assert scratch_f(rows) == 1
    assert rows("actions") == rows("time") == []


def test_agreement_follows_the_latest_round_and_effort_the_first(worked, project, rows, second):
    effort = rows("actions")
    for assignment in reopen(project, Batch.objects.get(number=2), note=""):
        if assignment.user == second:
            for sheet in opened(assignment):
                finish(sheet, [GOUT, ASPIRIN])
    assert (scratch_f(rows), scratch_f(rows, round=1)) == (1, pytest.approx(12 / 15))
    assert [row["f"] for row in rows("agreement-by-round")] == [pytest.approx(12 / 15), 1]
    assert rows("actions") == effort


@pytest.mark.parametrize("rival_counts", [False, True])
def test_a_save_that_lands_while_a_block_is_counted_is_not_lost(
    worked, project, second, monkeypatch, rows, rival_counts
):
    sheet, real = worked.get(user=second, batch__number=2, position=2), recounting.worked_documents

    def interrupted(batch, *arguments):
        documents = real(batch, *arguments)
        if batch.number == 2 and GOUT not in sheet.annotations.spans:
            save(sheet, "edit", Edit(None, GOUT))
            if rival_counts:
                list(recounting.catch_up(project))
        return documents

    monkeypatch.setattr(recounting, "worked_documents", interrupted)
    list(recounting.catch_up(project))
    assert scratch_f(rows) == pytest.approx(14 / 16)


def test_counting_bit_by_bit_equals_counting_anew(project, first, second, monkeypatch):
    for module in (marking, recounting):
        monkeypatch.setattr(module, "BLOCK_SIZE", 3)
    chance = random.Random(4)
    batches = add_batches(project, [f"{TEXT} {n}" for n in range(8)])
    sheets = [sheet for each in give(batches, first, second, control_share=0.3) for sheet in opened(each)]
    for step in range(60):
        sheet = chance.choice(sheets)
        if chance.random() < 0.15:
            save(sheet, "skip")
        else:
            finish(
                sheet, [span.replace(label=chance.choice("12")) for span in (GOUT, ASPIRIN) if chance.random() < 0.7]
            )
        if step % 4 == 0:
            list(recounting.catch_up(project))
    gradual = everything(project)
    assert Block.objects.all().delete()[1]["metrics.Block"] == 3
    marking.mark_batches(project, batches)
    assert gradual == everything(project)
    assert gradual["differences"]


def test_a_merge_counts_again_only_the_documents_with_that_label(project, first, second, monkeypatch):
    batches = add_batches(project, [TEXT, f"{TEXT}.", Document("d", f"{TEXT}!", (Span(13, 20, "Drug"),))])
    for assignment in give(batches, first, second):
        for sheet, spans in zip(opened(assignment), [[GOUT], [ASPIRIN], [ASPIRIN.replace(label="1")]], strict=True):
            finish(sheet, spans)
    everything(project)
    schemes.merge_label(project, "2", into="1")
    read, real = [], recounting.worked_documents
    monkeypatch.setattr(recounting, "worked_documents", lambda *given: read.extend(given[1]) or real(*given))
    patched = everything(project)
    assert sorted(read) == [2, 3]
    Block.objects.update(recipe="")
    assert everything(project) == patched


def test_the_counts_follow_a_merge_that_is_undone_and_replaced_by_another(worked, project, rows):
    schemes.merge_label(project, "2", into="1")
    assert rows("label-confusion") == []
    schemes.undo_merge(project, "2")
    schemes.merge_label(project, "3", into="1")
    assert len(rows("label-confusion")) == 1


def test_imported_work_is_compared_with_the_suggestions_that_its_documents_have_now(project, lead, first, rows):
    add_batches(project, [Document("d", TEXT, (Span(0, 4, "Disease"),), annotator="first")], spans_as="annotations")
    [document] = first.worksheets.values_list("document", flat=True)
    for spans, f in (([ASPIRIN], 0), ([GOUT], 1)):
        store_suggestions({document: Annotations(tuple(spans))}, "test")
        assert rows("agreement-by-annotator")[0]["scratch_suggestions"] == f
