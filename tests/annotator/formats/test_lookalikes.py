"""Ordinary texts are not taken for structure that they resemble, and structure is not taken for ordinary text."""

import pickle

import pytest

from annotator.errors import InputError
from tests.annotator.formats.helpers import json_lines, load, save, texts

WEBANNO_ROWS = "#Text=Gout\n1-1\t0-4\tGout\tDisease\t\n"
WEBANNO = f"#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Entity|label\n\n\n{WEBANNO_ROWS}"


@pytest.mark.parametrize(
    "content",
    [
        "<NAME> was admitted on <DATE>\n<NAME> has had gout since <DATE>",
        "<PATIENT> <AGE> <SEX> has chest pain.\nNo fever was found.",
        "Medications:\n- Aspirin: 100 mg daily\n  Note: take with food",
        "PT A\nBP 120/80 and stable\nThe patient feels well.",
        "T1 weighted images show a lesion.\nT2 signal is high.\nA1 segment is hypoplastic.",
        "AU: both ears clear\nTI: mild\nBP: 120/80",
        "hepatitis B\nvitamin E\nblood O\ngroup O\ninfluenza B\ntroponin I",
    ],
)
def test_notes_and_queries_that_resemble_a_format_are_lines(tmp_path, content):
    assert texts(save(tmp_path, "a.txt", content)) == [line.strip() for line in content.splitlines()]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tsv", f"Export of May\n{WEBANNO}", "does not start with “#FORMAT"),
        ("a.txt", f"Export of May\n{WEBANNO}", "does not start with “#FORMAT"),
        ("a.txt", WEBANNO_ROWS, "does not start with “#FORMAT"),
        ("a.txt", 'Export of May\n{"text": "gout"}\n{"text": "asthma"}\n', "JSON below other lines"),
        ("a.txt", 'Export of May\n[\n  {\n    "text": "gout"\n  }\n]\n', "JSON below other lines"),
        ("a.txt", 'Export of May\n<?xml version="1.0"?>\n<collection/>\n', "XML below other lines"),
        ("a.txt", "Gout|B-Disease\nhurts|O\n.|O\n", "tokens and tags"),
        ("a.txt", "Gout,B-Disease\nhurts,O\n.,O\n", "tokens and tags"),
    ],
)
def test_structure_in_an_odd_shape_is_not_lines(tmp_path, name, content, cause, end):
    with pytest.raises(InputError, match=cause):
        load(save(tmp_path, name, content.replace("\n", end)))


@pytest.mark.parametrize(
    "heading", ["note", "path report", "journal entry", "search keywords", "How did you address the pain?"]
)
def test_the_only_column_of_prose_is_the_text(tmp_path, heading):
    notes = ["Hepatitis B, untreated for years", "Vitamin D, low since the winter"]
    assert texts(save(tmp_path, "a.csv", f'id,{heading}\n1,"{notes[0]}"\n2,"{notes[1]}"\n')) == notes


def test_keywords_do_not_replace_a_text(tmp_path):
    record = {"text": "Gout hurts most at night, in the big toe.", "words": ["gout"], "tags": ["rheumatology"]}
    assert texts(json_lines(tmp_path, record)) == [record["text"]]


def test_a_column_of_texts_is_not_one_text_of_tokens(tmp_path):
    with pytest.raises(InputError, match="Each document needs its own"):
        load(json_lines(tmp_path, {"text": ["Gout hurts", "Asthma too"], "labels": ["joints", "lungs"]}))


def test_a_citation_does_not_join_the_number_before_it(tmp_path):
    cited = '<xref ref-type="bibr">3</xref>'
    article = f"<article><body><p>In 20{cited} mice, since 2019.{cited} See [{cited},{cited}].</p></body></article>"
    assert texts(save(tmp_path, "a.nxml", article)) == ["In 20[3] mice, since 2019.[3] See [3,3]."]


def test_binary_data_is_not_utf_16(tmp_path):
    counts = pickle.dumps([[number, 0, 0] for number in range(1, 60)], protocol=2)
    with pytest.raises(InputError, match="not a text file"):
        load(save(tmp_path, "counts", counts))
