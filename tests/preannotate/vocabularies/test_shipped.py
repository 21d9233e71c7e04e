"""The vocabularies that come with the program."""

import pytest

from annotator.errors import InputError
from annotator.text.concepts import canonical
from preannotate.vocabularies.names import words_of
from preannotate.vocabularies.shipped import FOLDER, vocabularies, vocabulary_named


def test_each_file_is_listed_with_its_credit_and_all_fit_in_the_wheel():
    files = set(FOLDER.glob("*.gz"))
    assert files == {one.path for one in vocabularies().values() if one.has_ids}
    assert all(one.credit and one.licence for one in vocabularies().values())
    assert sum(file.stat().st_size for file in files) < 15 * 2**20


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("mesh-chemicals", {"venlafaxine": "MESH:D000069470", "flavopiridol": "MESH:C077990"}),
        ("mesh-diseases", {"diamond blackfan anemia": "MESH:D029503"}),
        ("hgnc-genes", {"BRCA1": "HGNC:1100"}),
    ],
)
def test_everyday_names_are_there_under_ids_in_their_one_spelling(name, wanted):
    concepts = {one.id: one for one in vocabulary_named(name).concepts()}
    for phrase, id in wanted.items():
        assert canonical(id) == id
        assert sorted(words_of(phrase)) in [
            sorted(words_of(one)) for one in (concepts[id].name, *concepts[id].synonyms)
        ]
    assert {parent for one in concepts.values() for parent in one.parents} <= concepts.keys()


def test_a_starter_list_has_terms_and_claims_no_ids():
    entries = list(vocabulary_named("es-routes").entries("Route"))
    assert {(entry.label, entry.concept) for entry in entries} == {("Route", "")}


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="mesh-diseases"):
        vocabulary_named("mesh")


@pytest.mark.parametrize(("name", "code"), [("mesh-chemicals", "a10"), ("mesh-diseases", "ml1")])
def test_a_code_that_reads_like_a_quantity_is_not_suggested(name, code):
    names = (one for entry in vocabulary_named(name).entries("Any") for one in entry.names)
    assert code not in {one.lower().replace("-", "").replace(" ", "") for one in names}
