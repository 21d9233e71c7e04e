import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text import Document
from preannotate.command_pipeline import assemble
from preannotate.sources.built_in import abbreviations
from tests.preannotate.cast import labelled

AUTHOR, JOURNAL, CITATION, TITLE = "Author Name", "Journal Name", "Citation Information", "MEDLINE Title"
GENE = "Genes, Proteins and Molecular Sequences"


@pytest.fixture(scope="module")
def pipeline():
    return assemble("pubmed-queries")[0]


def of_label(pipeline, query, label):
    return [quote for quote, own in labelled(pipeline, query) if own == label]


@pytest.mark.parametrize(
    ("query", "label", "values"),
    [
        ('"Okafor TN"[Author]', AUTHOR, ["Okafor TN"]),
        ("“Okafor TN” [ AU ]", AUTHOR, ["Okafor TN"]),
        ("(West S [au]) OR brown[Auth]", AUTHOR, ["West S", "brown"]),
        ("li x[1au] and wu[lastau]", AUTHOR, ["li x", "wu"]),
        ("Li Y[au] Ng AB[au]", AUTHOR, ["Li Y", "Ng AB"]),
        ("asthma van der Berg JH[au]", AUTHOR, ["van der Berg JH"]),
        ("Garcia Lopez M[au]", AUTHOR, ["Garcia Lopez M"]),
        ("Okafor, Tunde[Full Author Name]", AUTHOR, ["Okafor, Tunde"]),
        ("O'Neil J Jr[au]", AUTHOR, ["O'Neil J Jr"]),
        ("Okafor T.N.[au]", AUTHOR, ["Okafor T.N."]),
        ("(hill a OR stone b)[au]", AUTHOR, ["hill a", "stone b"]),
        ("Chan AB, Diaz C[au]", AUTHOR, ["Chan AB", "Diaz C"]),
        ("World Health Organization[cn]", AUTHOR, ["World Health Organization"]),
        ("Brain[ta] AND tumor", JOURNAL, ["Brain"]),
        ("Brain and cognition[Jour]", JOURNAL, ["Brain and cognition"]),
        ("okafor[au] and Am J Med[journal]", JOURNAL, ["Am J Med"]),
        ("asthma and lancet[ta]", JOURNAL, ["lancet"]),
        ('"Science (New York, N.Y.)"[Jour]', JOURNAL, ["Science (New York, N.Y.)"]),
        ('"Proceedings of the U.S.A."[Jour]', JOURNAL, ["Proceedings of the U.S.A."]),
        ("(Clin Med (Lond)[ta])", JOURNAL, ["Clin Med (Lond)"]),
        ("12[vi] AND Pt 2[ip] AND S45-9[pg] AND 2004 Jan[dp]", CITATION, ["12", "Pt 2", "S45-9", "2004 Jan"]),
        ("asthma 2000:2005[pdat]", CITATION, ["2000:2005"]),
        ('("2004/01/01"[PDAT] : "2005"[PDAT])', CITATION, ["2004/01/01", "2005"]),
        ("1501234, 1501235[uid]", CITATION, ["1501234", "1501235"]),
        ("123[uid] OR 456 [PMID]", CITATION, ["123", "456"]),
    ],
)
def test_a_tagged_value_is_the_span_without_quotes_or_tag(pipeline, query, label, values):
    assert of_label(pipeline, query, label) == values
    assert of_label(pipeline, query, "Abbreviations") == []


def test_tags_operators_and_filters_get_no_span(pipeline):
    query = "BRCA1[TI] AND English[LA] NOT Case Reports[PT] OR [AU] AND [3H]thymidine"
    assert labelled(pipeline, query) == [
        ("BRCA1", "Abbreviations"),
        ("BRCA1", GENE),
        ("3H", "Abbreviations"),
        ("thymidine", "Chemicals and Drugs"),
    ]


