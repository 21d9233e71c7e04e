"""Makes paragraphs of the words on pages, from where they stand."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from annotator.formats.parts.page_columns import Word, by_columns
from annotator.text.boundaries import FULL_LINE, STARTS_ITEM, ends_open
from annotator.text.cleaning import BREAK_HYPHEN, page_furniture, tidy
from annotator.text.sections import HEADING, is_title

MARGIN = 0.12  # the share of a page's height, at top and bottom, in which headers and footers stand
# In heights of a line:
CELL_GAP = 2.0  # between two cells of a row
PARAGRAPH_GAP = 0.45  # between two lines, beyond the usual
PICTURE_GAP = 2.0  # the same, in a sentence that plainly goes on: a symbol may have pushed the line down
LONGEST_LINE = 5000  # characters
NEAR = 12  # lines that are looked at to find the right edge of a column or a cell
_MID_SENTENCE = re.compile(r"[)\],;%]|\(?[<>≤≥=±]|\(\d")
_MARKER = re.compile(r"\W|\(?\w{1,4}\)|[\d.]+|[A-Za-z]\.?|.*:")


class Page(NamedTuple):
    words: list[Word]
    top: float
    bottom: float


class Line(Struct):
    text: str
    left: float
    right: float
    top: float
    bottom: float
    first_word: float  # its width
    page: int

    @property
    def height(self) -> float:
        return max(self.top - self.bottom, 1)


def paragraphs(pages: list[Page]) -> Iterator[str]:
    lines = _body(pages)
    leading = _usual_gap(lines)
    paragraph: list[str] = []
    for index, line in enumerate(lines):
        if paragraph and not _continues(lines, index, leading, paragraph[0]):
            yield _joined(paragraph)
            paragraph = []
        paragraph.append(line.text)
    yield _joined(paragraph)


def _joined(lines: list[str]) -> str:
    return re.sub(rf"(?:{BREAK_HYPHEN}|(?<=\w)-)\n", BREAK_HYPHEN, "\n".join(lines))


def _body(pages: list[Page]) -> list[Line]:
    lines = [_lines(page, number) for number, page in enumerate(pages)]

    def in_margin(line: Line) -> bool:
        _, top, bottom = pages[line.page]
        return line.bottom > top - (top - bottom) * MARGIN or line.top < bottom + (top - bottom) * MARGIN

    furniture = page_furniture([[line.text for line in page if in_margin(line)] for page in lines])
    return [line for page in lines for line in page if not (in_margin(line) and line.text in furniture[line.page])]


def _lines(page: Page, number: int) -> list[Line]:
    """A row of a table gives a line for each cell."""
    lines: list[Line] = []
    for word in by_columns(page.words):
        if not (text := tidy(word.text)):
            continue
        if lines and len(lines[-1].text) < LONGEST_LINE and _is_on(lines[-1], word):
            line = lines[-1]
            line.text += f" {text}" if word.spaced or word.left - line.right > line.height / 5 else text
            line.right = word.right
        else:
            lines.append(Line(text, word.left, word.right, word.top, word.bottom, word.right - word.left, number))
    return lines


def _is_on(line: Line, word: Word) -> bool:
    shared = min(line.top, word.top) - max(line.bottom, word.bottom)
    gap = (word.left - line.right) / line.height
    if shared < 0.4 * min(line.height, word.top - word.bottom) or gap < -1:
        return False
    return gap < CELL_GAP or (len(line.text) < FULL_LINE and bool(_MARKER.fullmatch(line.text)))


def _usual_gap(lines: list[Line]) -> float:
    gaps = sorted(
        (above.bottom - below.top) / above.height
        for above, below in pairwise(lines)
        if above.page == below.page and len(above.text) > FULL_LINE and below.text[0].islower()
    )
    return gaps[len(gaps) // 2] if gaps else 0.2


def _continues(lines: list[Line], index: int, leading: float, opening: str) -> bool:
    above, line = lines[index - 1], lines[index]
    if above.text.endswith(BREAK_HYPHEN):
        return True
    open_ended, long = ends_open(above.text), len(above.text) > FULL_LINE
    if (STARTS_ITEM.match(line.text) or _is_heading(line.text)) and not (open_ended and line.text[0].isdigit()):
        return False
    lower = bool(_MID_SENTENCE.match(line.text)) or line.text.lstrip("(“\"'«")[:1].islower()
    unfinished = long and lower and not above.text.endswith((".", ";", ":"))
    gap = (above.bottom - line.top) / above.height
    turned = line.page != above.page or (gap < -3 and len(above.text) > FULL_LINE / 2)  # to a new page or column
    below = -0.6 < gap < leading + (PICTURE_GAP if unfinished else PARAGRAPH_GAP) and _share_a_column(above, line)
    if not (turned or below):
        return False
    if open_ended or unfinished or (below and opening.isupper() and line.text.isupper() and _is_heading(opening)):
        return True
    if not lower and (_is_heading(opening) or abs(line.height - above.height) > 1.5):
        return False
    return (long or (lower and not above.text.endswith(":"))) and _is_full(lines, index, above)


def _share_a_column(one: Line, other: Line) -> bool:
    return one.left < other.right and other.left < one.right


def _is_heading(text: str) -> bool:
    return bool((match := HEADING.fullmatch(text)) and is_title(match[1], match[2]))


def _is_full(lines: list[Line], index: int, above: Line) -> bool:
    """Whether the next line's first word had no room on this one. Lower case may go on within a narrow cell."""
    line = lines[index]
    column = [
        other
        for other in lines[max(0, index - NEAR) : index + NEAR]
        if other.page == above.page and _share_a_column(above, other)
    ]
    if line.text[0].islower() and len(above.text) <= FULL_LINE:
        column = [above, line]
        if len(above.text.split()) < 2:
            return False
    return above.right + line.first_word + above.height / 2 > max((other.right for other in column), default=0)
