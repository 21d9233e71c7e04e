import pytest

from annotator.actions import schemes
from annotator.actions.importing import undoing as import_undoing
from annotator.models import Gold, Job, StoredDocument
from annotator.text import Span
from annotator.text.edits import Edit
from curation.adjudication.adjudicating import start_adjudication
from curation.corrections import correcting, reading, undoing
from curation.corrections.correcting import Refused, correct
from metrics.verifying import verify
from tests.curation.cast import TREATS, add_other_kinds, built, exported, gold_of, judging, labelled, link
from tests.curation.corrections.cast import ASPIRIN, GOUT, PAIN, SEVERE_GOUT, TEXT, imported, stored, words
from tests.support import finish, give, opened, run_jobs, save


def test_a_correction_reaches_the_export_and_is_undone_and_brought_back_whole(project, lead, api_as):
    ids, before = imported(project, ASPIRIN, GOUT, count=2), stored()
    made = correct(project, lead, {pk: [Edit(GOUT, SEVERE_GOUT), Edit(None, PAIN)] for pk in ids})
    after = stored()
    assert (made.documents, made.edits) == (2, 4)
    assert exported(api_as(lead))[0] == {TEXT: ["Aspirin", "severe gout", "pain"]}
    undo = undoing.undo(made, lead)
    assert stored() == before and undoing.undo(made, lead) == undo
    redo = undoing.undo(undo, lead)
    assert stored() == after and words(project)
    undoing.undo(redo, lead)
    assert stored() == before


def test_one_document_that_cannot_take_its_edits_stops_all(project, lead):
    (one, other), before = imported(project, GOUT, count=2), stored()
    edits = {one: [Edit(None, PAIN)], other: [Edit(None, SEVERE_GOUT)]}
    with pytest.raises(Refused, match=r"Document d1: .* may not overlap") as refused:
        correct(project, lead, edits)
    assert stored() == before and refused.value.document == other


def test_a_correction_that_is_sent_twice_applies_once(project, lead):
    [pk] = imported(project, GOUT)
    assert len({correct(project, lead, {pk: [Edit(None, PAIN)]}, token="a").id for _ in range(2)}) == 1


def test_relations_follow_their_span_and_come_back_with_it(project, lead):
    add_other_kinds(project)
    [pk] = imported(project, ASPIRIN, GOUT)
    correct(project, lead, {pk: [Edit(None, link(TREATS, ASPIRIN, GOUT))]})
    before = stored()
    removal = correct(project, lead, {pk: [Edit(GOUT, None)]})
    assert removal.edits == 1 and not Gold.objects.get().annotations.relations
    undoing.undo(removal, lead)
    assert stored() == before


@pytest.mark.parametrize(
    ("first_edit", "later_edit", "left"),
    [
        (Edit(None, PAIN), Edit(PAIN, PAIN.replace(label="2")), ["Aspirin", "gout", "pain"]),
        (Edit(GOUT, None), Edit(None, SEVERE_GOUT), ["Aspirin", "severe gout"]),
        (Edit(None, PAIN), Edit(None, link(TREATS, ASPIRIN, PAIN)), ["Aspirin", "gout"]),
    ],
)
def test_an_undo_names_the_later_changes_in_its_way_and_can_keep_them(project, lead, first_edit, later_edit, left):
    add_other_kinds(project)
    [pk] = imported(project, ASPIRIN, GOUT)
    made, later = (correct(project, lead, {pk: [edit]}) for edit in (first_edit, later_edit))
    with pytest.raises(undoing.Blocked) as blocked:
        undoing.undo(made, lead)
    assert blocked.value.obstacles == [(pk, later.id)]
    undoing.undo(made, lead, keep_later=True)
    assert words(project) == left


def test_a_later_change_elsewhere_is_not_in_the_way(project, lead):
    [pk] = imported(project, ASPIRIN, GOUT)
    made = correct(project, lead, {pk: [Edit(GOUT, SEVERE_GOUT)]})
    correct(project, lead, {pk: [Edit(None, PAIN)]})
    undoing.undo(made, lead)
    assert words(project) == ["Aspirin", "gout", "pain"]


