import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text.concepts import agreement_key, canonical, concept_key, split_ids
from tests.sizes import examples

VARIANTS = [
    "p|SUB|V|600|E",
    "|DEL||32",
    "c|DEL|993+1_993+2|",
    "c|SUB|C|-1|T",
    "tmVar:p|SUB|V|600|E;HGVS:p.V600E;CorrespondingGene:673;RS#:113488022",
]


@pytest.mark.parametrize(
    ("spelled", "ways"),
    [
        ("MESH:D003866", ["D003866", " mesh:d003866", "MSH: D003866", "http://id.nlm.nih.gov/mesh/2024/D003866"]),
        ("MESH:C000657245", ["C000657245", "https://identifiers.org/mesh:C000657245"]),
        ("UMLS:C0011570", ["C0011570", "UMLS_CUI:C0011570"]),
        ("HP:0000716", ["HP_0000716", "http://purl.obolibrary.org/obo/HP_0000716"]),
        ("NCBITaxon:9606", ["NCBI Taxonomy:9606", "ncbitaxon_9606"]),
        ("NIL", ["-1", "nil", "CUI-less"]),
        ("MESH:D010534|MESH:D010051", ["D010534|D010051", "D010534, D010051", "D010534+D010051", "D010534||D010051|"]),
        ("MESH:D010534|NIL|ward-7", ["D010534|-1|ward-7"]),
    ],
)
def test_every_way_of_writing_an_id_gives_one_spelling(spelled, ways):
    assert {canonical(way) for way in [spelled, *ways]} == {spelled}


@pytest.mark.parametrize(
    "written",
    [
        *VARIANTS,
        *("7157", "250,00", "C50.9", "C3262", "NCIT:C123456", "HGVS:c.123+1", "HGVS:p.V599E;CorrespondingGene:673"),
        *("421720008+7946007", "http://purl.bioontology.org/ontology/NCIT/C123456", ","),
    ],
)
def test_what_is_not_known_stays_as_it_is(written):
    assert canonical(written) == written


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_is_one_id_and_is_never_sorted(variant):
    assert split_ids(variant) == [variant] == [concept_key(variant)] == [agreement_key(variant)]


def test_keys_ignore_spelling_order_and_repeats():
    assert concept_key("D010534|-1|D010051|MESH:D010534") == "MESH:D010051|MESH:D010534|NIL"
    assert agreement_key("NCBIGene:7157|D010534") == agreement_key("MESH:D010534|7157") != agreement_key("HGNC:7157")


@examples(300)
@given(st.lists(st.sampled_from(["D003866", "mesh:", "-1", "7", "p", "|", "|", ",", "+", " ", "%20", "HP_1"])))
def test_a_second_respelling_changes_nothing(pieces):
    assert canonical(spelled := canonical("".join(pieces))) == spelled
