import csv
import json
import zipfile

import pytest
from lxml import etree

from annotator.errors import InputError
from annotator.formats import Notices, Splits, write_to
from annotator.formats.reading.schemes import read_scheme
from annotator.formats.registry import FORMATS
from annotator.text.annotations import Annotations, Category, Relation
from annotator.text.document import Document
from annotator.text.label import Attribute, Label
from annotator.text.scheme import Scheme
from annotator.text.span import Span
from tests.annotator.formats.helpers import export, load, quotes, save
from tests.commands import run


@pytest.mark.parametrize("format", ["bioc-xml", "gate", "knowtator", "uima-cas", "xlsx"])
def test_a_control_character_becomes_a_space_in_xml(tmp_path, format):
    path, notices = export(tmp_path, [Document("1", "cough\fasthma", (Span(6, 12, "Disease"),))], format)
    [document], _ = load(path)
    assert (document.text, document.spans) == ("cough asthma", (Span(6, 12, "Disease"),))
    assert "control characters" in notices


def test_conll_splits_a_token_at_a_span(tmp_path):
    path, _ = export(
        tmp_path, [Document("1", "anti-TNF drug 10mg", (Span(5, 8, "Gene"), Span(16, 18, "Unit")))], "conll"
    )
    assert path.read_text() == "anti\tO\n-\tO\nTNF\tB-Gene\ndrug\tO\n10\tO\nmg\tB-Unit\n\n"


def test_conll_counts_the_overlaps_that_it_loses(tmp_path):
    _, notices = export(tmp_path, [Document("1", "BRCA1", (Span(0, 5, "Gene"), Span(0, 5, "Protein")))], "conll")
    assert "Spans left out for overlaps, which CoNLL cannot hold: 1 (document 1)" in notices


def test_everything_that_a_format_cannot_hold_is_counted(tmp_path):
    span = Span.over([(0, 4), (14, 20)], "Disease", attributes={"a": "b"}, concept="C1", source="mesh")
    _, notices = export(tmp_path, [Document("1", "lung and skin cancer", (span,), {"k": 1}, "ana")], "conll")
    for loss in ("gaps", "attributes", "concept ids", "source", "metadata", "annotator", "id and spacing"):
        assert loss in notices


def test_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    documents = [Document("@id", "=1+1", (Span(0, 4, "-label"),))]
    with export(tmp_path, documents, "csv")[0].open(encoding="utf-8-sig") as stream:
        [row] = csv.DictReader(stream)
    assert (row["id"], row["text"], row["quote"], row["label"]) == ("'@id", "'=1+1", "'=1+1", "'-label")
    with zipfile.ZipFile(export(tmp_path, documents, "xlsx")[0]) as archive:
        sheet = etree.fromstring(archive.read("xl/worksheets/sheet1.xml"))
    assert not sheet.findall(".//{*}f")
    assert "=1+1" in [cell.text for cell in sheet.iter("{*}t")]


def test_excel_refuses_a_text_that_it_would_cut(tmp_path):
    with pytest.raises(InputError, match="document long: an Excel cell"):
        export(tmp_path, [Document("long", "x" * 40_000)], "xlsx")
    assert not list(tmp_path.iterdir())


def test_the_java_formats_count_utf16_units(tmp_path):
    with zipfile.ZipFile(export(tmp_path, [Document("d", "🙂 asthma", (Span(2, 8, "D"),))], "knowtator")[0]) as archive:
        assert b'<span start="3" end="9"/>' in archive.read("d.txt.knowtator.xml")


def test_brat_gets_the_scheme_as_its_configuration(tmp_path):
    labels = (Label("Forma farmacéutica", attributes=(Attribute("vía de uso", ("oral", "uso tópico")),)), Label("Drug"))
    write_to(tmp_path / "out", [Document("d", "gota")], "brat", Notices(), Scheme(labels))
    assert "Forma_farmaceutica\nDrug\n" in (tmp_path / "out/annotation.conf").read_text(encoding="utf-8")
    assert read_scheme(tmp_path / "out/annotation.conf") == labels


def test_no_id_leads_out_of_the_folder(tmp_path):
    write_to(tmp_path / "out", [Document("../../x", "gout", annotator="..")], "brat", Notices())
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert [(each.id, each.annotator) for each in load(tmp_path / "out")[0]] == [("../../x", "..")]


def test_a_folder_with_files_in_it_is_never_written_over(tmp_path):
    kept = save(tmp_path, "out/d.ann", "a year of work")
    with pytest.raises(InputError, match="already there"):
        write_to(tmp_path / "out", [Document("d", "gout")], "brat", Notices())
    assert kept.read_text() == "a year of work"


def sets_of(tmp_path, documents, splits):
    with zipfile.ZipFile(export(tmp_path, documents, "jsonl", splits=splits)[0]) as archive:
        return {
            name: {json.loads(line)["source"] for line in archive.read(name).splitlines()}
            for name in archive.namelist()
        }


