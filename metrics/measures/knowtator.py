"""Knowtator's agreement: matches / (matches + non-matches), counting annotations."""

import numpy as np
from msgspec import Struct

from metrics.measures.facts import Facts
from metrics.measures.units import unit_columns


class Matched(Struct, frozen=True):
    """A number of annotations, and how many of them match by each of Knowtator's criteria."""

    annotations: int
    strict: int  # label and offsets
    lenient: int  # label, and offsets that overlap
    offsets: int  # offsets, whatever the label


def pairwise(pairs: Facts, differences: Facts) -> Matched:
    """Matches pooled over the pairs, so that an annotation counts once for each colleague."""
    exact, partial = 2 * pairs.total("exact"), 2 * pairs.total("partial")
    annotations = exact + partial + pairs.total("only_first") + pairs.total("only_second")
    return Matched(annotations, exact, exact + partial, exact + len(differences.where(kind="category")))


def all_way(annotations: int, differences: Facts) -> Matched:
    """Matches among so many annotations, each counted once: one matches only if all who were compared have it."""
    missed = np.zeros(3, int)  # strictly, leniently, and by offsets
    for piece in differences.in_pieces():
        owners = np.where(piece["side"], piece["second"], piece["first"])
        spans = piece.plus(owner=owners).group(*unit_columns(piece), "owner", "place")
        lacking = piece.has("overlapped", 0), ~piece.has("kind", "category")
        missed += [spans.size, *(np.count_nonzero(spans.sum(each)) for each in lacking)]
    return Matched(annotations, *(annotations - missed).tolist())
