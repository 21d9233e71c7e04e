"""Concept ids have one spelling on the way in, and each format's own on the way out."""

import json
import zipfile

import pytest

from annotator.text.document import Document
from annotator.text.span import Span
from tests.annotator.formats.helpers import BC5CDR, TITLE, export, json_lines, links, load, save


@pytest.fixture
def documents(tmp_path):
    return load(save(tmp_path, "given.txt", BC5CDR))[0]


def test_pubtator_is_read_in_the_one_spelling_and_says_so(tmp_path):
    [document], notices = load(save(tmp_path, "given.txt", BC5CDR))
    assert [span.concepts for span in document.spans] == [
        ["MESH:D002945"],
        ["MESH:D010051", "MESH:D010534"],
        ["NCBIGene:7157", "NCBIGene:22059"],
        ["p|SUB|V|600|E"],
        ["NCBITaxon:10090"],
        [],
    ]
    assert (document.spans[1].parts, document.spans[1].attributes) == (("ovarian cancer", "peritoneal cancer"), {})
    assert links(document) == {
        ("MESH:D002945", "CID", "MESH:D010534"),
        ("p|SUB|V|600|E", "Association", "NCBIGene:7157"),
    }
    assert "Concept ids respelled" in notices
    assert "“D002945” became “MESH:D002945”" in notices


@pytest.mark.parametrize("through", ["jsonl", "pubtator", "bioc-xml", "bioc-json"])
def test_bc5cdr_s_lines_come_back_as_they_were(tmp_path, documents, through):
    again, _ = load(export(tmp_path, documents, through)[0])
    assert sorted(export(tmp_path, again, "pubtator-bc5cdr")[0].read_text().split("\n")) == sorted(BC5CDR.split("\n"))


def test_pubtator_3_keeps_the_prefix_of_mesh_alone(tmp_path, documents):
    assert export(tmp_path, documents, "pubtator")[0].read_text().replace("MESH:D", "~") == (
        export(tmp_path, documents, "pubtator-bc5cdr")[0].read_text().replace("D0", "~0")
    )


def test_a_bare_number_is_left_where_the_file_does_not_say_what_it_is(tmp_path):
    [native], notices = load(json_lines(tmp_path, {"text": "TP53", "spans": [TP53 | {"concept": 11998}]}))
    assert (native.spans[0].concept, notices) == ("11998", "")
    lines = "1\t0\t9\tCisplatin\tDrug\t5\n1\t45\t49\tTP53\tGene\t7\n1\t59\t63\tmice\tSpecies\t7\n1\tIn\t5\t7\n"
    [document], _ = load(save(tmp_path, "a.txt", TITLE + lines))
    assert [span.concept for span in document.spans] == ["5", "NCBIGene:7", "NCBITaxon:7"]
    assert links(document) == {("5", "In", "7")}


TP53 = {"start": 0, "end": 4, "label": "Gene"}


def test_relations_that_differ_only_in_spelling_become_one(tmp_path):
    relations = [{"label": "In", "head": head, "tail": "HP_1"} for head in ("D002945", "mesh:D002945")]
    [document], _ = load(json_lines(tmp_path, {"text": "TP53", "relations": relations}))
    assert [one.ends for one in document.relations] == [("MESH:D002945", "HP:1")]


def test_bioc_has_each_part_where_its_words_are(tmp_path, documents):
    written = json.loads(export(tmp_path, documents, "bioc-json")[0].read_text())
    annotations, text = written["documents"][0]["passages"][0]["annotations"], documents[0].text
    assert [
        (*one["infons"].values(), [text[at["offset"] :][: at["length"]] for at in one["locations"]])
        for one in annotations[1:4]
    ] == [
        ("Disease", "MESH:D010051|MESH:D010534", "CompositeMention", ["ovarian and peritoneal cancer"]),
        ("Disease", "MESH:D010051", "IndividualMention", ["ovarian", "cancer"]),
        ("Disease", "MESH:D010534", "IndividualMention", ["peritoneal cancer"]),
    ]
    assert annotations[-1]["infons"]["identifier"] == "-1"


def test_parts_that_cannot_be_written_are_counted(tmp_path):
    span = Span(0, 4, "Disease", concept="A:1|A:2", parts=("gout", "pain"))
    for format, words in (("bioc-xml", "do not match their words"), ("csv", "without the words for each")):
        assert words in export(tmp_path, [Document("1", "gout", (span,))], format)[1]


def test_brat_has_a_line_for_each_id_with_its_name(tmp_path, documents):
    path, _ = export(tmp_path, documents, "brat", names=lambda ids: {"MESH:D010051": "Ovarian\tNeoplasms"})
    lines = [line.split("\t") for line in zipfile.ZipFile(path).read("1.ann").decode().splitlines()]
    assert [line[1:] for line in lines if line[1].startswith("Reference T2")] == [
        ["Reference T2 MESH:D010051", "Ovarian Neoplasms"],
        ["Reference T2 MESH:D010534", "ovarian and peritoneal cancer"],
    ]
    assert len({line[0] for line in lines}) == len(lines)


def test_inception_gets_the_iris_of_its_knowledge_bases(tmp_path, documents):
    written = zipfile.ZipFile(export(tmp_path, documents, "uima-cas")[0]).read("1.xmi").decode()
    assert 'identifier="http://id.nlm.nih.gov/mesh/D002945"' in written
    assert 'identifier="http://purl.obolibrary.org/obo/NCBITaxon_10090"' in written
