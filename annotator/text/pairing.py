"""Pairs two sets of spans one to one. The result does not depend on the order in which the spans come."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter

from msgspec import Struct

from annotator.text.span import Span

Pairs = list[tuple[Span, Span]]
_KEY, _PIECES = attrgetter("key"), attrgetter("pieces")


class Pairing(Struct):
    identical: Pairs  # same offsets and label
    category: Pairs  # same offsets, another label
    boundary: Pairs  # same label, overlapping
    only_first: list[Span]
    only_second: list[Span]


def pair_for_divergence(first: Iterable[Span], second: Iterable[Span]) -> Pairing:
    """Identical spans, then those with the same offsets, then the largest matching of same-label overlaps."""
    identical, left, right = _pair_equal(sorted(first, key=_KEY), sorted(second, key=_KEY), _KEY)
    category, left, right = _pair_equal(left, right, _PIECES)
    return Pairing(identical, category, *_pair_overlapping(left, right))


def pair_for_agreement(first: Iterable[Span], second: Iterable[Span]) -> Pairing:
    """Within each label: identical spans, then the largest matching of the rest. `category` stays empty."""
    identical, left, right = _pair_equal(sorted(first, key=_KEY), sorted(second, key=_KEY), _KEY)
    return Pairing(identical, [], *_pair_overlapping(left, right))


def _pair_equal(
    left: list[Span], right: list[Span], key: Callable[[Span], Hashable]
) -> tuple[Pairs, list[Span], list[Span]]:
    if not left or not right:
        return [], left, right
    waiting: dict[Hashable, list[Span]] = defaultdict(list)
    for span in right:
        waiting[key(span)].append(span)
    pairs, unpaired = [], []
    for span in left:
        if equal := waiting.get(key(span)):
            pairs.append((span, equal.pop(0)))
        else:
            unpaired.append(span)
    return pairs, unpaired, [span for spans in waiting.values() for span in spans]


def _pair_overlapping(left: list[Span], right: list[Span]) -> tuple[Pairs, list[Span], list[Span]]:
    if not left or not right:
        return [], left, right
    candidates = _overlaps(left, right)
    partner_of_right: dict[int, int] = {}
    partner_of_left: dict[int, int] = {}
    for index in sorted(candidates):
        _augment(index, candidates, partner_of_left, partner_of_right)
    return (
        [(left[one], right[other]) for one, other in sorted(partner_of_left.items())],
        [span for index, span in enumerate(left) if index not in partner_of_left],
        [span for index, span in enumerate(right) if index not in partner_of_right],
    )


def _overlaps(left: list[Span], right: list[Span]) -> dict[int, list[int]]:
    """For each left span, the right ones of its label that it overlaps, found in one sweep along the text."""
    sides = (left, right)
    starts = sorted((span.start, side, index) for side in (0, 1) for index, span in enumerate(sides[side]))
    still_open: tuple[list[int], list[int]] = ([], [])
    found: dict[int, list[int]] = defaultdict(list)
    for start, side, index in starts:
        span, others = sides[side][index], sides[1 - side]
        still_open[1 - side][:] = [other for other in still_open[1 - side] if others[other].end > start]
        for other in still_open[1 - side]:
            if others[other].label == span.label and span.overlaps(others[other]):
                found[other if side else index].append(index if side else other)
        still_open[side].append(index)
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
