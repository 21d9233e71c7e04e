from annotator.text import Annotations, Category, Document, Relation, Span
from annotator.text.divergence import Divergence
from annotator.text.pairing import pair_for_agreement
from annotator.text.sentences import join_sentences

DRUG, DOSE, DISEASE = Span(0, 7, "Drug"), Span(8, 14, "Dose"), Span(25, 33, "Disease")
HAS_DOSE, CAUSES = Relation("Has dose", DRUG.key, DOSE.key), Relation("Causes", DRUG.key, DISEASE.key)
STATED = Relation("Causes", "MESH:D001241", "MESH:D006470")
ALL = Annotations((DRUG, DOSE, DISEASE), (STATED, HAS_DOSE, CAUSES), (Category("Relevant"),))


def test_annotations_in_any_order_make_the_same_value():
    assert Annotations.of([*reversed(ALL.all), DRUG]) == ALL


def test_joined_parts_keep_the_earlier_of_two_alike():
    proposed = ALL.map(lambda one: one.replace(source="rule"))
    assert {one.source for one in proposed.all} == {"rule"}
    assert Annotations.joined([Annotations((DOSE,)), proposed]).spans == (proposed.spans[0], DOSE, proposed.spans[2])
    assert Annotations.joined([proposed]).bare() == ALL


def test_relations_follow_their_spans_or_go_with_them():
    changed = ALL.map_spans(lambda span: None if span == DOSE else span.shifted(1))
    assert changed.relations == (STATED, Relation("Causes", DRUG.shifted(1).key, DISEASE.shifted(1).key))
    assert changed.categories == ALL.categories


def test_a_sentence_s_relations_come_back_to_the_whole_text():
    sentence = Document("d-s2", "Aspirin 100 mg caused no bleeding.", source="d", offset=6).annotated(ALL)
    whole = join_sentences(Document("d", f"Note. {sentence.text}"), [sentence])
    quotes = ["MESH:D001241 → MESH:D006470", "Aspirin → 100 mg", "Aspirin → bleeding"]
    assert ([one.quote(whole.text) for one in whole.relations], whole.categories) == (quotes, ALL.categories)


def test_relations_and_categories_are_paired_by_their_keys():
    reversed_dose, treats = Relation("Has dose", DOSE.key, DRUG.key), CAUSES.replace(label="Treats")
    kept = [STATED, reversed_dose, treats]
    assert Divergence.between(ALL.relations, kept) == Divergence(unchanged=1, category=1, additions=1, removals=1)
    assert pair_for_agreement(ALL.relations, kept).only_second == [treats, reversed_dose]
    assert Divergence.between(ALL.categories, [Category("Irrelevant")]).actions == 2