def test_splits_are_seeded_and_keep_a_source_together(tmp_path):
    documents = [
        Document(f"{source}-{n}", "text", source=f"spc{source}", offset=n) for n in range(3) for source in range(50)
    ]
    sets = sets_of(tmp_path, documents, Splits.parse("80/10/10", seed=1))
    assert {name: len(sources) for name, sources in sets.items()} == {
        "train.jsonl": 40,
        "dev.jsonl": 5,
        "test.jsonl": 5,
    }
    assert sets_of(tmp_path, documents[::-1], Splits(seed=1)) == sets
    assert sets_of(tmp_path, documents, Splits(seed=2)) != sets


def test_shares_are_per_cent_or_a_small_ratio():
    assert [Splits.parse(one).shares for one in ("33/33/33", "8/1/1", "0.8/0.2")] == [
        (33,) * 3,
        (8, 1, 1),
        (0.8, 0, 0.2),
    ]
    for shares, total in (("80/20/20", 120), ("80/10", 90)):
        with pytest.raises(InputError, match=f"adds up to {total}"):
            Splits.parse(shares)


def test_convert_splits_sentences_and_prints_json_lines(tmp_path):
    record = {"id": "d", "text": "No fever. Has gout.", "spans": [{"start": 14, "end": 18, "label": "Disease"}]}
    result = run("convert", str(save(tmp_path, "a.jsonl", json.dumps(record))), "--split", "sentences")
    assert json.loads(result.stdout.splitlines()[1]) == {
        "id": "d-s2",
        "text": "Has gout.",
        "spans": [{"start": 4, "end": 8, "label": "Disease", "text": "gout"}],
        "source": "d",
        "offset": 10,
    }


def test_convert_takes_the_format_from_the_name_of_the_output(tmp_path):
    source = save(tmp_path, "a.jsonl", '{"text": "gout", "spans": [{"start": 0, "end": 4, "label": "D"}]}')
    run("convert", str(source), "-o", str(tmp_path / "out.xlsx"))
    assert zipfile.is_zipfile(tmp_path / "out.xlsx")
    assert quotes(load(tmp_path / "out.xlsx")[0][0]) == [("gout", "D")]


def test_a_failed_convert_leaves_the_output_as_it_was(tmp_path):
    source, output = save(tmp_path, "a.jsonl", '{"text": "gout"}\n{oops\n'), save(tmp_path, "out.jsonl", "before")
    result = run("convert", str(source), "--to", "jsonl", "-o", str(output))
    assert result.exit_code == 1
    assert "a.jsonl, line 2: this is not valid JSON" in result.stderr
    assert output.read_text() == "before"


@pytest.mark.parametrize("format", [name for name, one in FORMATS.items() if one.writes and one.reads])
def test_each_kind_of_relation_and_category_either_comes_back_or_is_counted(tmp_path, format):
    drug, disease = Span(0, 7, "Drug", concept="D1"), Span(12, 16, "Disease", concept="D2")
    kinds = {
        "Relations between spans": Relation("Treats", drug.key, disease.key),
        "Relations between concepts": Relation("Studied", "D1", "D2"),
        "Categories": Category("Relevant"),
    }
    document = Document("1", "Aspirin for gout").annotated(Annotations.of([drug, disease, *kinds.values()]))
    path, notices = export(tmp_path, [document], format)
    [found], _ = load(path)
    for kind, annotation in kinds.items():
        counted = f"{kind} left out, which {FORMATS[format].title} cannot hold: 1 (document 1)" in notices
        assert counted != (annotation in found.annotations.all)


def test_relations_that_go_with_their_spans_are_counted(tmp_path):
    broken, whole = Span.over([(0, 4), (14, 20)], "D"), Span(0, 20, "D")
    gap, word = Span(20, 21, "Gap"), Span(21, 24, "D")
    links = [
        Relation("R", one.key, other.key)
        for one, other in ((broken, whole), (broken, word), (whole, word), (gap, word))
    ]
    document = Document("1", "lung and skin cancer\nflu").annotated(Annotations.of([broken, whole, gap, word, *links]))
    for format, lost in (("doccano", 2), ("brat", 1), ("prodigy", 3)):
        path, notices = export(tmp_path, [document], format)
        assert f"Relations left out with their spans: {lost} " in notices
        assert len(load(path)[0][0].relations) == len(links) - lost


def test_a_table_of_spans_has_a_column_for_categories_only_if_there_are_any(tmp_path):
    documents = [Document("1", "gout"), Document("2", "flu", categories=(Category("A"), Category("B")))]
    assert "categories" not in export(tmp_path, documents[:1], "csv")[0].read_text(encoding="utf-8")
    with export(tmp_path, documents, "csv")[0].open(encoding="utf-8-sig") as stream:
        assert [row["categories"] for row in csv.DictReader(stream)] == ["", "A; B"]
