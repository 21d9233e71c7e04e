"""Whole headings, compound abbreviations and fuller names in the PubMed preset."""

import pytest
from msgspec.structs import replace

from annotator.actions import projects
from annotator.text import Document
from annotator.text.concepts import canonical
from preannotate.command_pipeline import assemble
from preannotate.models import SourceKind
from preannotate.presets import load_preset
from preannotate.presets.declared import declared, shipped_entries
from preannotate.queries.jobs import INDEX
from preannotate.sources.pubmed.words import word_lists
from preannotate.vocabularies.shipped import vocabularies
from tests.preannotate.cast import labelled

PRESET = "pubmed-queries"
DISORDER, CARE, CHEMICAL, SHORT = "Disorders", "Medical Procedures", "Chemicals and Drugs", "Abbreviations"
GENE = "Genes, Proteins and Molecular Sequences"


@pytest.fixture(scope="module")
def pipeline():
    return assemble(PRESET)[0]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("patient advocacy[majr]", [("patient advocacy", CARE)]),
        ("asthma patient advocacy [MAJR:noexp]", [("asthma", DISORDER), ("patient advocacy", CARE)]),
        ('"Asthma/drug therapy"[MeSH Terms]', [("Asthma", DISORDER)]),
        ("*asthma/*surgery[mh]", [("asthma", DISORDER)]),
        ("asthma/diagnosis/surgery[mh]", [("asthma", DISORDER)]),
        ('"HIV Infections/prevention and control"[Mesh]', [("HIV", SHORT), ("HIV Infections", DISORDER)]),
        ("“Activities of Daily Living/statistics and numerical data”[mh]", [("Activities of Daily Living", CARE)]),
        ("diabetes mellitus type 2[mh]", [("diabetes mellitus type 2", DISORDER)]),
        ('("Patient Advocacy" OR face)[mh]', [("Patient Advocacy", CARE), ("face", "Body Part")]),
        ('"Child Labor"[mh] AND "Washington"[mh]', []),
        ("asthma/surgery[tiab]", [("asthma", DISORDER), ("surgery", CARE)]),
    ],
)
def test_a_mesh_tag_names_the_whole_heading_and_no_part_of_it(pipeline, query, expected):
    assert labelled(pipeline, query) == expected


def test_a_tagged_heading_has_its_id_and_owns_up_to_a_guessed_label(pipeline):
    [(guessed, sure)] = pipeline.suggest([Document("q", "patient advocacy[majr] asthma[mh]")])
    assert (guessed.concept, sure.concept) == ("MESH:D010344", "MESH:D001249")
    assert ["guess" in span.reason for span in (guessed, sure)] == [True, False]


@pytest.mark.parametrize(("label", "expected"), [("", []), ("Devices", [("patient advocacy", "Devices")])])
def test_a_row_of_the_type_table_overrules_the_guess(label, expected):
    table = declared(PRESET).type_table
    own, _ = assemble(PRESET, table=replace(table, types=table.types | {"N03": label}))
    assert labelled(own, "patient advocacy[majr]") == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        *((one, [one]) for one in ("GM-CSF", "IL-6", "TNF-alpha", "PD-L1", "NF-κB", "TNFα", "IGF-I")),
        *((one, [one]) for one in ("SARS-CoV-2", "5-FU", "MALDI-TOF-MS", "ERK1/2", "HLA‐DR")),
        ("anti-TNF-alpha in HIV-1-infected", ["TNF-alpha", "HIV-1"]),
        ("HIV/AIDS", ["HIV", "AIDS"]),
        ("ACE beta blockers", ["ACE"]),
        ("LONG-TERM CARE", []),
        ("T-cell X-ray", []),
        ("Okafor T-N, McDonald-Smith AB", []),
    ],
)
def test_a_compound_abbreviation_is_one(pipeline, query, expected):
    assert [quote for quote, label in labelled(pipeline, query) if label == SHORT] == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("CHD Primary Prevention", [("CHD", SHORT), ("Primary Prevention", CARE)]),
        ("CT Colon Cancer", [("CT", SHORT), ("Colon Cancer", DISORDER)]),
        ("JR Smith asthma", [("JR Smith", "Author Name"), ("asthma", DISORDER)]),
        ("IFN-g", [("IFN-g", SHORT), ("IFN-g", GENE)]),
    ],
)
def test_the_longest_name_wins_next_to_an_abbreviation(pipeline, query, expected):
    assert labelled(pipeline, query) == expected


@pytest.mark.parametrize(
    ("query", "label", "concept"),
    [
        ("venlafaxine", CHEMICAL, "MESH:D000069470"),
        ("flavopiridol", CHEMICAL, "MESH:C077990"),
        ("tiotropium", CHEMICAL, "MESH:D000069447"),
        ("diamond blackfan", DISORDER, "MESH:D029503"),
    ],
)
def test_the_vocabularies_fuller_names_are_suggested(pipeline, query, label, concept):
    [[span]] = pipeline.suggest([Document("q", query)])
    assert (span.quote(query), span.label, span.concept) == (query, label, concept)


def test_no_added_name_is_an_everyday_word_or_a_surname():
    added = {name for entry in shipped_entries(PRESET, "mesh-names.jsonl.gz") for name in entry.names}
    assert len(added) > 20_000
    assert not set(map(str.lower, added)) & (word_lists().english | word_lists().surnames)


def test_every_id_has_the_one_spelling():
    ids = {entry.concept for one in declared(PRESET).dictionary for entry in shipped_entries(PRESET, one.file)}
    assert [id for id in ids if canonical(id) != id] == []


def test_labels_are_tied_to_shipped_vocabularies_but_ask_for_no_ids():
    labels = load_preset(PRESET).scheme.labels
    assert sum(bool(label.vocabularies) for label in labels) == 11
    assert all(vocabularies()[name].has_ids for label in labels for name in label.vocabularies)
    assert not any(label.concept_ids for label in labels)


def test_the_ties_cost_a_project_no_source_and_no_index(db):
    project = projects.create_project(None, name="Queries", preset=PRESET)
    assert project.scheme.find(DISORDER).vocabularies == ("mesh-diseases",)
    assert not any(label.concept_ids for label in project.scheme.labels)
    assert not project.sources.filter(kind=SourceKind.VOCABULARY).exists()
    assert not project.jobs.filter(kind=INDEX).exists()
