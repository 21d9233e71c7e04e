"""Relation labels and categories stay sound, and their work stays whole, while a lead changes the scheme."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.actions import category_groups, schemes
from annotator.errors import InputError
from annotator.history.entry import entry_of
from annotator.models import HistoryEntry, Worksheet
from annotator.queries.labels import preview_merge
from annotator.queries.misfits import Misfit, misfits
from annotator.text import Annotations, Attribute, Category, Group, Label, Relation, Span, scheme_changes
from annotator.text.renaming import Renaming
from annotator.text.scheme_checks import completed
from tests.support import add_batches, give, opened

DISEASE, DRUG, ABBREVIATION, TREATS, CAUSES, TRIAL, COHORT = "1234567"
ASPIRIN, ASA, GOUT = Span(0, 7, DRUG, concept="A"), Span(0, 7, ABBREVIATION), Span(12, 16, DISEASE, concept="G")


def relation(name, heads=(), tails=(), **more):
    return Label(name, kind="relation", heads=heads, tails=tails, **more)


def link(label, head, tail):
    return Relation(label, head.key, tail.key)


@pytest.fixture(autouse=True)
def _all_kinds(project):
    schemes.add_labels(project, [relation("Treats", ("drug",), ("DISEASE",)), relation("Causes", ("Abbreviation",))])
    category_groups.add_group(project, name="Design", categories=["Trial", "Cohort"])


@pytest.fixture
def work(project, first):
    """Stores a worksheet, and gives a way to read it as it is today."""

    def store(*annotations):
        [sheet] = opened(*give(add_batches(project, [f"Aspirin for gout {Worksheet.objects.count()}"]), first))
        Worksheet.objects.filter(id=sheet.id).update(annotations=Annotations.of(annotations))
        return lambda: project.scheme.named(Worksheet.objects.get(id=sheet.id).annotations)

    return store


def ends(project, label_id=TREATS):
    label = project.scheme.by_reference[label_id]
    return label.heads, label.tails


def test_ends_follow_a_renamed_label_and_never_pass_to_its_namesake(project):
    schemes.change_label(project, DRUG, name="Medicine")
    [by_former_name] = schemes.add_labels(project, [relation("Replaces", ("drug",))])
    schemes.change_label(project, DISEASE, name="Drug")
    assert ends(project) == (("Medicine",), ("Drug",))
    assert ends(project, by_former_name.id) == (("Medicine",), ())


def test_ends_follow_a_merge_and_its_undoing_and_never_pass_to_a_namesake(project):
    schemes.merge_label(project, DRUG, into=ABBREVIATION)
    [namesake] = schemes.add_labels(project, [Label("Drug")])
    schemes.change_label(project, TREATS, heads=("abbreviation",), definition="Saved meanwhile.")
    assert ends(project) == (("Abbreviation",), ("Disease",))
    schemes.change_label(project, namesake.id, name="Other")
    schemes.undo_merge(project, DRUG)
    assert (ends(project), ends(project, CAUSES)) == ((("Drug",), ("Disease",)), (("Abbreviation",), ()))


def test_an_end_that_a_merge_allowed_stays_if_a_link_has_come_to_need_it(project, work):
    schemes.merge_label(project, DRUG, into=ABBREVIATION)
    work(ASA, GOUT, link(TREATS, ASA, GOUT))
    schemes.undo_merge(project, DRUG)
    assert ends(project) == (("Drug", "Abbreviation"), ("Disease",))


@given(st.lists(st.tuples(st.sampled_from(["rename", "merge", "undo"]), st.integers(0, 3), st.integers(0, 3))))
def test_a_relation_always_joins_what_became_of_the_labels_that_it_was_given(steps):
    scheme = completed([*map(Label, "ABCD"), relation("R", ("A", "B"), ("C",))])
    for action, one, other in steps:
        label, target = scheme.latest(str(one + 1)), scheme.by_reference[str(other + 1)]
        names = {each.name for each in scheme.span_labels}
        if action == "undo" and label.merged_into and label.name not in names:
            scheme = completed(scheme_changes.unmerged(scheme, label))
        elif action == "merge" and not label.merged_into and label != target:
            scheme = completed(scheme_changes.merged(scheme, label, target))
        elif action == "rename" and not label.merged_into:
            free = sorted(set("ABCDEFGH") - names)[other]
            scheme = completed(scheme_changes.changed(scheme, label, label.replace(name=free), ()))
        [joining], today = scheme.of_kind["relation"], scheme.by_reference
        assert (set(joining.heads), joining.tails) == ({today["1"].name, today["2"].name}, (today["3"].name,))


def test_merged_relations_join_their_ends_and_the_undo_parts_them(project, work):
    read = work(
        ASPIRIN, ASA, GOUT, *(link(*one, GOUT) for one in [(TREATS, ASPIRIN), (CAUSES, ASPIRIN), (CAUSES, ASA)])
    )
    before, moving = read(), preview_merge(project, CAUSES, into=TREATS).work
    assert (moving.relations, moving.twins, moving.documents, moving.spans) == (2, 1, 1, 0)
    schemes.merge_label(project, CAUSES, into=TREATS)
    assert ends(project) == (("Drug", "Abbreviation"), ())
    assert [one.label for one in read().relations] == ["Treats", "Treats"]
    schemes.change_label(project, DISEASE, name="Illness")
    schemes.undo_merge(project, CAUSES)
    assert (ends(project), ends(project, CAUSES)) == ((("Drug",), ("Illness",)), (("Abbreviation",), ()))
    schemes.change_label(project, DISEASE, name="Disease")
    assert read() == before


def test_merged_categories_are_counted_and_come_back_to_their_group_as_it_is_now(project, work):
    category_groups.add_group(project, name="Verdict", one_of=True, categories=["In", "Out"])
    read = work(Category(TRIAL), Category("8"))
    work(Category(TRIAL), Category("9"))
    preview = preview_merge(project, TRIAL, into="8")
    assert (preview.work.categories, preview.work.twins, preview.misfits.work.documents) == (2, 1, 1)
    schemes.merge_label(project, TRIAL, into="8")
    assert read().categories == (Category("In"),)
    category_groups.change_group(project, COHORT, name="Study", required=True)
    assert schemes.undo_merge(project, TRIAL).group == Group("Study", required=True)
    assert read().categories == (Category("Trial"), Category("In"))


def test_a_merge_of_spans_counts_the_links_that_collapse(project, work):
    pairs = [(ASPIRIN, GOUT), (ASA, GOUT), (ASA, ASPIRIN), (GOUT, ASA)]
    work(ASPIRIN, ASA, GOUT, *(link(CAUSES, *pair) for pair in pairs))
    preview = preview_merge(project, ABBREVIATION, into=DRUG)
    assert (preview.work.collapsing, [one.heads for one in preview.changed_ends]) == (2, [("Drug",)])


@pytest.mark.parametrize(
    "unlike", [{"kind": "span"}, {"kind": "category"}, {"directed": False}, {"between": "concepts"}]
)
def test_only_like_labels_merge(project, unlike):
    [other] = schemes.add_labels(project, [relation("Other").replace(**unlike)])
    with pytest.raises(InputError, match="“Treats”"):
        schemes.merge_label(project, TREATS, into=other.id)


def test_what_a_relation_is_between_changes_only_while_nobody_has_one(project, work):
    work(ASA, GOUT, link(CAUSES, ASA, GOUT))
    schemes.change_label(project, TREATS, between="concepts")
    schemes.change_label(project, TREATS, between="spans")
    schemes.merge_label(project, CAUSES, into=TREATS)
    with pytest.raises(InputError, match="already “Treats” relations between spans"):
        schemes.change_label(project, TREATS, between="concepts")


def test_a_stricter_scheme_deletes_nothing_and_counts_what_no_longer_fits(project, work):
    schemes.change_label(project, CAUSES, between="concepts", heads=())
    concepts = Relation(CAUSES, "A", "G"), Relation(CAUSES, "G", "A")
    read = work(ASPIRIN, GOUT, link(TREATS, ASPIRIN, GOUT), *concepts, Category(TRIAL), Category(COHORT))
    work(Category(TRIAL))
    scheme, before = project.scheme, read()
    schemes.change_label(project, TREATS, tails=("Abbreviation",))
    schemes.change_label(project, CAUSES, heads=("Drug",))
    category_groups.change_group(project, TRIAL, one_of=True)
    assert misfits(project, scheme, project.scheme).work == Misfit(relations=2, documents=1)
    assert read() == before


def test_spans_get_their_keys_first_and_relations_have_their_own(project):
    new = [Label("Review", kind="category"), Label("Dose", key="1"), relation("Dose", key="3"), relation("treats")]
    added = schemes.add_missing_labels(project, new)
    assert [(one.kind, one.key) for one in added] == [("category", "7"), ("span", "6"), ("relation", "3")]
    schemes.change_label(project, CAUSES, key="1")
    assert [project.scheme.by_reference[one].key for one in (DISEASE, TREATS, CAUSES)] == ["1", "2", "1"]
    schemes.merge_label(project, CAUSES, into=TREATS)
    assert schemes.undo_merge(project, CAUSES).key == "1"
    with pytest.raises(InputError, match="key of the label “Disease”"):
        schemes.change_label(project, TRIAL, key="1")


def test_a_label_moves_among_its_kind_and_a_category_at_the_edge_moves_its_group(project):
    schemes.add_labels(project, [Label("Dose"), Label("Urgent", kind="category")])
    for label_id in ("8", CAUSES, TREATS, TREATS, COHORT, "9"):
        schemes.move_label(project, label_id, by=-1)
    names = [" ".join(label.name for label in labels) for labels in project.scheme.of_kind.values()]
    assert names == ["Disease Drug Dose Abbreviation", "Treats Causes", "Urgent Cohort Trial"]


def test_a_new_group_takes_in_categories_that_have_none_but_not_another_group_s(project):
    [loose] = schemes.add_labels(project, [Label("Urgent", kind="category")])
    with pytest.raises(InputError, match="already a category called “trial”"):
        category_groups.add_group(project, name="Triage", categories=["trial"])
    with pytest.raises(InputError, match="already a group"):
        category_groups.add_group(project, name="design", categories=["Review"])
    group = category_groups.add_group(project, name="Triage", one_of=True, categories=["urgent", "Routine"])
    assert [label.id for label in project.scheme.groups[group]] == [loose.id, "9"]


def test_settings_outlast_a_swap_of_values_a_merge_and_its_undoing(project):
    severity = Attribute("severity", ("mild", "severe"), required=True, default="mild")
    swap = [Renaming("severity", "severe", "mild"), Renaming("severity", "mild", "severe")]
    schemes.change_label(project, DISEASE, attributes=(severity,))
    assert schemes.change_label(project, DISEASE, renamed=swap).attributes[0].default == "severe"
    schemes.change_label(project, DRUG, attributes=(Attribute("severity", ("fatal",)),))
    [joined] = schemes.merge_label(project, DISEASE, into=DRUG).attributes
    assert (joined.required, joined.default) == (True, "severe")
    assert schemes.undo_merge(project, DISEASE).attributes[0].default == "severe"
    assert project.scheme.by_reference[DRUG].attributes == (Attribute("severity", ("fatal",)),)


def test_history_says_what_kind_of_label_changed_and_how(project):
    schemes.change_label(project, TREATS, heads=(), tails=(), directed=False)
    schemes.change_label(project, DISEASE, attributes=(Attribute("severity", ("mild", "severe"), required=True),))
    category_groups.change_group(project, TRIAL, name="Study", one_of=True, categories=["Review", "Trial"])
    assert [str(entry_of(row.kind, row.data)) for row in HistoryEntry.objects.order_by("id")][1:] == [
        "added the relations “Treats” and “Causes”",
        "added the group “Design” (any of) with the categories “Trial” and “Cohort”",
        "changed the direction and allowed ends of the relation “Treats”",
        "changed the attributes of the label “Disease”",
        "set the group “Design” to “one of”, added the category “Review” to it and renamed it to “Study”",
    ]
