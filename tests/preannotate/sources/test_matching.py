import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Document
from preannotate.pipeline import Pipeline
from preannotate.sources.entries import Entry
from preannotate.sources.type_table import TypeTable
from tests.preannotate.cast import SCHEME, dictionary, quotes, spans


@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("gout", "GOUT"),
        ("náusea", "Nausea"),
        ("nausea", "na\u0301usea"),
        ("Sjögren's syndrome", "Sjogren’s syndrome"),
        ("fibrosis", "ﬁbrosis"),
        ("strasse disease", "Straße disease"),
        ("asthma", "asth\xadma"),
        ("beta-blocker", "beta blocker"),
        ("beta blocker", "beta–blocker"),
        ("type 2 diabetes", "type  2\r\ndiabetes"),
        ("lung cancer", "lung\xa0cancer"),
        ("anti-inflammatory", "antiinflammatory"),
        ("IL6", "IL-6"),
        ("betablocker", "beta-blockers"),
        ("BRCA1", "brca1"),
        ("SSRI", "SSRIs"),
        ("tumor", "tumors"),
        ("virus", "viruses"),
        ("allergy", "allergies"),
        ("metastasis", "metastases"),
        ("infección urinaria", "infecciones urinarias"),
        ("variz", "varices"),
        ("Na+", "Na+"),
        ("(131)I-MAA", "(131)I-MAA"),
        ("carcinoma, squamous", "Carcinoma, Squamous"),
    ],
)
def test_a_term_is_found_however_it_is_written_and_at_the_right_place(term, written):
    text = f"İß🙂 ﬁ e\u0301, {written}; more"
    [span] = spans(text, dictionary(term))
    assert (span.start, span.end) == (text.index(written), text.index(written) + len(written))
    assert (span.source, span.entry) == ("list", term)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("flu", "fluid influenza flu2"),
        ("niño", "niñoa"),
        ("WAS", "it was, Was it"),
        ("As", "as AS"),
        ("lung cancer", "lung. Cancer, lung/cancer, lung\n\ncancer"),
        ("therapist", "the rapist"),
        ("12 mg", "1-2 mg"),
        ("Na+", "Na and K+"),
        ("rat", "rates"),
        ("news", "new"),
        ("cholic", "choli"),
    ],
)
def test_lookalikes_are_not_found(term, text):
    assert quotes(text, dictionary(term)) == []


def test_plurals_follow_the_language():
    assert quotes("planes", dictionary("plan", language="en")) == []
    assert quotes("planes", dictionary("plan", language="es")) == ["planes"]


def test_a_term_never_runs_from_one_document_into_the_next():
    documents = [Document(str(n), text) for n, text in enumerate(["lung", "", "cancer", "a lung cancer", "..."])]
    found = dictionary("lung cancer").suggest(documents)
    assert [[(span.start, span.end) for span in own] for own in found] == [[], [], [], [(2, 13)], []]


WORDS = st.sampled_from(["ab", "abo", "bob", "dab", "x1"])


@given(st.sets(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), min_size=1), st.lists(WORDS).map(" ".join))
def test_the_matches_are_those_of_a_plain_search(terms, text):
    expected = {(at.start(), term) for term in terms for at in re.finditer(rf"(?=\b{term}\b)", text)}
    assert {(match.start, match.term) for match in dictionary(*terms).matches([text])[0]} == expected


@given(st.text(max_size=30), st.text(max_size=30))
def test_no_text_around_a_term_shifts_its_offsets(before, after):
    text = f"{before} gout {after}"
    assert (len(before) + 1, len(before) + 5) in [(span.start, span.end) for span in spans(text, dictionary("gout"))]


def test_the_stop_list_spares_a_symbol_in_capitals():
    assert quotes("it was WAS", dictionary("was", "it", "WAS", stop_list=frozenset({"was", "it"}))) == ["WAS"]


def test_a_muted_term_is_gone_with_its_plural_and_frees_what_lay_inside():
    listed = dictionary("lung cancer", "cancer")
    assert quotes("lung cancers", listed, muted=[("Lung-Cancer", "")]) == ["cancers"]
    assert quotes("lung cancers", listed, muted=[("lung cancer", "Gene")]) == ["lung cancers"]


@pytest.mark.parametrize(
    ("entry", "label"),
    [
        (Entry(("x1",), types=("C04.588",)), "Disease"),
        (Entry(("x1",), types=("D12.776.1",)), "Gene"),
        (Entry(("x1",), types=("D02.1", "D12.776")), "Gene"),
        (Entry(("x1",), types=("D12.125.1",)), "Drug"),
        (Entry(("x1",), types=("C22.1",)), None),
        (Entry(("x1",), types=("Z01",)), None),
        (Entry(("x1",), types=("DOID",)), None),
        (Entry(("x1",), "DISO"), "Disease"),
        (Entry(("x1",), concept="M:1", types=("C04",)), "Gene"),
        (Entry(("Cancer",), "Gene"), "Gene"),
        (Entry(("Cancer",), types=("D02",)), "Disease"),
    ],
)
def test_types_become_labels_by_the_most_specific_row_with_exceptions_first(entry, label):
    types = {"C": "Disease", "C22": "", "D12.776": "Gene", "D": "Drug", "DISO": "Disease"}
    listed = dictionary(entry, table=TypeTable(types, {"M:1": "Gene"}, {"cancer": "Disease"}))
    assert [span.label for span in spans(entry.names[0], listed)] == ([label] if label else [])
    assert [match.entry for match in listed.matches([entry.names[0]])[0]] == [entry]


def test_a_phrase_is_listed_by_its_words_and_only_under_its_own_label():
    pipeline = Pipeline(SCHEME, [dictionary("Úlcera péptica", "WAS")])
    assert pipeline.lists("ulceras  PEPTICAS", "disease")
    assert pipeline.lists("was", "Disease")
    assert not pipeline.lists("úlcera", "Disease")
    assert not pipeline.lists("úlcera péptica", "Gene")
