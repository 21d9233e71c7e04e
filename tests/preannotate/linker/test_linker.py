"""Ranking a span's concepts."""

import pytest

from annotator.text import Document
from preannotate.linker.choices import Memory
from preannotate.linker.filling import filled
from preannotate.linker.linker import Linker
from preannotate.sources.entries import Entry
from preannotate.vocabularies.index import Index
from tests.preannotate.learner.cast import marked

NAMES = {
    "X:1": ("Multiple Sclerosis",),
    "X:2": ("Mitral Stenosis",),
    "X:3": ("Renal Failure", "Kidney Failure"),
    "X:4": ("Common Cold", "Cold"),
    "X:5": ("Chronic Obstructive Lung Disease", "COLD"),
    "X:6": ("SARS",),
    "X:7": ("Middle East Respiratory Syndrome", "MERS"),
}


@pytest.fixture
def linker(tmp_path):
    index = Index.of([Entry(names, concept=id) for id, names in NAMES.items()], tmp_path)
    return lambda *finished: Linker({"Ill": [index]}, Memory(finished))


def first(linker, text, id="next"):
    """The best candidate of the text's last span."""
    document = marked(text, id)
    return next(iter(linker.rank(document, document.spans[-1])), None)


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("[Ill kidney failures]", "X:3"),
        ("[Ill severe renal failure]", "X:3"),
        ("[Ill multiple sclerossis]", "X:1"),
        ("In multiple sclerosis (MS), early [Ill MS]", "X:1"),
        ("In mitral stenosis (MS), early [Ill MS]", "X:2"),
    ],
)
def test_exact_and_near_names_and_long_forms_come_first(linker, text, concept):
    assert first(linker(), text).concept == concept


def test_a_short_form_is_less_of_a_guess_where_it_is_the_preferred_name(linker):
    preferred, other = first(linker(), "[Ill SARS]"), first(linker(), "[Ill MERS]")
    assert (preferred.concept, other.concept) == ("X:6", "X:7")
    assert preferred.score == first(linker(), "[Ill mitral stenosis]").score > other.score


def test_another_label_has_none_of_this_one_s_vocabulary_or_choices(linker):
    assert first(linker(marked("[Ill renal failure]", concept="X:3")), "[Drug renal failure]") is None


@pytest.mark.parametrize("choice", ["X:5", "NIL", "X:3|X:4"])
def test_what_the_team_keeps_choosing_comes_before_the_vocabulary(linker, choice):
    finished = [marked("a [Ill common cold]", f"d{number}", concept=choice) for number in range(8)]
    assert first(linker(), "[Ill common cold]").concept == "X:4"
    assert first(linker(*finished), "[Ill common cold]").concept == choice


def test_no_work_on_a_document_reaches_its_own_candidates(linker):
    taught = linker(marked("[Ill wobbles]", "d1", concept="X:9"))
    assert first(taught, "[Ill wobbles]", "d2").concept == "X:9"
    assert first(taught, "[Ill wobbles]", "d1") is None


def test_a_forgotten_document_teaches_nothing():
    memory = Memory([marked("[Ill wobbles]", "d1", concept="X:9")])
    memory.forget("d1")
    assert first(Linker({}, memory), "[Ill wobbles]") is None


def test_the_person_s_own_choice_for_the_same_words_decides(linker):
    one, other = marked(text := "[Ill cold] and [Ill Cold]").spans
    document = Document("d", marked(text).text, (one.replace(concept="X:5"), other))
    [best, *_] = linker().rank(document, other)
    assert (best.concept, best.is_sure) == ("X:5", True)


def test_a_name_of_two_concepts_is_doubted(linker):
    document = marked("[Ill renal failure] and [Ill cold]")
    assert [(bool(span.concept), span.doubt) for span in filled(linker(), document)] == [(True, False), (True, True)]
