from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.actions.reassigning import reassign
from annotator.actions.rounds import reopen
from annotator.errors import InputError
from annotator.models import Worksheet
from annotator.queries.exports import Export, ExportOptions
from annotator.text import Annotations, Category, Document, Group, Label, Relation, Scheme, Span
from annotator.text.edits import Edit
from annotator.text.label_mapping import forbidden_relations, overfull_groups
from annotator.text.scheme_checks import completed
from annotator.text.study import control_positions, degraded
from tests.support import add_batches, finish, give, opened, save


@pytest.fixture
def team(project, person):
    return [person(name, project) for name in ("a", "b", "c")]


def texts(count):
    return [f"query number {number}" for number in range(count)]


def held(**filters):
    return Counter(
        Worksheet.objects.filter(**filters).exclude(state="withdrawn").values_list("user__username", flat=True)
    )


def people_a_document():
    return set(Counter(Worksheet.objects.values_list("document", flat=True)).values())


def exported(project):
    return [(document.annotator, document.spans) for document in Export(project, ExportOptions()).documents()]


@pytest.mark.parametrize(("per_document", "each"), [(1, 8), (2, 16), (None, 24)])
def test_batches_go_to_one_to_k_or_to_all_evenly(project, team, per_document, each):
    give(add_batches(project, texts(24), batch_size=4), *team, per_document=per_document)
    assert held() == dict.fromkeys("abc", each)
    assert people_a_document() == {per_document or 3}


def test_a_batch_that_is_shared_out_never_gives_two_people_one_document(project, team):
    give(add_batches(project, texts(10)), *team, per_document=1, split_batches=True)
    assert sorted(held().values()) == [3, 3, 4]
    assert people_a_document() == {1}


def test_assigning_again_only_tops_up(project, team):
    batches = add_batches(project, texts(4))
    give(batches, *team, per_document=1)
    assert give(batches, *team, per_document=1) == []
    give(batches, *team, per_document=2)
    assert people_a_document() == {2}


def test_asking_for_more_people_than_were_chosen_is_refused(project, team):
    with pytest.raises(InputError, match="needs 4 people, but you chose 3"):
        give(add_batches(project, texts(1)), *team, per_document=4)


def test_the_control_share_is_partly_common_and_partly_each_person_s_own(project, team):
    give(add_batches(project, texts(200)), *team, control_share=0.1)
    assert held(condition="scratch") == dict.fromkeys("abc", 20)
    scratch = Counter(Worksheet.objects.filter(condition="scratch").values_list("document", flat=True))
    assert Counter(scratch.values()) == {3: 10, 1: 30}


@given(st.integers(1, 300), st.floats(0, 0.5), st.integers(0, 20))
def test_control_positions_are_in_the_batch_and_near_the_share(size, share, person):
    positions = control_positions(size, share, "seed", person)
    assert positions <= set(range(1, size + 1))
    assert abs(len(positions) - size * share) <= 1


def test_a_study_alternates_in_a_counterbalanced_order(project, first, second):
    give(add_batches(project, texts(8), batch_size=1), first, second, per_document=1, condition="alternate")
    orders = [[a.condition for a in user.assignments.order_by("id")] for user in (first, second)]
    assert orders == [["assisted", "scratch"] * 2, ["scratch", "assisted"] * 2]


def test_a_study_is_balanced_even_after_everyone_has_had_the_same_condition(project, first, second):
    common, *study = add_batches(project, texts(3), batch_size=1)
    give([common], first, second)
    for batch in study:
        assert {a.condition for a in give([batch], first, second, condition="alternate")} == {"assisted", "scratch"}
    assert len({a.condition for a in first.assignments.filter(batch__in=study)}) == 2


def test_suggestions_of_known_quality_come_from_the_gold_and_stay_out_of_the_corpus(project, first):
    batches = add_batches(project, [Document("1", "has gout", (Span(4, 8, "Disease"),))], spans_as="gold")
    [sheet] = opened(*give(batches, first, purpose="quality", quality=1))
    assert sheet.shown.spans == (Span(4, 8, "1"),)
    finish(sheet)
    assert exported(project) == []
    assert give(batches, first) == [], "someone who has seen the gold cannot label the document"


def test_degrading_leaves_about_the_stated_share_intact():
    text = "word " * 2000
    gold = [Span(start, start + 4, "A") for start in range(0, len(text), 10)]
    kept = {
        span.key for span in degraded(text, Annotations.of(gold), Scheme((Label("A"), Label("B"))), 0.7, "seed").spans
    }
    assert 0.65 < len(kept & {span.key for span in gold}) / len(gold) < 0.75


