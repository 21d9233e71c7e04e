"""Files that could be taken for something else are read as they were meant, or the doubt is named."""

import io
import json
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from annotator.errors import InputError
from tests.annotator.formats.helpers import export, load, pdf, save, texts, zipped

NOTES = ['"Sore throat since Monday', "No fever today", 'Lesion of 2"', "Has gout"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("header", "row"),
    [("id\ttext", "{0}\t{1}"), ("text\tward", "{1}\tB"), ("id\ttext\tward", "q{0}\t{1}\tB"), ("id|text", "{0}|{1}")],
)
def test_stray_quote_marks_swallow_no_rows(tmp_path, header, row, end):
    content = end.join([header, *(row.format(*each) for each in enumerate(NOTES, 1)), ""])
    assert texts(save(tmp_path, "a.tsv", content)) == NOTES


@pytest.mark.parametrize("text", ["Plan:\nrest", "Plan:\n\trest", "Dose\t5\nRoute\toral", 'A 2" cut\n2\tsutures'])
def test_a_quoted_cell_may_have_several_lines(tmp_path, text):
    quoted = text.replace('"', '""')
    assert texts(save(tmp_path, "a.tsv", f'id\ttext\n1\t"{quoted}"\n2\tgout\n')) == [text, "gout"]


@pytest.mark.parametrize(("header", "row"), [("id,text", "{0},{1}"), ("text", "{1}")])
def test_where_quoting_is_the_rule_stray_marks_are_pointed_out(tmp_path, header, row):
    content = "\n".join([header, *(row.format(*each) for each in enumerate(NOTES, 1))])
    assert "which may be stray: 1 (a.csv, line 2)" in load(save(tmp_path, "a.csv", content))[1]


@pytest.mark.parametrize(
    "lines",
    [
        ["asthma | wheeze", "gout|arthritis", "P(A|B) in diagnosis"],
        ["P(D1|T) is the chance of disease"],
        ["cancer|tumour of the lung or skin", "cancer|neoplasm of the head and neck"],
    ],
)
def test_a_bar_makes_no_id_of_a_word(tmp_path, lines):
    assert texts(save(tmp_path, "a.txt", "\n".join(lines))) == lines


def test_words_are_ids_under_a_heading_or_before_long_texts(tmp_path):
    for content in ("id|text\nana|gout\nluis|flu\n", "ana|She has had gout\nluis|He has had flu\n"):
        assert [document.id for document in load(save(tmp_path, "a.txt", content))[0]] == ["ana", "luis"]


@pytest.mark.parametrize(
    ("text", "start", "end", "found", "notice"),
    [
        ("Ana has gout", 8, 13, [(8, 12)], "trimmed"),
        ("Ana has gout", 8, 40, [(8, 12)], "trimmed"),
        ("Ana has gout now", 8, 13, [(8, 12)], "trimmed"),
        ("Ana has gout now", 7, 12, [(8, 12)], "trimmed"),
        ("Ana has gout.", 8, 13, [], "left out"),
        ("Ana has gout", 9, 13, [(8, 12)], "counts from 1"),
    ],
)
def test_a_span_is_stored_on_its_quote_and_no_more(tmp_path, text, start, end, found, notice):
    record = {"text": text, "spans": [{"start": start, "end": end, "label": "D", "text": "gout"}]}
    [document], notices = load(save(tmp_path, "a.jsonl", json.dumps(record)))
    assert [(span.start, span.end) for span in document.spans] == found
    assert notice in notices


def pubmed(abstract):
    article = f"<PMID>1</PMID><Article><Abstract><AbstractText>{abstract}</AbstractText></Abstract></Article>"
    return f"<PubmedArticle><MedlineCitation>{article}</MedlineCitation></PubmedArticle>"


