import datetime

import pytest
import xlsxwriter

from annotator.errors import InputError
from annotator.formats.reading.schemes import read_scheme
from annotator.formats.tables.rows import read_rows
from tests.annotator.formats.helpers import load, quotes, save

EXPECTED = [("q1", "gota, aguda", {"año": "2020"}), ("q2", 'dolor "agudo" de rodilla', {"año": "2021"})]


def contents(path, **options):
    return [(each.id, each.text, each.meta) for each in load(path, **options)[0]]


@pytest.mark.parametrize(
    "content",
    [
        'id,text,año\nq1,"gota, aguda",2020\nq2,"dolor ""agudo"" de rodilla",2021\n',
        'ID;Texto;año\r\nq1;gota, aguda;2020\r\n;;\r\nq2;dolor "agudo" de rodilla;2021\r\n',
        'sep=;\nid;text;año\nq1;gota, aguda;2020\nq2;dolor "agudo" de rodilla;2021',
        "Consultas de enero\n\naño\t Consulta \tIdentificador\n"
        '2020\tgota, aguda\tq1\n2021\tdolor "agudo" de rodilla\tq2\n',
        'Consultas;;;\n;;;\n;id;text;año\n;q1;gota, aguda;2020\n;id;text;año\n;q2;dolor "agudo" de rodilla;2021\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert contents(save(tmp_path, "a.csv", content)) == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        "q1|gout, knee\n|\nq2|flu\n",
        "id|text\nq1|gout, knee\nq2|flu",
        "q1;gout, knee\nq2;flu",
        "q1\tgout, knee\nq2\tflu",
        '"q1"|"gout, knee"\n"q2"|"flu"',
        "q1|gout, knee|\nq2|flu|\n",
        "January\nq1|gout, knee\nq2|flu",
    ],
)
def test_a_text_file_of_ids_and_texts_reads_the_same_with_any_separator(tmp_path, content):
    assert contents(save(tmp_path, "a.txt", content)) == [("q1", "gout, knee", {}), ("q2", "flu", {})]


def test_a_quote_mark_in_a_tsv_is_text_unless_the_whole_file_is_quoted(tmp_path):
    path = save(tmp_path, "a.tsv", 'id\ttext\n1\t"Rabbani F"[Author]\n2\t"heart attack\n3\tgout\n')
    assert [text for _, text, _ in contents(path)] == ['"Rabbani F"[Author]', '"heart attack', "gout"]


def test_a_single_column_keeps_its_commas(tmp_path):
    path = save(tmp_path, "a.csv", "query\nestrogen, brain\ngout, knee\nflu, fever\n")
    assert [text for _, text, _ in contents(path)] == ["estrogen, brain", "gout, knee", "flu, fever"]


def test_a_table_without_a_header_loses_no_row(tmp_path):
    path = save(tmp_path, "a.csv", "1,chronic pancreatitis\n2,gout of the knee\n")
    assert [text for _, text, _ in contents(path)] == ["chronic pancreatitis", "gout of the knee"]


def test_two_likely_text_columns_must_be_chosen_between(tmp_path):
    path = save(tmp_path, "a.csv", "id,en,es\n1,pain in the knee,dolor de rodilla\n")
    with pytest.raises(InputError, match="choose the column that holds the text: id, en, es"):
        load(path)
    assert contents(path, text_column="ES", id_column="-") == [
        ("1", "dolor de rodilla", {"id": "1", "en": "pain in the knee"})
    ]


@pytest.mark.parametrize(
    ("row", "cause"), [("2,gout, knee", "line 3: it has 3 cells"), ('2,"gout', "line 3: a quote mark")]
)
def test_a_broken_row_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        load(save(tmp_path, "a.csv", f"id,text\n1,flu\n{row}\n4,cold\n"))


