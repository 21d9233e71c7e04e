import json
import re

import pytest

from annotator.formats import describe
from annotator.formats.reading.schemes import read_scheme
from annotator.text.sentences import split_documents
from tests.annotator.formats.helpers import load, quotes
from tests.annotator.formats.real_files import REAL_FILES
from tests.commands import run


@pytest.mark.parametrize("name", REAL_FILES)
def test_convert_reads_each_real_file(shared_data, name):
    result = run("convert", str(shared_data / name), "--to", "jsonl")
    lines = [json.loads(line) for line in result.stdout_bytes.splitlines()]
    assert (describe(shared_data / name).format, len(lines), sum(len(line["spans"]) for line in lines)) == REAL_FILES[
        name
    ]
    assert ("quote" in result.stderr) == ("everything" in name)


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
    assert len(labels) == 8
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