@pytest.mark.parametrize(("name", "around"), [("a.xml", pubmed), ("a.html", "<p>{}</p>".format)])
@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>6</sup> cells, 10<sup>-<i>3</i></sup> M", "10⁶ cells, 10⁻³ M"),
        ("in 1990<sup>1,2</sup>, 5 mg/m<sup>2</sup>", "in 1990¹,², 5 mg/m²"),
        ("2<sup>-ΔΔCt</sup> and 2<sup>n</sup>", "2^(-ΔΔCt) and 2^n"),
        ("the 1<sup>st</sup> Botox<sup>®</sup>", "the 1st Botox®"),
        ("D<sub>3</sub>, CO<sub>2</sub>, log<sub>10</sub>5", "D3, CO2, log₁₀5"),
    ],
)
def test_a_raised_number_keeps_its_value(tmp_path, name, around, markup, text):
    assert texts(save(tmp_path, name, around(markup))) == [text]


def test_a_formula_keeps_its_value(tmp_path):
    parts = "<msup> <mn>10</mn> <mn>6</mn> </msup><mo>×</mo><mfrac><mn>1</mn><mn>2</mn></mfrac>"
    formula = f'<math xmlns="http://www.w3.org/1998/Math/MathML">{parts}</math> cells'
    assert texts(save(tmp_path, "a.xml", pubmed(formula))) == ["10⁶×1/2 cells"]


def test_a_raised_number_in_a_pdf_keeps_its_value(tmp_path):
    page = [(50, 700, "Count of 10"), (101.2, 704, "-6"), (114, 700, "in 2020"), (50, 688, "12 and 1990")]
    assert texts(save(tmp_path, "a.pdf", pdf([page])))[0].split()[:5] == ["Count", "of", "10⁻⁶", "in", "2020"]


def test_what_follows_a_lowered_number_in_a_pdf_is_not_raised(tmp_path):
    content = pdf([[(50, 700, "(vitamin D"), (96, 698, "3"), (100, 700, ") daily")]])
    assert texts(save(tmp_path, "a.pdf", content.replace(b"10 Tf 96", b"07 Tf 96"))) == ["(vitamin D3) daily"]


@pytest.mark.parametrize(
    ("heights", "expected"),
    [
        ("0 6 0", "10⁶ cells"),
        ("0 3pt 0", "10⁶ cells"),
        ("6 14 6", "10⁶ cells"),
        ("6 6 6", "106 cells"),
        ("0 1 0", "106 cells"),
        ("-6 0 0", "106 cells"),
        ("0 high 0", "106 cells"),
    ],
)
def test_a_number_in_word_is_raised_by_its_position_too(tmp_path, heights, expected):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text, height in zip(("10", "6", " cells"), heights.split(), strict=True):
        paragraph.add_run(text)._r.get_or_add_rPr().append(parse_xml(f'<w:position {nsdecls("w")} w:val="{height}"/>'))
    document.save(out := io.BytesIO())
    assert texts(save(tmp_path, "a.docx", out.getvalue())) == [expected]


@pytest.fixture(scope="module")
def word_parts():
    document = docx.Document()
    document.styles.add_style("Raised", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    paragraph = document.add_paragraph("10")
    for sign in "-6":
        paragraph.add_run(sign).font.superscript = True
    paragraph.add_run(" or 10")
    paragraph.add_run("9", "Raised")
    paragraph.add_run(" or ")
    power = "<m:sSup><m:e><m:r><m:t>2</m:t></m:r></m:e><m:sup><m:r><m:t>8</m:t></m:r></m:sup></m:sSup>"
    paragraph._p.append(parse_xml(f"<m:oMath {nsdecls('m')}>{power}</m:oMath>"))
    document.save(out := io.BytesIO())
    with zipfile.ZipFile(out) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


USUAL, STRICT = b"schemas.openxmlformats.org/%s/2006/", b"purl.oclc.org/ooxml/%s/"
MAIN = b"vnd.openxmlformats-officedocument.wordprocessingml.document.main"


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {USUAL % part: STRICT % part for part in (b"wordprocessingml", b"officeDocument", b"drawingml")},
        {MAIN: b"vnd.ms-word.document.macroEnabled.main"},
    ],
    ids=["ordinary", "strict", "macros"],
)
def test_each_kind_of_word_file_keeps_its_numbers(tmp_path, word_parts, changes):
    for old, new in changes.items():
        word_parts = {name: content.replace(old, new) for name, content in word_parts.items()}
    assert texts(save(tmp_path, "a.docx", zipped(word_parts))) == ["10⁻⁶ or 10⁹ or 2⁸"]