def test_excel_gives_every_sheet_of_texts_with_numbers_and_dates_as_shown(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet("Léeme").write("A1", "Hecho en enero")
        first, second = workbook.add_worksheet("Uno"), workbook.add_worksheet("Dos")
        first.write_row("B3", ["id", "texto", "fecha"])
        first.write_row("B4", [12, "gota"])
        first.write_datetime("D4", datetime.date(2024, 2, 1), workbook.add_format({"num_format": "dd/mm/yyyy"}))
        second.write_column("A1", ["texto", "gripe"])
    assert contents(tmp_path / "a.xlsx") == [("12", "gota", {"fecha": "2024-02-01"}), ("2", "gripe", {})]
    assert "sheet Léeme" in load(tmp_path / "a.xlsx")[1]


def test_a_stray_cell_far_out_is_refused_before_it_takes_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match="reaches to XFD1048576"):
        load(tmp_path / "a.xlsx")


def test_rows_have_the_numbers_that_a_spreadsheet_shows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet().write_row("A3", ["gout", "Disease"])
    assert list(read_rows(tmp_path / "a.xlsx")) == [(3, ["gout", "Disease"])]
    assert [row.line for row in read_rows(save(tmp_path, "a.csv", 'a,"b\nc"\n\nd,e\n'))] == [1, 4]


def test_a_table_of_spans_may_be_sorted_by_label(tmp_path):
    content = "id,text,start,end,label\n1,gout aspirin,0,4,Disease\n2,flu,0,3,Disease\n1,gout aspirin,5,12,Drug\n"
    documents, _ = load(save(tmp_path, "a.csv", content))
    assert [quotes(each) for each in documents] == [[("flu", "Disease")], [("gout", "Disease"), ("aspirin", "Drug")]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.json",
            '{"labels": [{"name": "Drug", "id": "4"}, {"name": "Old", "id": "5", "merged_into": "4"},'
            '{"name": "Side effect"}]}',
        ),
        ("a.json", '["Drug", "Side effect"]'),
        ("a.json", '[{"id": 1, "text": "Drug", "suffixKey": "d", "backgroundColor": "#f00"}, {"text": "Side effect"}]'),
        ("a.toml", '[[labels]]\nname = "Drug"\nkey = 1\n[[labels]]\nname = "Side effect"'),
        ("a.txt", "- Drug\r\n\r\n- Side effect\r\n"),
        ("a.csv", "Drug\nSide effect\n"),
        ("a.csv", "Esquema;;\nTecla;Nombre;Definición\n1;Drug;Un fármaco\n2;Side effect;\n"),
        (
            "a.xml",
            '<View><Labels name="l" toName="t"><Label value="Drug"/><Label value="Side effect"/></Labels></View>',
        ),
        (
            "annotation.conf",
            "[entities]\n!Heading\n\tDrug\nSide_effect\n[relations]\n"
            '# Forelabel names: {"Side_effect":"Side effect"}\n',
        ),
    ],
)
def test_a_scheme_is_read_from_any_usual_file(tmp_path, name, content):
    labels = read_scheme(save(tmp_path, name, content))
    assert [(label.name, label.id) for label in labels] == [("Drug", ""), ("Side effect", "")]


def test_a_scheme_table_gives_definitions_examples_and_keys(tmp_path):
    [label] = read_scheme(save(tmp_path, "a.csv", 'Label,Definition,Examples,Key\nDose,How much,"2,5 mg; 1 g",d\n'))
    assert (label.definition, label.examples, label.key) == ("How much", ("2,5 mg", "1 g"), "d")


@pytest.mark.parametrize(
    ("content", "cause"), [('["A", "a"]', "already a label"), ("[]", "no labels"), ('[{"nme": "A"}]', "label 1")]
)
def test_a_faulty_scheme_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"a\.json: .*{cause}"):
        read_scheme(save(tmp_path, "a.json", content))


@pytest.mark.parametrize("separator", ",;")
def test_a_tab_in_every_text_does_not_outweigh_the_header(tmp_path, separator):
    path = save(tmp_path, "a.csv", "id,text\n1,gout\tknee\n2,flu\tA\n".replace(",", separator))
    assert contents(path) == [("1", "gout\tknee", {}), ("2", "flu\tA", {})]
