"""What two sets of annotations have in common, as counts that add. Precision, recall and F are derived last."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from annotator.text.annotations import A
from annotator.text.pairing import Pairing, pair_for_agreement

MatchCriterion = Literal["lenient", "strict", "mean"]  # when two annotations count as the same
# What an overlap with other boundaries is worth. "mean" gives the mean of strict and lenient F, as in GATE.
PARTIAL_CREDIT: dict[MatchCriterion, float] = {"lenient": 1, "strict": 0, "mean": 0.5}


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


class Matches(Struct, frozen=True, gc=False):
    """How many annotations two sets share exactly, share with other boundaries, and have alone.

    For precision and recall, the first set is the reference.
    """

    exact: int = 0
    partial: int = 0
    only_first: int = 0
    only_second: int = 0

    def __add__(self, other: "Matches") -> "Matches":
        return Matches(
            self.exact + other.exact,
            self.partial + other.partial,
            self.only_first + other.only_first,
            self.only_second + other.only_second,
        )

    @property
    def first(self) -> int:
        return self.exact + self.partial + self.only_first

    @property
    def second(self) -> int:
        return self.exact + self.partial + self.only_second

    def matched(self, match: MatchCriterion) -> float:
        return self.exact + PARTIAL_CREDIT[match] * self.partial

    def precision(self, match: MatchCriterion) -> float | None:
        return ratio(self.matched(match), self.second)

    def recall(self, match: MatchCriterion) -> float | None:
        return ratio(self.matched(match), self.first)

    def f(self, match: MatchCriterion) -> float | None:
        return ratio(2 * self.matched(match), self.first + self.second)


def by_label(first: Iterable[A], second: Iterable[A]) -> dict[str, Matches]:
    """Pairs two sets of annotations, and counts each label's matches."""
    return count_pairing(pair_for_agreement(first, second))


def count_pairing(pairing: Pairing) -> dict[str, Matches]:
    return {label: Matches(*four) for label, four in tallies(pairing).items()}


def tallies(pairing: Pairing) -> dict[str, list[int]]:
    """By label, the four counts of a Matches."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for one, _ in pairing.identical:
        counts[one.label][0] += 1
    for one, _ in pairing.boundary:
        counts[one.label][1] += 1
    for one in pairing.only_first:
        counts[one.label][2] += 1
    for one in pairing.only_second:
        counts[one.label][3] += 1
    return counts