def test_a_locked_word_file_is_not_called_damaged(tmp_path):
    with pytest.raises(InputError, match="locked with a password"):
        load(save(tmp_path, "a.docx", b"\xd0\xcf\x11\xe0" + bytes(600)))


@pytest.mark.parametrize(
    ("title", "abstract"),
    [
        ("Gout in men.", "It hurts. Rest helps."),
        ("Gout in men", "It hurts. Rest helps."),
        ("E. coli in men? A review.", "It hurts."),
        ("[Gout. A review].", ""),
        ("", "It hurts. Rest helps."),
    ],
)
@pytest.mark.parametrize("through", ["jsonl", "pubtator"])
def test_pubtator_keeps_where_the_title_ends(tmp_path, title, abstract, through):
    content = f"1|t|{title}\n1|a|{abstract}\n\n"
    between, notices = export(tmp_path, load(save(tmp_path, "a.txt", content))[0], through)
    assert notices == ""
    assert export(tmp_path, load(between)[0], "pubtator")[0].read_text() == content


def test_a_title_from_pubmed_is_the_title_in_pubtator(tmp_path):
    documents, _ = load(save(tmp_path, "a.nbib", "PMID- 1\nTI  - E. coli in men.\nAB  - It hurts.\n"))
    assert export(tmp_path, documents, "pubtator")[0].read_text().startswith("1|t|E. coli in men.\n1|a|It hurts.")


def test_spaces_that_an_editor_left_after_a_title_cost_no_span(tmp_path):
    [document], _ = load(save(tmp_path, "a.txt", "1|t|Gout.  \n1|a|Flu too. \n1\t6\t9\tFlu\tDisease\n"))
    assert (document.text, len(document.spans)) == ("Gout. Flu too.", 1)


def task(data, value):
    return json.dumps([{"id": 1, "data": data, "annotations": [{"completed_by": 1, "result": [{"value": value}]}]}])


REGION = {"start": 8, "end": 12, "labels": ["D"]}
IN_PAGE = {"start": "/p[1]/text()[1]", "end": "/p[1]/text()[1]", "startOffset": 8, "endOffset": 12}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (task({"text": "/data/upload/3/0a1b-note.txt"}, REGION), "a file's address"),
        (task({"text": "/data/local-files/?d=my notes/1.txt"}, {"choices": ["A"]}), "a file's address"),
        (task({"text": "https://example.org/notes/7"}, REGION | {"text": "gout"}), "a file's address"),
        (task({"image": "s3://scans/1.png"}, {"x": 1}), "a file's address"),
        (json.dumps([{"text": "gs://b/1", "annotation_id": 1, "label": [REGION]}]), "a file's address"),
        (task({"html": "<p>Ana has gout</p>"}, IN_PAGE | {"labels": ["D"]}), "HyperText"),
        (task({"html": "<p>Ana has gout</p>"}, IN_PAGE | {"hypertextlabels": ["D"]}), "HyperText"),
        (task({"talk": [{"text": "Ana has gout"}]}, IN_PAGE | {"start": "0", "paragraphlabels": ["D"]}), "Paragraphs"),
    ],
)
def test_a_label_studio_task_without_plain_text_says_so(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"record 1: .*{cause}"):
        load(save(tmp_path, "a.json", content))


@pytest.mark.parametrize(
    ("text", "region", "cause"), [("/data/upload/3/a.txt", REGION, "address"), ("<p>gout</p>", IN_PAGE, "HyperText")]
)
def test_so_does_a_row_of_its_table(tmp_path, text, region, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        load(save(tmp_path, "a.tsv", f"text\tlabel\n{text}\t{json.dumps([region])}\n"))
