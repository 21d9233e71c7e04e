"""Rows from CSV, TSV and spreadsheets, as people really save them."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from annotator.formats import limits
from annotator.formats.archives import open_zip
from annotator.formats.columns import ID_NAMES, TEXT_NAMES, named
from annotator.formats.inputs import BLOCK_BYTES, InputFile
from annotator.formats.notices import Notices

ZIP_MARK, OLD_EXCEL_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
NO_SEPARATOR = "\x1f"
SAMPLE_ROWS = 200
FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_FILLED_CELL = re.compile(rb'\br="([A-Z]{1,9})(\d{1,12})"[^<>]*(?<!/)>')
_ROW_MARKS: tuple[str, ...] = (r"\t", r"^[\w-]{0,20}\d[,;](?!\d| )", r'^".*"[,;|]"', r"^[^|]+\|[\w-]{0,20}\d$")
_ROW_MARKS += (r"^[^\s|]+\|[\d/:.T -]+\|[^|]",)  # a log: who, when and what
_TOTAL = re.compile(r"(?i)\s*(?:grand |sub)?total(?:s|es| general)?\b[\W\d]*")
csv.field_size_limit(limits.LINE_CHARACTERS)


class Row(NamedTuple):
    line: int  # as an editor or a spreadsheet shows it
    cells: list[str]  # untrimmed, but without the empty ones at the end


def read_rows(path: Path, notices: Notices | None = None) -> Iterator[Row]:
    """The rows that hold anything, header and title included. Of a workbook, those of its first sheet."""
    file = InputFile.at(path, notices=notices)
    for index, (name, rows) in enumerate(sheets(file)):
        if index:
            file.note("Sheets left out, since only the first is read", f"sheet {name}")
        else:
            yield from rows


def without_title(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows from the header on: a title above a table of several columns fills only one cell."""
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in sample]
    usual = max(Counter(filled).most_common(), key=lambda pair: pair[::-1], default=(0, 0))[0]
    start = next((index for index, count in enumerate(filled) if count >= min(usual, max(2, usual * 0.6))), 0)
    return chain(sample[start:], rows)


def is_workbook(file: InputFile) -> bool:
    return file.start(4) in (ZIP_MARK, OLD_EXCEL_MARK)


def sheets(file: InputFile) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet's name and rows. A text file is one sheet without a name."""
    if is_workbook(file):
        for name, rows in _workbook(file):
            yield name, _without_total(rows, file)
    elif file.suffix.startswith(".xls") and file.head().lstrip().startswith("<"):
        raise file.error("this is a web page or XML with a spreadsheet's name. Open it in Excel and save it as .xlsx.")
    else:
        yield "", _without_total(_separated(file), file)


def _without_total(rows: Iterator[Row], file: InputFile) -> Iterator[Row]:
    """Below a table of several columns, a last row of "Total" and numbers is none of its records."""
    last, width = next(rows, None), 0
    for row in rows:
        assert last
        yield last
        last, width = row, len(last.cells)
    if last and width > 1 and _TOTAL.fullmatch(" ".join(last.cells)):
        file.note("Rows left out because they hold a total", f"line {last.line}")
    elif last:
        yield last


def as_text_cell(value: str) -> str:
    """A CSV cell that a spreadsheet will not run as a formula."""
    return f"'{value}" if FORMULA.match(value) else value


