"""Knowtator's agreement: matches / (matches + non-matches), counting annotations."""

import numpy as np
from msgspec import Struct

from metrics.measures.facts import Facts


class Matched(Struct, frozen=True):
    annotations: int
    strict: int  # label and offsets
    lenient: int  # label, and offsets that overlap
    offsets: int  # offsets, whatever the label


def pairwise(pairs: Facts, differences: Facts) -> Matched:
    """Pooled over the pairs, so an annotation counts once for each colleague."""
    exact, partial = 2 * pairs.total("exact"), 2 * pairs.total("partial")
    annotations = exact + partial + pairs.total("only_first") + pairs.total("only_second")
    return Matched(annotations, exact, exact + partial, exact + len(differences.where(kind="category")))


def all_way(annotations: int, differences: Facts) -> Matched:
    """Of these, each counted once, one matches only if everyone that it was compared with has it too."""
    owners = np.where(differences["side"], differences["second"], differences["first"])
    spans = differences.plus(owner=owners).group("document", "owner", "place")
    missed_leniently = np.count_nonzero(spans.sum(differences.has("overlapped", 0)))
    missed_offsets = np.count_nonzero(spans.sum(~differences.has("kind", "category")))
    return Matched(annotations, *(annotations - int(n) for n in (spans.size, missed_leniently, missed_offsets)))
