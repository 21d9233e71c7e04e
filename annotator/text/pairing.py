"""Pairs two sets of annotations of one kind, one to one. The result does not depend on the order in which they come."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from operator import itemgetter
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

from annotator.text.annotations import Key
from annotator.text.crowding import crowded
from annotator.text.overlaps import overlapping_pairs
from annotator.text.span import Span


class HasKey(Protocol):
    """An annotation, or an item of any other layer."""

    @property
    def key(self) -> Key: ...

    @property
    def label(self) -> str: ...


A = TypeVar("A", bound=HasKey)
Pairs = list[tuple[A, A]]
Keyed = dict[Key, A]


class Pairing(Struct, Generic[A], gc=False):
    """Two sets of annotations, sorted into the pairs that correspond and those that are left over."""

    identical: Pairs[A]  # same place and label
    relabelled: Pairs[A]  # same place, another label
    boundary: Pairs[A]  # spans of one label that overlap; `layer_pairing` has the other layers' near matches
    only_first: list[A]
    only_second: list[A]


def pair_for_divergence(first: Iterable[A], second: Iterable[A]) -> Pairing[A]:
    """Pairs identical ones, then those in the same place, then the largest matching of same-label overlaps."""
    return pair_keyed(keyed(first), keyed(second), across_labels=True)


def pair_for_agreement(first: Iterable[A], second: Iterable[A]) -> Pairing[A]:
    """Pairs within each label: identical ones, then the largest matching of the rest. `relabelled` stays empty."""
    return pair_keyed(keyed(first), keyed(second), across_labels=False)


def keyed(annotations: Iterable[A]) -> Keyed[A]:
    """The annotations by key, in reading order."""
    return dict(sorted([(one.key, one) for one in annotations], key=itemgetter(0)))


def pair_keyed(first: Keyed[A], second: Keyed[A], *, across_labels: bool) -> Pairing[A]:
    """Pairs sets that are `keyed` already. That is for sets that are paired again: keying takes as long as pairing."""
    identical: Pairs[A] = []
    relabelled: Pairs[A] = []
    boundary: Pairs[A] = []
    left, unpaired = [], second.copy()
    for key, one in first.items():
        if same := unpaired.pop(key, None):
            identical.append((one, same))
        else:
            left.append(one)
    right = list(unpaired.values())
    if left and right and across_labels:
        relabelled, left, right = pair_same(lambda one: one.key[0], left, right)
    if left and right and isinstance(left[0], Span):  # nothing else has boundaries
        boundary, left, right = _pair_overlapping(left, right)
    return Pairing(identical, relabelled, boundary, left, right)


def pair_same(place: Callable[[A], Any], left: list[A], right: list[A]) -> tuple[Pairs[A], list[A], list[A]]:
    """Pairs those that have the same place. Returns the pairs, and what is left of each side."""
    waiting: dict[Any, list[A]] = {}
    for one in right:
        waiting.setdefault(place(one), []).append(one)
    pairs, unpaired = [], []
    for one in left:
        if equal := waiting.get(place(one)):
            pairs.append((one, equal.pop(0)))
        else:
            unpaired.append(one)
    return pairs, unpaired, [one for rest in waiting.values() for one in rest] if pairs else right


def _pair_overlapping(left: list[Any], right: list[Any]) -> tuple[Pairs[Any], list[Any], list[Any]]:
    if len(left) == len(right) == 1:  # the usual case in a short text
        one, other = left[0], right[0]
        return ([(one, other)], [], []) if one.label == other.label and one.overlaps(other) else ([], left, right)
    partner_of_left = (_match_by_ends if crowded(left + right) else _match)(left, right)
    taken = set(partner_of_left.values())
    return (
        [(left[one], right[other]) for one, other in sorted(partner_of_left.items())],
        [span for index, span in enumerate(left) if index not in partner_of_left],
        [span for index, span in enumerate(right) if index not in taken],
    )


def _match(left: list[Span], right: list[Span]) -> dict[int, int]:
    """The largest matching: for the place of a left span, that of its partner."""
    candidates = _overlaps(left, right)
    partner_of_right: dict[int, int] = {}
    partner_of_left: dict[int, int] = {}
    for index in sorted(candidates):
        _augment(index, candidates, partner_of_left, partner_of_right)
    return partner_of_left


def _match_by_ends(left: list[Span], right: list[Span]) -> dict[int, int]:
    """The same without listing the overlaps: the span that ends first takes the partner that ends first.

    That is a largest matching of unbroken spans. Of fragmented ones it may pair fewer than could be.
    """
    sides, partner_of_left = (left, right), {}
    ends, starts = 0, 1  # at one offset the ends come first, since touching spans do not overlap
    events = sorted(
        (offset, event, side, place)
        for side, spans in enumerate(sides)
        for place, span in enumerate(spans)
        for offset, event in ((span.start, starts), (span.end, ends))
    )
    unpaired: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)  # by side and label: heaps of ends
    for _, event, side, place in events:
        span = sides[side][place]
        own, others = unpaired[side, span.label], unpaired[1 - side, span.label]
        if event == starts:
            heappush(own, (span.end, place))
        elif own and own[0][1] == place:
            heappop(own)
            if others and span.overlaps(sides[1 - side][others[0][1]]):
                partner = heappop(others)[1]
                partner_of_left.update({partner: place} if side else {place: partner})
    return partner_of_left


def _overlaps(left: list[Span], right: list[Span]) -> dict[int, list[int]]:
    """For each left span, the right ones of its label that it overlaps."""
    both = left + right
    places = {id(span): place for place, span in enumerate(both)}
    found: dict[int, list[int]] = defaultdict(list)
    for earlier, later in overlapping_pairs(both):
        if earlier.label == later.label:
            one, other = sorted((places[id(earlier)], places[id(later)]))
            if one < len(left) <= other:
                found[one].append(other - len(left))
    return found


def _augment(
    root: int, candidates: dict[int, list[int]], partner_of_left: dict[int, int], partner_of_right: dict[int, int]
) -> None:
    """Gives `root` a partner if the earlier pairs can make room, by a breadth-first augmenting path."""
    reached_from: dict[int, int] = {}
    queue = [root]
    for one in queue:
        for other in candidates[one]:
            if other in reached_from:
                continue
            reached_from[other] = one
            if other in partner_of_right:
                queue.append(partner_of_right[other])
                continue
            freed: int | None = other
            while freed is not None:
                taker = reached_from[freed]
                partner_of_right[freed] = taker
                partner_of_left[taker], freed = freed, partner_of_left.get(taker)
            return