def from_text_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _filled(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, cells in rows:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(line, cells)


def _separated(file: InputFile) -> Iterator[Row]:
    head = file.head()
    declared = re.match(r'(?i)"?sep=(.)"?[\r\n]', head)
    separator = declared[1] if declared else find_separator(head, "\t" if file.suffix != ".csv" else ",")
    # Programs write TSV, and lists of one column, both with and without quoting. Then a quote mark is just text.
    quoted = separator in ",;" or _is_quoted(file, separator)
    spaced = head.count(f"{separator} ") == head.count(separator) or head.partition("\n")[0].count(f"{separator} ") > 2
    reader = csv.reader(
        file.lines(),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
        skipinitialspace=spaced,
    )

    def numbered() -> Iterator[tuple[int, list[str]]]:
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            cause = 'a quote mark (") is not closed, or stands inside a quoted cell without being doubled.'
            raise file.error(cause, f"line {line}") from error

    return _filled(islice(numbered(), 1 if declared else 0, None))


def _is_quoted(file: InputFile, separator: str) -> bool:
    try:
        for _ in csv.reader(file.lines(), delimiter=separator, strict=True):
            pass
    except csv.Error:
        return False
    return True


def find_separator(head: str, likeliest: str) -> str:
    """The separator that cuts most rows into the same number of cells, or NO_SEPARATOR for a single column."""

    lines = [line for line in head.splitlines()[:SAMPLE_ROWS] if line.strip()]
    if len(lines) > 1 and _heads_one_column(*lines[:2]):
        return NO_SEPARATOR
    scores = {separator: _regularity(head, separator) for separator in dict.fromkeys(likeliest + "\t;,|")}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.5 else NO_SEPARATOR


def looks_like_table(lines: list[str]) -> bool:
    """For a .txt: a header, or tabs throughout, or a code and a separator at the start of every line."""
    if len(lines) < 2:
        return False
    cells = re.split(r"[;,|\t]", lines[0])
    if len(cells) > 1 and named(cells, TEXT_NAMES) and all(len(cell.split()) < 4 for cell in cells):
        return bool(named(cells, (*TEXT_NAMES[:2], *ID_NAMES)))
    return any(sum(bool(re.search(mark, line.strip())) for line in lines) >= 0.9 * len(lines) for mark in _ROW_MARKS)


def _heads_one_column(first: str, second: str) -> bool:
    """Not if it is the title above a header."""
    headings = (*TEXT_NAMES, *ID_NAMES)
    alone = re.fullmatch(r'[\w "]+', first) and named([first], TEXT_NAMES)
    return bool(alone) and not named(re.split(r"[\t;,|]", second), headings)


def _regularity(head: str, separator: str) -> float:
    sample = islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), SAMPLE_ROWS)
    rows = [row for row in sample if any(cell.strip() for cell in row)]
    # A title may stand above the header, and rows may lack their last cells.
    first = next((index for index, row in enumerate(rows[:6]) if len(row) > 1), None)
    if first is None:
        return 0
    widths = [len(row) for row in rows[first:]]
    [(usual, count)] = Counter(width for width in widths if width > 1).most_common(1)
    share = (count + sum(1 < width < usual for width in widths) / 2) / (len(widths) + first / 2)
    if separator == "\t":  # texts hold commas and semicolons, but hardly ever tabs
        return share + 0.3
    spaced = [cell.startswith(" ") for row in rows for cell in row[1:]]
    is_punctuation = sum(spaced) > 0.8 * len(spaced) and count < 0.9 * len(widths)
    return 0 if is_punctuation else share


def _check_extent(file: InputFile) -> None:
    """The reader keeps every cell up to the farthest, so one stray value could take all the memory."""
    with open_zip(file) as archive:
        for member in archive.infolist():
            if not re.search(r"(?i)(sheet[^/]*|strings)\.xml$", member.filename):
                continue
            limits.check_size(member.file_size, 5 * limits.WHOLE_FILE_BYTES, file.place, "unpacks to")
            widest, last = b"A", 1
            with archive.open(member) as stream:
                while block := stream.read(BLOCK_BYTES) + stream.readline(1000):
                    if cells := _FILLED_CELL.findall(block):
                        widest = max({widest, *(column for column, _ in cells)}, key=lambda name: (len(name), name))
                        last = max(last, *(int(row) for _, row in cells))
            if last * sum((letter - 64) * 26**place for place, letter in enumerate(widest[::-1])) > limits.SHEET_CELLS:
                cause = f"a sheet reaches to {widest.decode()}{last}, over the limit of {limits.SHEET_CELLS:,} cells."
                raise file.error(f"{cause} Delete any stray cell, or save it as CSV.")


def _workbook(file: InputFile) -> Iterator[tuple[str, Iterator[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if file.start(4) == ZIP_MARK:
        _check_extent(file)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content()))
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                file.note("Hidden sheets left out", f"sheet {about.name}")
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.start:
                yield about.name, _filled(enumerate(([*map(_shown, row)] for row in sheet.iter_rows()), 1))
    except CalamineError as error:
        raise file.error(f"this is no spreadsheet, or it is damaged or locked with a password ({error}).") from error


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
