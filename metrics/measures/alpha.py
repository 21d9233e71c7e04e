"""Krippendorff's unitizing alpha (2004), in characters, over the documents joined in the order of their ids.

A rater's units of one label cannot overlap, so those that do are merged; a fragmented span is one unit from its
start to its end. Documents with the same number of raters form one continuum, and the continua are pooled.
"""

from collections import defaultdict
from itertools import combinations

import numpy as np
from msgspec import Struct

from metrics.measures.facts import Facts

Units = tuple[np.ndarray, np.ndarray]  # starts and ends, in order and not overlapping


class Disagreement(Struct, frozen=True):
    """The observed and the expected disagreement (Do and De), as sums that add over labels and continua."""

    observed: float = 0
    expected: float = 0
    spans: int = 0
    merged: int = 0

    def __add__(self, other: "Disagreement") -> "Disagreement":
        return Disagreement(
            self.observed + other.observed,
            self.expected + other.expected,
            self.spans + other.spans,
            self.merged + other.merged,
        )

    @property
    def alpha(self) -> float | None:
        return 1 - self.observed / self.expected if self.expected else None


def by_label(sheets: Facts, spans: Facts) -> dict[str, Disagreement]:
    """Each label's disagreement. `sheets` has a row for each rater of a document, and `spans` their final spans.

    Other people's spans are left out.
    """
    documents = sheets.group("document")
    raters_of_document, lengths = documents.sum(), documents.pick(sheets["length"])
    sheet_of_span = spans.rows_in(sheets, "document", "annotator")
    known = sheet_of_span >= 0
    spans, sheet_of_span = spans.where(known), sheet_of_span[known]
    seats = documents.ranks(sheets["annotator"])

    found: dict[str, Disagreement] = defaultdict(Disagreement)
    document_of_span = documents.of_row[sheet_of_span]
    for raters in np.unique(raters_of_document[raters_of_document > 1]).tolist():
        joined = raters_of_document == raters
        length, inside = int(lengths[joined].sum()), joined[document_of_span]
        offsets = _starts(lengths * joined)[document_of_span[inside]]
        own = spans.where(inside)
        labels, starts, ends = own.group("label"), own["start"] + offsets, own["end"] + offsets
        lanes = labels.of_row * raters + seats[sheet_of_span[inside]]
        order = np.argsort(lanes * (length + 1) + starts)
        cuts = np.searchsorted(lanes[order], np.arange(1, labels.size * raters))
        units = list(zip(np.split(starts[order], cuts), np.split(ends[order], cuts), strict=True))
        for place, label in enumerate(own.keys(labels, "label")):
            found[label] += disagreement(units[place * raters : (place + 1) * raters], length)
    return dict(found)


def disagreement(raters: list[Units], length: int) -> Disagreement:
    """Do and De for one label on [0, length), both multiplied by R L², which weighs continua by their size.

    R is the number of raters, and L the length.
    """
    spans = sum(len(starts) for starts, _ in raters)
    raters = [_merged(*units) for units in raters]
    sizes = np.concatenate([ends - starts for starts, ends in raters]).astype(float)
    gaps = np.sort(np.concatenate([np.append(starts, length) - np.append(0, ends) for starts, ends in raters]))
    # For each unit: the gaps that are shorter than it, and the number of places where it would fit in the others.
    too_short = np.searchsorted(gaps, sizes)
    room = gaps.sum() - np.append(0, np.cumsum(gaps))[too_short] - (len(gaps) - too_short) * (sizes - 1)
    by_chance = np.sum((len(sizes) - 1) / 3 * (2 * sizes**3 - 3 * sizes**2 + sizes) + sizes**2 * room)
    positions = len(raters) * length
    return Disagreement(
        observed=2 * sum(_distance(*pair) for pair in combinations(raters, 2)) / (len(raters) - 1),
        expected=float(2 * positions * by_chance / (positions * (positions - 1) - np.sum(sizes * (sizes - 1)))),
        spans=spans,
        merged=spans - len(sizes),
    )


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.cumsum(sizes) - sizes


def _merged(starts: np.ndarray, ends: np.ndarray) -> Units:
    if not len(starts):
        return starts, ends
    reach = np.maximum.accumulate(ends)
    apart = starts[1:] >= reach[:-1]
    return starts[np.append(True, apart)], reach[np.append(apart, True)]


def _distance(one: Units, other: Units) -> float:
    """Between two raters: the squared offsets of the ends of units that overlap, and squared sizes of the rest."""
    since, until = np.searchsorted(other[1], one[0], side="right"), np.searchsorted(other[0], one[1])
    overlaps = until - since
    ours = np.repeat(np.arange(len(overlaps)), overlaps)
    theirs = np.arange(len(ours)) + np.repeat(since - _starts(overlaps), overlaps)
    distance = np.sum((one[0][ours] - other[0][theirs]) ** 2 + (one[1][ours] - other[1][theirs]) ** 2)
    for (starts, ends), met in ((one, ours), (other, theirs)):
        distance += np.sum(np.delete(ends - starts, met) ** 2)
    return float(distance)
