"""Puts a page's words in reading order where its columns were drawn row by row. A table stays in rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

GUTTER = 0.7  # the least gap between two columns, in heights of a line
FEWEST_ROWS = 5
FEWEST_WORDS = 4  # in a line of prose


class Word(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    bottom: float
    spaced: bool  # from the word before


Row = list[Word]


def by_columns(words: list[Word]) -> Iterator[Word]:
    """The words in reading order: down one column, and then the next."""
    rows: list[Row] = []
    for word in words:
        if rows and word.left > rows[-1][-1].left and word.bottom < rows[-1][-1].top and word.top > rows[-1][-1].bottom:
            rows[-1].append(word)
        else:
            rows.append([word])
    return chain.from_iterable(_ordered(rows))


def _ordered(rows: list[Row]) -> list[Row]:
    """Splits at the edge where most words start after a wide gap, and then looks for more columns on each side."""
    pairs = (pair for row in rows for pair in pairwise(row))
    starts = Counter(round(b.left) for a, b in pairs if b.left - a.right > GUTTER * (a.top - a.bottom))
    if not starts or (commonest := starts.most_common(1)[0])[1] < FEWEST_ROWS:
        return rows
    edge, ordered = commonest[0] - 2, []
    for crosses, run in groupby(rows, lambda row: any(word.left < edge < word.right for word in row)):
        together = list(run)
        left = [part for row in together if (part := [word for word in row if word.left < edge])]
        right = [part for row in together if (part := [word for word in row if word.left >= edge])]
        shared = len(left) + len(right) - len(together)
        are_columns = not crosses and shared >= FEWEST_ROWS and _is_prose(left) and _is_prose(right)
        ordered += _ordered(left) + _ordered(right) if are_columns else together
    return ordered


def _is_prose(rows: list[Row]) -> bool:
    """Most of its lines go on from the one above, which the cells of a table seldom do."""
    return 2 * sum(len(row) >= FEWEST_WORDS and row[0].text[0].islower() for row in rows) > len(rows)
