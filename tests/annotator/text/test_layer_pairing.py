import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Annotations, Category, Label, Relation, Scheme, Span
from annotator.text.derived_edits import with_derived
from annotator.text.divergence import Divergence
from annotator.text.edits import Edit, apply_edits
from annotator.text.label import Group
from annotator.text.layer_pairing import pair_on_shared_ends, pair_versions
from annotator.text.layers import TRAITS, items

DRUG, DOSE, OTHER = Span(0, 7, "Drug"), Span(8, 14, "Dose"), Span(20, 25, "Drug")
SCHEME = Scheme(
    (
        *map(Label, ("Drug", "Dose", "Brand", "Food")),
        Label("Has", kind="relation", heads=("Drug", "Brand")),
        Label("With", kind="relation", directed=False),
        *(Label(name, kind="category", group=Group("Phase", one_of=True)) for name in ("I", "II")),
        Label("Relevant", kind="category"),
    )
)


def linked(head, tail, *more, label="Has"):
    return Annotations.of([head, tail, *more, Relation(label, head.key, tail.key)])


def sizes(pairing):
    return tuple(map(len, (pairing.identical, pairing.boundary, pairing.only_first, pairing.only_second)))


@pytest.mark.parametrize(
    "change", [{"end": 5}, {"label": "Brand"}, {"end": 5, "label": "Brand"}, {"label": "Food"}, None], ids=str
)
def test_what_an_edit_of_a_span_does_to_its_link_is_no_action(change):
    shown = linked(DRUG, DOSE)
    final = apply_edits(shown, with_derived(SCHEME, shown.relations, [Edit(DRUG, change and DRUG.replace(**change))]))
    assert Divergence.in_layer("relations", shown, final, SCHEME) == Divergence(unchanged=len(final.relations))


@pytest.mark.parametrize(
    ("final", "actions"),
    [
        (Annotations.of([DRUG.replace(label="Brand"), DOSE]), 1),
        (linked(DOSE, DRUG), 2),
        (linked(DRUG, DOSE, label="With"), 2),
        (linked(OTHER, DOSE, DRUG), 2),
    ],
)
def test_each_link_to_add_or_remove_is_an_action(final, actions):
    assert Divergence.in_layer("relations", linked(DRUG, DOSE), final, SCHEME).actions == actions


def test_a_value_takes_one_action_to_set_change_or_clear_and_none_to_follow_its_span():
    shown = [DRUG.replace(attributes={"a": "1", "b": "1", "c": "1"}, concept="X|Y"), OTHER.replace(concept="Z")]
    final = [DRUG.replace(end=5, attributes={"a": "1", "b": "2", "d": "1"}, concept="Y|X"), DOSE.replace(concept="NIL")]
    attributes, concepts = (
        Divergence.in_layer(layer, Annotations.of(shown), Annotations.of(final)) for layer in ("attributes", "concepts")
    )
    assert (attributes.changed, attributes.actions, attributes.final) == (1, 3, 3)
    assert (concepts.actions, concepts.actions_saved) == (1, 0.5)


def test_values_are_compared_only_where_the_spans_agree():
    ours = Annotations.of([DRUG.replace(concept="X"), DOSE.replace(concept="X"), OTHER.replace(concept="X")])
    theirs = Annotations.of([DRUG.replace(concept="X"), DOSE.replace(concept="Y")])
    assert sizes(pair_versions("concepts", ours, theirs)) == (1, 0, 1, 1)


def test_only_a_link_without_a_direction_matches_its_reverse():
    for label, expected in (("With", (1, 0, 0, 0)), ("Has", (0, 0, 1, 1))):
        there, back = linked(DRUG, OTHER, label=label), linked(OTHER, DRUG, label=label)
        assert sizes(pair_versions("relations", there, back, SCHEME)) == expected


def test_a_span_that_one_person_lacks_is_not_held_against_their_links():
    ours = Annotations.joined([linked(DRUG, DOSE), linked(OTHER, DOSE)])
    theirs = linked(DRUG.replace(end=5), DOSE)
    assert sizes(pair_versions("relations", ours, theirs)) == (0, 1, 1, 0)
    assert sizes(pair_on_shared_ends(ours, theirs, SCHEME, exact=False)) == (0, 1, 0, 0)
    assert sizes(pair_on_shared_ends(ours, theirs, SCHEME, exact=True)) == (0, 0, 0, 0)


def test_nor_is_a_concept_that_one_person_never_mentions():
    spans = [DRUG.replace(concept="A"), DOSE.replace(concept="B")]
    ours = Annotations.of([*spans, OTHER.replace(concept="C"), Relation("Has", "A", "B"), Relation("Has", "C", "B")])
    assert sizes(pair_on_shared_ends(ours, Annotations.of(spans), SCHEME, exact=False)) == (0, 0, 1, 0)


def test_categories_are_confused_only_within_a_one_of_group():
    one, rival, unrelated = (Annotations.of([Category(name)]) for name in ("I", "II", "Relevant"))
    assert len(pair_versions("categories", one, rival, SCHEME, across_labels=True).relabelled) == 1
    assert pair_versions("categories", one, unrelated, SCHEME, across_labels=True).relabelled == []


@st.composite
def versions(draw):
    def span(start, length, label, value):
        return Span(start, start + length, label, attributes={"a": value} if value else {}, concept=value)

    labels, values = st.sampled_from(["Drug", "Dose"]), st.sampled_from(["", "x", "y"])
    spans = draw(
        st.lists(st.builds(span, st.integers(0, 6), st.integers(1, 4), labels, values), min_size=1, max_size=6)
    )
    ends = st.sampled_from([one.key for one in spans])
    relations = draw(st.lists(st.builds(Relation, st.sampled_from(["Has", "With"]), ends, ends), max_size=5))
    categories = map(Category, draw(st.sets(st.sampled_from(["I", "II", "Relevant"]))))
    return SCHEME.resolved(Annotations.of([*spans, *relations, *categories]))


@pytest.mark.parametrize("layer", TRAITS)
@given(versions(), versions())
def test_the_order_of_people_changes_nothing_and_every_final_item_is_counted(layer, one, other):
    exact, partial, ours, theirs = sizes(pair_versions(layer, one, other, SCHEME))
    assert sizes(pair_versions(layer, other, one, SCHEME)) == (exact, partial, theirs, ours)
    assert Divergence.in_layer(layer, one, other, SCHEME).final == len(items(other, layer))
    assert Divergence.in_layer(layer, one, one, SCHEME).actions == 0
