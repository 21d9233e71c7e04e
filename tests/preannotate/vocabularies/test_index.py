"""A vocabulary's index on disk, and searching it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from preannotate.sources.entries import Entry
from preannotate.vocabularies.concept import concepts_of
from preannotate.vocabularies.index import Index
from preannotate.vocabularies.search import search

ENTRIES = [
    Entry(("Anemia",), concept="D000740", types=("C15.378.071",)),
    Entry(("Anemia, Hemolytic", "Haemolytic anaemia"), concept="D000743", types=("C15.378.071.141",)),
    Entry(("Methyldopa", "Aldomet"), concept="mesh:D008750"),
    Entry(("Diabetes Mellitus, Type 1",), concept="D003922"),
    Entry(("Diabetes Mellitus, Type 2",), concept="D003924"),
    Entry(("Hepatitis D", "D 6"), concept="D003699"),
    Entry(("a term without an id",)),
]


@pytest.fixture
def index(tmp_path):
    return Index.of(ENTRIES, tmp_path)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("methyl dopa", "Methyldopa"),
        ("metyldopa", "Methyldopa"),
        ("ALDOM", "Methyldopa"),
        ("anaemias", "Anemia"),
        ("hemolytic anemia", "Anemia, Hemolytic"),
        ("haemol", "Anemia, Hemolytic"),
        ("type 2 diabetes", "Diabetes Mellitus, Type 2"),
        ("d008750", "Methyldopa"),
    ],
)
def test_search_forgives_spelling_and_word_order_and_completes_the_last_word(index, query, name):
    assert search(index, query)[0].concept.name == name


@pytest.mark.parametrize("query", ["", " ,", "zebra", "D6528", "MESH:D00875", "a term without an id"])
def test_what_is_like_no_concept_finds_nothing(index, query):
    assert search(index, query) == []


@given(st.text(max_size=40))
def test_any_text_is_a_query(index, query):
    scores = [hit.score for hit in search(index, query, 3)]
    assert scores == sorted(scores, reverse=True)[:3]


def test_an_id_in_any_spelling_gives_its_synonyms_and_parents(index):
    found = index.get(["D000743", "MESH:D999999"])
    assert [(id, one.synonyms, one.parents) for id, one in found.items()] == [
        ("D000743", ("Haemolytic anaemia",), ("MESH:D000740",))
    ]


def test_the_file_is_built_once_however_many_ask_at_once(tmp_path):
    builds = []

    def ask(_):
        index = Index("one", lambda: builds.append(1) or concepts_of(ENTRIES), tmp_path)
        return search(index, "anemia")[0].concept.id

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(ask, range(8))) == {"MESH:D000740"}
    assert len(builds) == 1


@pytest.mark.parametrize("mishap", [lambda path: path.unlink(), lambda path: path.write_bytes(b"damaged" * 1000)])
def test_a_lost_or_damaged_file_is_built_again(index, mishap):
    index.build()
    mishap(index.path)
    assert search(index, "aldomet")[0].concept.id == "MESH:D008750"


def test_a_folder_that_cannot_be_written_is_named_with_the_way_out(tmp_path):
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(InputError, match="FORELABEL_CACHE"):
        Index.of(ENTRIES, tmp_path / "taken").build()
