"""Relations between concepts meet, however their ids are written."""

from annotator.text import Annotations, Relation, Scheme, Span
from annotator.text.layer_pairing import pair_on_shared_ends
from annotator.text.spellings import with_one_spelling


def stated(head, tail):
    return Annotations.of([Span(0, 1, "A", concept=head), Span(2, 3, "A", concept=tail), Relation("R", head, tail)])


def test_a_concept_in_another_spelling_is_a_shared_end():
    old, new = stated("D003866", "7157"), stated("MESH:D003866", "NCBIGene:7157")
    assert pair_on_shared_ends(old, new, Scheme(), exact=True).identical == [(*old.relations, *new.relations)]
    assert with_one_spelling({1: old, 2: new}, Scheme()) == {1: new, 2: new}


def test_a_gene_and_a_species_with_one_number_keep_their_ids():
    versions = {1: stated("NCBIGene:9606", "NCBITaxon:9606")}
    assert with_one_spelling(versions, Scheme()) == versions
