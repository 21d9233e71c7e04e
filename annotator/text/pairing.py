"""Pairs two sets of spans one to one. The result does not depend on the order in which the spans come."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from operator import itemgetter

from msgspec import Struct

from annotator.text.crowding import crowded
from annotator.text.overlaps import overlapping_pairs
from annotator.text.span import Pieces, Span

Pairs = list[tuple[Span, Span]]
Keyed = dict[tuple[Pieces, str], Span]


class Pairing(Struct, gc=False):
    identical: Pairs  # same offsets and label
    category: Pairs  # same offsets, another label
    boundary: Pairs  # same label, overlapping
    only_first: list[Span]
    only_second: list[Span]


def pair_for_divergence(first: Iterable[Span], second: Iterable[Span]) -> Pairing:
    """Identical spans, then those with the same offsets, then the largest matching of same-label overlaps."""
    return pair_keyed(keyed(first), keyed(second), across_labels=True)


def pair_for_agreement(first: Iterable[Span], second: Iterable[Span]) -> Pairing:
    """Within each label: identical spans, then the largest matching of the rest. `category` stays empty."""
    return pair_keyed(keyed(first), keyed(second), across_labels=False)


def keyed(spans: Iterable[Span]) -> Keyed:
    """By key, in reading order."""
    return dict(sorted([(span.key, span) for span in spans], key=itemgetter(0)))


def pair_keyed(first: Keyed, second: Keyed, *, across_labels: bool) -> Pairing:
    """For sets that are paired more than once: working out the keys takes as long as the pairing."""
    identical, left, unpaired = [], [], second.copy()
    for key, span in first.items():
        if same := unpaired.pop(key, None):
            identical.append((span, same))
        else:
            left.append(span)
    right = list(unpaired.values())
    category, left, right = _pair_same_offsets(left, right) if across_labels and left and right else ([], left, right)
    boundary, left, right = _pair_overlapping(left, right) if left and right else ([], left, right)
    return Pairing(identical, category, boundary, left, right)


def _pair_same_offsets(left: list[Span], right: list[Span]) -> tuple[Pairs, list[Span], list[Span]]:
    waiting: dict[Pieces, list[Span]] = {}
    for span in right:
        waiting.setdefault(span.pieces, []).append(span)
    pairs, unpaired = [], []
    for span in left:
        if equal := waiting.get(span.pieces):
            pairs.append((span, equal.pop(0)))
        else:
            unpaired.append(span)
    return pairs, unpaired, [span for spans in waiting.values() for span in spans] if pairs else right


def _pair_overlapping(left: list[Span], right: list[Span]) -> tuple[Pairs, list[Span], list[Span]]:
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