def test_finished_work_without_gold_starts_it_and_the_gold_follows_the_work(project, lead, first):
    sheet = labelled(project, [TEXT], {first: [[GOUT]]}).worksheets.get()
    assert reading.gold_now(project, [sheet.document_id])[sheet.document_id].bare().spans == (GOUT,)
    made = correct(project, lead, {sheet.document_id: [Edit(GOUT, SEVERE_GOUT)]})
    save(sheet, "edit", Edit(None, ASPIRIN))
    assert run_jobs() == [] and Gold.objects.settled().count() == 1
    assert words(project) == ["Aspirin", "severe gout"] and sheet.annotations.spans == (ASPIRIN, GOUT)
    save(sheet, "unfinish")
    assert run_jobs() == [] and not Gold.objects.settled() and words(project) == ["Aspirin", "severe gout"]
    save(sheet, "submit")
    undoing.undo(made, lead)
    assert not Gold.objects.exists()


def test_no_rule_or_adjudicator_overwrites_a_correction(project, lead, first, second, third):
    pk = labelled(project, [TEXT], {first: [[GOUT, PAIN]], second: [[GOUT, ASPIRIN]]}).documents.get().id
    made = correct(project, lead, {pk: [Edit(GOUT, SEVERE_GOUT)]})
    built(project, drop_undecided=True)
    assert gold_of(project)[TEXT] == ("rule", ["severe gout"])
    start_adjudication(project, adjudicators=[third])
    finish(opened(judging(third))[0])
    assert words(project) == ["Aspirin", "severe gout", "pain"]
    undoing.undo(made, lead)
    assert gold_of(project)[TEXT] == ("adjudicated", ["Aspirin", "gout", "pain"])


def test_no_import_or_its_undo_overwrites_a_correction(project, lead):
    [pk] = imported(project, GOUT)
    correct(project, lead, {pk: [Edit(GOUT, SEVERE_GOUT)]})
    imported(project, ASPIRIN, GOUT)
    assert words(project) == ["Aspirin", "severe gout"]
    for upload in project.uploads.order_by("-id"):
        import_undoing.undo_import(upload)
        assert run_jobs() == [] and words(project) == ["severe gout"]


def test_an_undo_after_a_merge_brings_a_span_back_under_todays_label(project, lead):
    [pk] = imported(project, GOUT)
    short = Span(0, 7, "3")
    correct(project, lead, {pk: [Edit(None, short)]})
    removal = correct(project, lead, {pk: [Edit(short, None)]})
    schemes.merge_label(project, "3", into="2")
    undoing.undo(removal, lead)
    assert reading.gold_now(project, [pk])[pk].bare().spans == (ASPIRIN, GOUT)


def test_nobody_corrects_what_they_have_yet_to_label(project, lead):
    [pk] = imported(project, GOUT)
    give([StoredDocument.objects.get().batch], lead)
    with pytest.raises(Refused, match="yours to label"):
        correct(project, lead, {pk: [Edit(None, PAIN)]})


def test_a_large_correction_and_its_undo_are_jobs(project, lead, monkeypatch):
    monkeypatch.setattr(correcting, "AT_ONCE", 1)
    monkeypatch.setattr(undoing, "AT_ONCE", 1)
    ids, before = imported(project, GOUT, count=3), stored()
    job = correcting.submit(project, lead, {pk: [Edit(None, PAIN)] for pk in ids}, kind="search")
    assert stored() == before and run_jobs() == [] and words(project) == ["gout", "pain"]
    made = project.corrections.get(id=Job.objects.get(id=job.id).result["correction"])
    assert isinstance(undoing.submit(made, lead), Job) and run_jobs() == [] and stored() == before


def test_gold_that_changes_while_a_correction_is_worked_out_loses_nothing(project, lead, admin):
    [pk] = imported(project, GOUT)

    def meanwhile(done, total):
        correct(project, admin, {pk: [Edit(None, ASPIRIN)]})

    correct(project, lead, {pk: [Edit(None, PAIN)]}, progress=meanwhile)
    assert words(project) == ["Aspirin", "gout", "pain"]


def test_verify_finds_gold_that_was_changed_behind_its_log(project, lead):
    [pk] = imported(project, GOUT)
    correct(project, lead, {pk: [Edit(None, PAIN)]})
    Gold.objects.update(annotations=(GOUT,))
    assert verify(lambda done, total: None)[1] == ["trial, Batch 1, document 1: the gold differs from its log"]
