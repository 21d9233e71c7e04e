import json
import re
from functools import cache

import pytest

from annotator.formats import FORMATS, describe
from annotator.formats.reading.schemes import read_scheme
from annotator.text.sentences import split_documents
from tests.annotator.formats.helpers import export, held, load, quotes
from tests.annotator.formats.real_files import REAL_FILES
from tests.commands import run
from tests.sizes import share_of


@cache
def corpus_in(path):
    return load(path)[0]


@pytest.mark.parametrize("name", REAL_FILES)
def test_convert_reads_each_real_file(shared_data, name):
    result = run("convert", str(shared_data / name), "--to", "jsonl")
    lines = [json.loads(line) for line in result.stdout_bytes.splitlines()]
    assert (describe(shared_data / name).format, len(lines), sum(len(line["spans"]) for line in lines)) == REAL_FILES[
        name
    ]
    assert ("quote" in result.stderr) == ("everything" in name)


@pytest.mark.parametrize(
    ("name", "relations"),
    [
        ("bioc/abbr.json", 9),
        ("bioc/abbr.xml", 9),
        ("brat/060-relation_annotation.ann", 3),
        ("brat/080-event-annotation.ann", 9),
        ("brat/news-000-introduction.ann", 6),
        ("doccano/relation_extraction-doc-example.jsonl", 3),
        ("uima-cas/ES100513.xml", 18),
    ],
)
def test_a_real_file_gives_as_many_relations_as_it_has(shared_data, name, relations):
    documents, notices = load(shared_data / "formats" / name)
    assert sum(len(document.relations) for document in documents) == relations
    assert "Relations left out" not in notices


@pytest.mark.parametrize(
    ("corpus", "relations", "format"),
    [
        *(("bc5cdr", 2050, name) for name in ("pubtator", "bioc-xml", "bioc-json", "brat")),
        *(
            ("trials-es", 3520, name)
            for name in ("brat", "bioc-xml", "bioc-json", "uima-cas", "knowtator", "label-studio", "doccano", "prodigy")
        ),
    ],
)
def test_a_whole_corpus_comes_back_with_all_that_the_format_holds(shared_data, tmp_path, corpus, relations, format):
    whole = corpus_in(shared_data / f"corpora/{corpus}-full.jsonl")
    assert sum(len(document.relations) for document in whole) == relations
    path, lost = export(tmp_path, given := share_of(whole), format)
    found, notices = load(path)
    assert sum(len(document.relations) for document in found) == sum(len(document.relations) for document in given) > 0
    assert "left out" not in lost + notices
    assert {one.id: one for one in found} == {one.id: held(one, FORMATS[format].keeps) for one in given}


def test_cas_quotes_are_those_that_cassis_finds(shared_data):
    import cassis

    folder = shared_data / "formats/uima-cas"
    cas = cassis.load_cas_from_xmi(folder / "cas_with_smileys.xmi", cassis.load_dkpro_core_typesystem(), lenient=True)
    entities = cas.select("de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity")
    assert quotes(load(folder / "cas_with_smileys.xmi")[0][0]) == [
        (each.get_covered_text(), each.value) for each in entities
    ]
    assert [quote for quote, _ in quotes(load(folder / "cas-emoji.json")[0][0])][:2] == ["🥳", "This"]


def test_gate_sets_and_brat_folders_are_annotators(shared_data):
    assert {each.annotator for each in load(shared_data / "agreement/gate")[0]} == {"ann1", "ann2", "ann3"}
    documents, _ = load(shared_data / "agreement/bratiaa")
    assert (len({each.id for each in documents}), {each.annotator for each in documents}) == (
        7,
        {"a1", "a2", "a3", "a4"},
    )


def test_brats_configuration_is_a_scheme(shared_data):
    labels = {label.name: label for label in read_scheme(shared_data / "formats/brat/annotation.conf")}
    relations = {name: (one.heads, one.tails, one.directed) for name, one in labels.items() if one.kind == "relation"}
    assert (len(labels), list(relations)) == (13, ["Theme", "Cause", "Part-of", "Member-of", "Equiv"])
    assert relations["Part-of"] == (("Protein",), ("Complex",), True)
    assert relations["Equiv"] == (*[("Protein", "Simple_chemical", "Organism")] * 2, False)
    assert relations["Cause"][0] == ("Positive_regulation", "Negative_regulation")
    assert [attribute.name for attribute in labels["Binding"].attributes] == ["Negation", "Confidence"]


@pytest.mark.parametrize("name", ["P_39955.pdf", "P_68290.pdf", "aspirin-leaflet-en.html"])
def test_a_leaflet_has_six_sections_and_no_page_numbers(shared_data, name):
    [document], _ = load(shared_data / "spc" / name)
    assert [section.number for section in document.sections] == list("123456")
    assert not re.search(r"\b\d de [59]\b", document.text)


def test_an_spc_is_cut_into_its_sections_and_sentences(shared_data):
    [(source, sentences)] = split_documents(load(shared_data / "spc/xenical-epar-product-information_es.pdf")[0])
    assert {f"4.{number}" for number in range(1, 10)} <= {section.number for section in source.sections}
    contraindications = [each.text for each in sentences if each.sections[0].number == "4.3"]
    assert contraindications[2:] == ["- Colestasis", "- Lactancia"]  # a page ends between them
    assert not [each.text for each in sentences if each.text.isdigit()]
    assert any("30 kg/m2, o pacientes" in each.text for each in sentences)
