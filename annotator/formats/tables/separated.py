"""Text with a separator between its cells: finding which, and reading its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from annotator.formats.reading import limits
from annotator.formats.reading.inputs import InputFile
from annotator.formats.tables.columns import ID_NAMES, SAMPLE_ROWS, SURE_TEXT_NAMES, TEXT_NAMES, named

NO_SEPARATOR = "\x1f"
_ROW_MARKS = (
    r"\t",
    r"^[\w-]{0,20}\d[,;](?!\d| )",  # a code, then the text
    r'^".*"[,;|]"',  # quoted cells
    r"^[^|]+\|[\w-]{0,20}\d$",  # the text, then a code
    r"^[^\s|]+\|[\d/:.T -]+\|[^|]",  # a log: who, when and what
)


def rows(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, after the number of the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))  # `csv` has no limit for one reader
    head = file.head()
    declared = re.match(r'(?i)"?sep=(.)"?[\r\n]', head)
    separator = declared[1] if declared else _find_separator(head, "\t" if file.suffix != ".csv" else ",")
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
                if reader.line_num > line and (separator == NO_SEPARATOR or _swallows_rows(cells, separator)):
                    file.note("Rows that take in several lines between quote marks, which may be stray", f"line {line}")
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            cause = 'a quote mark (") is not closed, or stands inside a quoted cell without being doubled.'
            raise file.error(cause, f"line {line}") from error

    return islice(numbered(), 1 if declared else 0, None)


def _is_quoted(file: InputFile, separator: str) -> bool:
    """Not if quoting fails, or if its only cells of several lines would be whole rows between two stray marks."""
    reader = csv.reader(file.lines(), delimiter=separator, strict=True)
    swallowing = set()
    try:
        line = 0
        for cells in reader:
            if reader.line_num > line + 1:
                swallowing.add(_swallows_rows(cells, separator))
            line = reader.line_num
    except csv.Error:
        return False
    return swallowing != {True}


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether each line of a row that has several looks like a row itself."""
    lines = (line[0].split(separator) for line in re.finditer("[^\r\n]+", separator.join(cells)))
    if len(first := next(lines, [])) < 2:
        return False
    shape = re.sub(r"\d+", "0", first[0])
    numbered, as_wide = "0" in shape, separator not in ",;"
    for row in lines:
        numbered = numbered and re.sub(r"\d+", "0", row[0][:200]) == shape
        as_wide = as_wide and len(row) == len(first)
        if len(row) < 2 or not row[0].strip() or not (numbered or as_wide):
            return False
    return not any('"' in cell for cell in cells if "\n" in cell or "\r" in cell)  # whoever doubles marks is quoting


def _find_separator(head: str, likeliest: str) -> str:
    """The separator that cuts most rows into the same number of cells, or NO_SEPARATOR for a single column."""
    lines = [line for line in head.splitlines()[:SAMPLE_ROWS] if line.strip()]
    if len(lines) > 1 and _heads_one_column(*lines[:2]):
        return NO_SEPARATOR
    scores = {separator: _regularity(head, separator) for separator in dict.fromkeys(likeliest + "\t;,|")}
    # A header on the first line decides, or a tab in each of a few texts would make a title of it.
    headed = [one for one in scores if scores[one] > 0.5 and _is_header(lines[0].split(one))]
    best = max(headed or scores, key=scores.__getitem__)
    return best if scores[best] > 0.5 else NO_SEPARATOR


def looks_like_table(lines: list[str]) -> bool:
    """Whether a .txt is a table: it has a header, or tabs throughout, or a code and a separator on every line."""
    if len(lines) < 2:
        return False
    cells = re.split(r"[;,|\t]", lines[0])
    if len(cells) > 1 and named(cells, TEXT_NAMES) and all(len(cell.split()) < 4 for cell in cells):
        return bool(named(cells, (*SURE_TEXT_NAMES, *ID_NAMES)))
    return any(sum(bool(re.search(mark, line.strip())) for line in lines) >= 0.9 * len(lines) for mark in _ROW_MARKS)


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(named(cells, SURE_TEXT_NAMES))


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