def test_links_and_categories_are_spoiled_at_the_stated_chance_and_only_in_ways_that_the_scheme_allows():
    links = [Label(name, kind="relation", heads=("A",), tails=("B",)) for name in ("R", "S")]
    answers = [Label(name, kind="category", group=Group("Relevant", one_of=True)) for name in ("yes", "no")]
    scheme = completed([Label("A"), Label("B"), *links, *answers])
    a, b, other = Span(0, 3, "1"), Span(8, 11, "2"), Span(16, 19, "2")
    link, category = Relation("3", a.key, b.key), Category("5")
    gold, seen = Annotations((a, b, other), (link,), (category,)), Counter()
    for seed in range(1000):
        shown = degraded("one two ten six men", gold, scheme, 0.7, str(seed))
        assert {end for one in shown.relations for end in one.ends} <= {span.key for span in shown.spans}
        assert not list(forbidden_relations(scheme, shown))
        assert not overfull_groups(scheme, shown)
        seen.update(shown.categories)
        if a in shown.spans and b in shown.spans:
            seen.update(["both ends", *shown.relations])
    assert 0.65 < seen[link] / seen["both ends"] < 0.75
    assert 650 < seen[category] < 750
    assert all(seen[fault] for fault in (link.replace(label="4"), link.replace(tail=other.key), Category("6")))


def test_a_project_with_only_categories_has_studies_and_rounds(project, first, second):
    project.scheme = Scheme()
    project.save()
    batches = add_batches(project, [Document("1", "has gout", categories=(Category("Relevant"),))], spans_as="gold")
    [studied] = opened(*give(batches, second, purpose="quality", quality=1))
    assert studied.shown == Annotations(categories=(Category("1"),))
    [sheet] = opened(*give(batches, first))
    save(sheet, "edit", Edit(None, Category("1")))
    finish(sheet)
    [again] = opened(*reopen(project, batches[0], note=""))
    assert again.shown == studied.shown


def test_relations_alone_are_nothing_to_label_with(project, first):
    project.scheme = completed([Label("Causes", kind="relation")])
    project.save()
    with pytest.raises(InputError, match="no spans to join"):
        give(add_batches(project, texts(1)), first)


def test_training_needs_gold(project, first):
    with pytest.raises(InputError, match="no gold standard yet"):
        give(add_batches(project, texts(1)), first, purpose="training")


def test_reassigning_while_the_annotator_is_offline_keeps_both_people_s_work(project, first, second):
    [assignment] = give(add_batches(project, texts(2)), first)
    done, pending = opened(assignment)
    finish(done)
    assert reassign(project, assignment, to=[second]) == 1
    finish(*opened(second.assignments.get()), [Span(0, 5, "1")])
    assert save(pending, "edit", Edit(None, Span(6, 12, "2"))).status == "applied"
    finish(pending)
    assert exported(project) == [("first", ()), ("first", (Span(6, 12, "Drug"),)), ("second", (Span(0, 5, "Disease"),))]


def test_work_that_comes_back_to_someone_is_as_they_left_it(project, first, second):
    [assignment] = give(add_batches(project, texts(1)), first)
    save(*opened(assignment), "edit", Edit(None, Span(0, 5, "1")))
    reassign(project, assignment, to=[second])
    reassign(project, second.assignments.get(), to=[first])
    assert [(sheet.state, sheet.annotations.spans) for sheet in opened(assignment)] == [("open", (Span(0, 5, "1"),))]
    assert not second.assignments.exists()


def test_a_document_does_not_move_to_someone_who_has_it(project, first, second):
    mine, _ = give(add_batches(project, texts(2)), first, second)
    assert reassign(project, mine, to=[second]) == 0
    assert held() == {"first": 2, "second": 2}


def test_a_new_round_starts_from_the_last_and_takes_over_once_finished(project, first):
    [batch] = add_batches(project, texts(1))
    [earlier] = opened(*give([batch], first))
    finish(earlier, [Span(0, 5, "1")])
    [later] = opened(*reopen(project, batch, note="Look at drugs"))
    assert later.shown == earlier.annotations
    assert exported(project) == [("first", (Span(0, 5, "Disease"),))]
    with pytest.raises(InputError, match="still going on"):
        reopen(project, batch, note="")
    finish(later, [Span(0, 5, "2")])
    assert exported(project) == [("first", (Span(0, 5, "Drug"),))]
    assert Worksheet.objects.get(id=earlier.id).annotations.spans == (Span(0, 5, "1"),)
