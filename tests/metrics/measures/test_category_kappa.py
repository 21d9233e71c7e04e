import pytest

from annotator.text import Annotations, Category
from metrics.measures import category_kappa
from metrics.measures.category_kappa import Question
from metrics.measures.counting import Work, WorkedDocument, count


def kappa(labels, documents):
    """Each document has every person's answer: a category, or "" for none."""
    worked = (
        WorkedDocument(n, "", [Work(p, Annotations.of(map(Category, own))) for p, own in enumerate(answers, 1)])
        for n, answers in enumerate(documents)
    )
    pairs = count(worked, "categories")["pairs"]
    return category_kappa.of(category_kappa.answers_to(Question("", tuple(labels)), pairs))


def test_two_people_get_cohens_and_documents_with_no_category_count():
    """Observed agreement is 0.7, and chance gives 0.5 × 0.6 + 0.5 × 0.4. Scott's pi would be 0.394."""
    found = kappa("Y", [("Y", "Y")] * 20 + [("Y", "")] * 5 + [("", "Y")] * 10 + [("", "")] * 15)
    assert (found.method, found.documents, found.kappa.value) == ("Cohen's", 50, pytest.approx(0.4))
    assert found.kappa.low < 0.2 < 0.6 < found.kappa.high


def test_more_people_get_fleisss():
    """The usual worked example: 14 raters put 10 subjects into 5 categories, and kappa is 0.210."""
    table = [
        *([0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1]),
        *([7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7]),
    ]
    found = kappa("ABCDE", ["".join(label * n for label, n in zip("ABCDE", row, strict=True)) for row in table])
    assert (found.method, round(found.agreed, 3), round(found.kappa.value, 3)) == ("Fleiss's", 0.378, 0.210)


def test_a_document_weighs_the_same_however_many_people_it_had():
    assert kappa("AB", ["AAAAAA", "AB"]).agreed == pytest.approx(0.5)


def test_with_nothing_to_tell_apart_it_is_undefined():
    assert kappa("A", ["AAA"] * 7).kappa.note == "everyone chose one and the same value"
    assert kappa("A", []).kappa.note == "no shared documents"


def test_full_agreement_on_a_few_documents_is_not_certainty():
    found = kappa("AB", ["AAA", "BBB", "AAAAAAA"] * 4).kappa
    assert (found.value, found.high) == (1, 1)
    assert found.low < 0.6
