from preannotate.sources.entries import Entry
from scripts.build_pubmed_tables import GENES, as_searched, genes


def test_a_descriptor_keeps_the_names_that_people_type():
    entry = Entry(("Lung Neoplasms", "Neoplasms, Lung", "Lung Growth", "Lung Growths"), types=("C04",))
    assert set(as_searched(entry, set()).names) == {
        *("Lung Neoplasms", "Lung Growth", "Lung Cancer", "Lung Tumor", "Lung Tumour", "Lung Carcinoma")
    }


def test_genes_from_hgncs_own_file_leave_out_what_is_better_known_as_something_else(tmp_path):
    (path := tmp_path / "hgnc_complete_set.txt").write_text(
        "hgnc_id\tsymbol\tname\tlocus_type\tstatus\talias_symbol\tprev_symbol\n"
        'HGNC:1\tARCN1\tarchain 1\tgene with protein product\tApproved\t"COPD|ZQ7"\t\n'
        "HGNC:2\tIMPACT\timpact\tgene with protein product\tApproved\t\t\n"
        "HGNC:3\tABC1P\tx\tpseudogene\tApproved\t\t\n"
    )
    assert list(genes(path, {"impact"}, set())) == [Entry(("ARCN1", "ZQ7", "archain 1"), GENES, "HGNC:1")]
