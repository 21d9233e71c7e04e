import docx
import pytest

from annotator.errors import InputError
from tests.annotator.formats.helpers import load, pdf, save

FIRST = "La dosis recomendada es de una cápsula de 120 mg administrada con agua antes de"
SECOND = "cada comida principal. Se han descrito reacciones graves en pacientes que tomaban"


def paragraphs(path):
    [document], _ = load(path)
    return document.text.split("\n\n"), [section.number for section in document.sections]


def test_a_pdf_loses_its_headers_and_footers_and_its_lines_are_joined(tmp_path):
    def page(number, *body):
        return [(60, 810, "Ficha técnica de Ejemplol"), *body, (280, 30, f"{number} de 2")]

    first = page(1, (60, 160, "4.2 Posología y forma de administración"), (60, 140, FIRST), (60, 128, SECOND))
    second = page(
        2,
        *[(60, 720, "Warfarina."), (60, 690, "4.8"), (100, 690, "Reacciones adversas")],
        *[(60, 670, "Trastornos digestivos"), (300, 670, "Náuseas"), (300, 658, "Diarrea")],
    )
    assert paragraphs(save(tmp_path, "a.pdf", pdf([first, second]))) == (
        [
            *("4.2 Posología y forma de administración", f"{FIRST} {SECOND} Warfarina.", "4.8 Reacciones adversas"),
            *("Trastornos digestivos", "Náuseas", "Diarrea"),
        ],
        ["4.2", "4.8"],
    )


@pytest.mark.parametrize(
    ("end", "start", "word"), [("trata-", "miento", "tratamiento"), ("maníaco-", "depresivo", "maníaco-depresivo")]
)
def test_a_hyphen_at_a_line_end_stays_only_in_a_word_that_has_one(tmp_path, end, start, word):
    page = [
        (60, 700, f"El tratamiento debe interrumpirse si el paciente no responde al {end}"),
        (60, 688, f"{start} inicial."),
    ]
    assert paragraphs(save(tmp_path, "a.pdf", pdf([page])))[0][0].endswith(f"al {word} inicial.")


def test_a_pdf_with_no_text_layer_says_so(tmp_path):
    with pytest.raises(InputError, match="no text layer"):
        load(save(tmp_path, "scan.pdf", pdf([[], []], picture=True)))


def test_a_scanned_page_among_others_is_reported(tmp_path):
    _, notices = load(save(tmp_path, "a.pdf", pdf([[(60, 700, FIRST)], []], picture=True)))
    assert "no text layer, and were not read: 1 (a.pdf, page 2)" in notices


def test_word_gives_paragraphs_tables_and_the_numbers_that_it_counts_itself(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidencial"
    document.add_paragraph("NOMBRE DEL MEDICAMENTO", style="List Number")
    document.add_paragraph("Ejemplol 5 mg")
    document.add_paragraph("COMPOSICIÓN", style="List Number")
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "Lactosa", "20 mg"
    document.save(tmp_path / "a.docx")
    expected = ["1. NOMBRE DEL MEDICAMENTO", "Ejemplol 5 mg", "2. COMPOSICIÓN", "Lactosa", "20 mg"]
    assert paragraphs(tmp_path / "a.docx") == (expected, ["1", "2"])


def test_a_web_page_gives_what_a_browser_shows(tmp_path):
    page = (
        "<title>No</title><script>no()</script><nav>Inicio</nav><h2>4.3 Contraindicaciones</h2>"
        "<p>Hiper<b>sensibilidad</b>\n a la lactosa &amp; soja<!-- no --><ul><li>Colestasis<li hidden>No</ul>"
    )
    expected = ["4.3 Contraindicaciones", "Hipersensibilidad a la lactosa & soja", "Colestasis"]
    assert paragraphs(save(tmp_path, "a.html", page)) == (expected, ["4.3"])


def test_an_spc_saved_as_text_is_cleaned_like_its_pdf(tmp_path):
    text = f"Ejemplol\n4.2 Posología y forma de administración\n{FIRST}\n1 de 2\n\fEjemplol\ncada comida.\n2 de 2\n"
    expected = ["4.2 Posología y forma de administración", f"{FIRST} cada comida."]
    assert paragraphs(save(tmp_path, "a.txt", text)) == (expected, ["4.2"])


@pytest.mark.parametrize("edges", [(40, 300), (40, 205), (40, 220, 400)])
def test_columns_that_are_drawn_row_by_row_are_read_one_after_another(tmp_path, edges):
    columns = [[f"esta es la frase {row} de la parte {edge}" for row in range(6)] for edge in edges]
    rows = [(edge, 700 - 12 * row, lines[row]) for row in range(6) for edge, lines in zip(edges, columns, strict=True)]
    found, _ = paragraphs(save(tmp_path, "a.pdf", pdf([[(40, 740, FIRST), *rows]])))
    assert " ".join(found) == " ".join([FIRST, *(line for lines in columns for line in lines)])


def test_a_table_with_long_cells_is_still_read_in_rows(tmp_path):
    cells = [(edge, 700 - 12 * row, f"Celda {row} de la parte {edge}") for row in range(6) for edge in (40, 300)]
    assert paragraphs(save(tmp_path, "a.pdf", pdf([cells])))[0] == [text for _, _, text in cells]