def test_the_papers_abbreviations():
    query = "BRCA1 AND AIDS YCL069W p53 123 NOT vitamin D"
    assert [span.quote(query) for span in abbreviations.find_as_published(query)] == ["BRCA1", "AIDS", "D"]
    assert [span.quote(query) for span in abbreviations.find(query)] == ["BRCA1", "AIDS"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("lung cancer", [("lung cancer", "Disorders")]),
        ("cancer", [("cancer", "Disorders")]),
        ("HEART ATTACK", [("HEART ATTACK", "Disorders")]),
        ("vitamin D", [("vitamin D", "Chemicals and Drugs")]),
        ("hepatitis b", [("hepatitis b", "Disorders")]),
        ("Wilson disease", [("Wilson disease", "Disorders")]),
        ("blood", [("blood", "Tissue")]),
        ("Okafor TN", [("Okafor TN", AUTHOR)]),
        ("garcia m, chen l", [("garcia m", AUTHOR), ("chen l", AUTHOR)]),
        ("J.R. Tanaka asthma", [("J.R. Tanaka", AUTHOR), ("asthma", "Disorders")]),
        ("Young et al 1999", [("Young", AUTHOR), ("1999", CITATION)]),
        ("Blood 2004;12(3):45-9", [("Blood", JOURNAL), ("2004;12(3):45-9", CITATION)]),
        ("J. Biol. Chem. 2009 Feb;25(2)", [("J. Biol. Chem", JOURNAL), ("2009 Feb;25(2)", CITATION)]),
        ("PMID: 15012345", [("15012345", CITATION)]),
        ("doi:10.1000/j.xy.2004.01.", [("10.1000/j.xy.2004.01", CITATION)]),
        ("2000 mg", []),
        ("angiotensin II receptor blocker", [("angiotensin II receptor blocker", "Chemicals and Drugs")]),
        ("frailty screener", [("frailty", "Disorders")]),
        ("john smith", [("john smith", AUTHOR)]),
        ("severe liver dysfunction", [("severe liver dysfunction", "Disorders")]),
        ("liver AND dysfunction", [("liver", "Body Part")]),
        ("knee surgery", [("knee surgery", "Medical Procedures")]),
        ("breast cancer cells", [("breast cancer cells", "Cell or Cell Component")]),
        ("Brain Dev 1987", [("Brain Dev", JOURNAL), ("1987", CITATION)]),
        ("lung cancer eur j pharmacol", [("lung cancer", "Disorders"), ("eur j pharmacol", JOURNAL)]),
        ("okafor j cancer 2002", [("okafor j", AUTHOR), ("cancer", "Disorders"), ("2002", CITATION)]),
        ("SLEEP APNEA IN CHILDREN", [("SLEEP APNEA", "Disorders"), ("CHILDREN", "Living Beings")]),
        ("PD-L1", [("PD-L1", "Abbreviations"), ("PD-L1", GENE)]),
        ("It was seen in one of the two. " * 30, []),
        (
            "Effect of exercise on sleep in adults with HIV: a randomized trial.",
            [("Effect of exercise on sleep in adults with HIV: a randomized trial", TITLE)],
        ),
        (
            "Okafor TN, Diaz C. Outcomes of asthma in the first year of life. Thorax 2003;58:12-9",
            [
                ("Okafor TN", AUTHOR),
                ("Diaz C", AUTHOR),
                ("Outcomes of asthma in the first year of life", TITLE),
                ("Thorax", JOURNAL),
                ("2003;58:12-9", CITATION),
            ],
        ),
    ],
)
def test_untagged_queries(pipeline, query, expected):
    assert labelled(pipeline, query) == expected


def test_a_loaded_journal_list_counts_only_where_a_journal_is_meant(tmp_path):
    (path := tmp_path / "journals.csv").write_text("Asthma,Asthma\nThe Veterinary record,Vet Rec\n")
    pipeline, _ = assemble("pubmed-queries", [(JOURNAL, path)])
    assert labelled(pipeline, "vet rec asthma") == [("vet rec", JOURNAL), ("asthma", "Disorders")]
    assert labelled(pipeline, "Asthma 2004")[0] == ("Asthma", JOURNAL)


PIECES = [
    "[au]",
    "[ta]",
    "[dp]",
    "[mh]",
    "/",
    "-",
    "asthma",
    "TNF",
    " AND ",
    " and ",
    '"',
    "(",
    ")",
    " ",
    "Li",
    "X",
    "2004",
    ";",
    ",",
    ".",
    "of the ",
    "é",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_query_gives_sound_spans_off_its_tags_and_operators(pipeline, query):
    for span in pipeline.suggest([Document("q", query)])[0]:
        assert span.fault(len(query)) is None
        assert not re.search(r"\[(au|ta|dp|mh)\]| AND ", span.quote(query))


def test_real_queries(pipeline, shared_data):
    lines = (shared_data / "queries" / "pubmed-500.txt").read_text(encoding="utf-8").splitlines()
    queries = [line.partition("|")[2] for line in lines]
    found = [labelled(pipeline, query) for query in queries]
    assert sum(map(bool, found)) / len(found) >= 0.85
    for query, spans in zip(queries, found, strict=True):
        assert all((name, AUTHOR) in spans for name in re.findall(r'"([^"]+)"\[Author\]', query))
        assert not any(re.search(r"\b(AND|OR|NOT)\b", quote) for quote, _ in spans)
