"""The seven promises of docs/architecture.md, each on random spans, relations and categories at once."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import jobs
from annotator.actions import people, projects, schemes
from annotator.actions.importing import ImportOptions, import_documents
from annotator.actions.suggestions import store_suggestions
from annotator.models import Job, JobState
from annotator.text import Annotations, Category, Document, Group, Label, Relation, Span
from annotator.text.edits import Edit
from curation.gold import by_rule
from metrics import log
from preannotate.learning.actions import set_mode
from tests.curation.cast import finish_with
from tests.sizes import examples
from tests.support import add_batches, exported, give, opened, run_jobs, save

TEXT = "🙂 gout. Flu and pox. Yaws"
WORDS = [(2, 6), (8, 11), (16, 19), (21, 25)]
LABELS = [
    *(Label(name) for name in ("Disease", "Drug", "Sign")),
    Label("Causes", kind="relation"),
    Label("With", kind="relation", directed=False),
    Label("Induces", kind="relation", between="concepts"),
    *(Label(name, kind="category", group=Group("Relevant", one_of=True)) for name in ("Yes", "No")),
    Label("Review", kind="category"),
]
few = examples(12)
numbers = st.integers(0, 99)


@st.composite
def work(draw):
    """What a person might make of the text. Labels are ids."""
    places = draw(st.lists(st.sampled_from(WORDS), min_size=2, unique=True))
    concepts = iter("ABCD")
    spans = [Span(*place, draw(st.sampled_from("112")), concept=next(concepts)) for place in sorted(places)]
    links = []
    for label in draw(st.lists(st.sampled_from("4456"), min_size=1, max_size=4)):
        head, tail = draw(st.permutations(spans))[:2]
        link = Relation(label, head.concept, tail.concept) if label == "6" else Relation(label, head.key, tail.key)
        links.append(link.in_reading_order() if label == "5" else link)
    categories = draw(st.sampled_from(["7", "8", "79", ""]))
    return Annotations.of([*spans, *links, *map(Category, categories)])


@pytest.fixture
def new_project(db, first, second):
    def create():
        project = projects.create_project(None, name="Promises", labels=LABELS)
        set_mode(project, mode="off")
        people.add_member(project, first)
        people.add_member(project, second)
        return project

    return create


def suggested(project, annotations):
    [batch] = add_batches(project, [TEXT])
    store_suggestions({batch.documents.get().id: annotations}, "test")
    return batch


def content(annotations):
    return {one.key for one in annotations.all}


@few
@given(work(), st.booleans())
def test_1_a_text_and_all_that_is_said_of_it_come_out_as_they_went_in(new_project, annotations, split):
    project = new_project()
    document = Document("1", TEXT, annotator="someone").annotated(project.scheme.named(annotations))
    import_documents(project, [document], ImportOptions(spans_as="annotations", split=split and "sentences"), "test")
    [out] = exported(project, whole_texts=True)
    assert (out.text, content(out.annotations)) == (TEXT, content(document.annotations))


def any_edit(seen, other, one, another):
    """An edit of something that the page has, or the addition of something else. It may well not fit."""
    target = seen.all[one % len(seen.all)] if seen else None
    if target is None or another % 4 == 0:
        return Edit(None, other.all[one % len(other.all)])
    if another % 4 == 1:
        return Edit(target, None)
    if isinstance(target, Span):
        return Edit(target, target.replace(end=target.start + 2) if another % 2 else target.replace(label="3"))
    return Edit(target, target.reversed() if isinstance(target, Relation) else Category("789"[one % 3]))


@examples(25)
@given(work(), work(), st.lists(st.tuples(numbers, numbers), min_size=8, max_size=16), st.permutations(range(8)))
def test_2_what_was_shown_and_the_log_make_the_worksheet_while_the_scheme_changes(
    new_project, first, shown, other, steps, moments
):
    batch = suggested(project := new_project(), shown)
    [sheet] = opened(*give([batch], first))
    changes = [
        lambda: schemes.merge_label(project, "2", into="1"),
        lambda: schemes.change_label(project, "4", directed=False),
        lambda: schemes.merge_label(project, "9", into="7"),
    ]
    for number, step in enumerate(steps):
        if number in moments[:3]:
            changes[moments.index(number)]()
        save(sheet, "edit", any_edit(project.scheme.resolved(sheet.annotations), other, *step))
        spans = {span.key for span in sheet.annotations.spans}
        assert all(isinstance(end, str) or end in spans for one in sheet.annotations.relations for end in one.ends)
    assert list(log.differences(batch)) == []


@few
@given(work(), work(), st.lists(st.tuples(numbers, numbers), min_size=4, max_size=8))
def test_3_a_gesture_applies_whole_and_once_and_never_from_a_stale_revision(new_project, first, shown, other, steps):
    [sheet] = opened(*give([suggested(new_project(), shown)], first))
    scheme = sheet.batch.project.scheme
    for number, step in enumerate(steps):
        before, revision = sheet.annotations, sheet.revision
        edit = any_edit(before, other, *step)
        assert save(sheet, "edit", edit, revision=revision + 1).status == "stale"
        assert save(sheet, "edit", edit, Edit(Span(0, 1, "1"), None)).status in ("stale", "refused")
        assert sheet.annotations == before
        if save(sheet, "edit", edit, id=f"c{number}").status == "applied":
            after = sheet.annotations
            assert edit.after is None or scheme.with_todays_ids(edit.after).key in content(scheme.resolved(after))
            assert save(sheet, "edit", edit, id=f"c{number}", revision=revision).status == "duplicate"
            assert (sheet.annotations, sheet.revision) == (after, revision + 1)


@few
@given(work(), work(), st.sampled_from(["assisted", "scratch"]))
def test_4_suggestions_freeze_once_anyone_has_the_document(new_project, first, second, shown, later, condition):
    batch = suggested(new_project(), shown)
    [sheet] = opened(*give([batch], first, condition=condition))
    assert store_suggestions({sheet.document_id: later}, "later") == 0
    assert opened(*give([batch], second))[0].shown == shown


@few
@given(work(), work())
def test_5_a_scratch_worksheet_gets_nothing_of_the_suggestions_or_of_a_teammate(
    new_project, first, second, api_as, shown, theirs
):
    batch = suggested(project := new_project(), shown)
    finish_with(opened(*give([batch], first))[0], theirs.all)
    assert run_jobs() == []
    [mine] = give([batch], second, condition="scratch")
    address = f"/api/v1/projects/{project.slug}/assignments/{mine.id}/sync/"
    reply = api_as(second).post(address, {"want": list(batch.worksheets.values_list("id", flat=True))})
    assert len(reply.json()["worksheets"]) == 1
    assert b'"label":' not in reply.content


@examples(5)
@given(work(), work(), work(), st.randoms())
def test_6_jobs_may_run_again_in_any_order(new_project, first, second, given_, mine, theirs, chance):
    project = new_project()
    [batch] = add_batches(project, [Document("1", TEXT).annotated(project.scheme.named(given_))])

    def run_again():
        for job in chance.sample(done := list(project.jobs.exclude(kind="import")), len(done)):
            Job.objects.filter(id=job.id).update(state=JobState.QUEUED, due_at=job.created_at)
            assert jobs.run_job(job.id)
        assert run_jobs() == []

    run_again()
    for person, own in ((first, mine), (second, theirs)):
        [sheet] = opened(*give([batch], person))
        assert content(sheet.shown) == content(given_)
        finish_with(sheet, own.all)
    by_rule.start_build(project, preview=False)
    assert run_jobs() == []
    gold = batch.documents.get().gold
    run_again()
    again = batch.documents.get().gold
    assert (again.origin, again.annotations) == (gold.origin, gold.annotations)


@few
@given(work(), work())
def test_7_only_finished_work_counts_and_a_figure_without_any_is_undefined(
    new_project, first, second, api_as, admin, mine, theirs
):
    [batch] = add_batches(project := new_project(), [TEXT])
    sheets = [opened(*give([batch], person))[0] for person in (first, second)]
    finish_with(sheets[0], mine.all)
    save(sheets[1], "edit", *(Edit(None, one) for one in theirs.all))

    def agreement(layer):
        address = f"/api/v1/projects/{project.slug}/figures/agreement-by-pair/"
        rows = api_as(admin).get(address, {"layer": layer}).json()["results"]
        return rows[0]["values"]["f"]["value"] if rows else None

    assert [agreement(layer) for layer in ("spans", "relations", "categories")] == [None] * 3
    save(sheets[1], "submit")
    for layer in ("spans", "relations", "categories"):
        one, other = ({each.key for each in getattr(own, layer)} for own in (mine, theirs))
        expected = pytest.approx(2 * len(one & other) / (len(one) + len(other))) if one or other else None
        assert agreement(layer) == expected
