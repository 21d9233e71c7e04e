"""Who marked what in one document, and whose spans are versions of one another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from msgspec import Struct

from annotator.text.crowding import crowded
from annotator.text.overlaps import overlapping_pairs
from annotator.text.pairing import pair_for_agreement
from annotator.text.span import Pieces, Span

People = tuple[int, ...]


class Labelled(Struct):
    """A text with each annotator's finished spans."""

    text: str
    spans: dict[int, Sequence[Span]]


class Candidate(Struct, eq=False, gc=False):
    """One label on one extent, however many people marked it."""

    span: Span
    marks: dict[int, Span]  # each person's own copy, with their attributes

    def excludes(self, other: "Candidate") -> bool:
        """Whether two that overlap are boundaries of one mention. If anyone marked both, they are nested mentions."""
        return self.span.label == other.span.label and self.marks.keys().isdisjoint(other.marks)


Overlaps = list[tuple[Candidate, Candidate]]


def candidates_of(document: Labelled) -> list[Candidate]:
    """In reading order."""
    marks: dict[tuple[int, int, str, Pieces], dict[int, Span]] = defaultdict(dict)
    for person, spans in document.spans.items():
        for span in spans:
            marks[span.start, span.end, span.label, span.fragments].setdefault(person, span)
    return sorted([Candidate(Span(*place), own) for place, own in marks.items()], key=lambda one: one.span.key)


def overlaps_among(candidates: list[Candidate]) -> Overlaps:
    by_span = {id(candidate.span): candidate for candidate in candidates}
    return [(by_span[id(one)], by_span[id(other)]) for one, other in overlapping_pairs([c.span for c in candidates])]


def versions(document: Labelled, overlaps: Overlaps) -> Iterator[tuple[Candidate, Candidate, People, People]]:
    """Each two boundaries that the agreement measure pairs, and the people between whom it does."""
    alike = [(one, other) for one, other in overlaps if one.span.label == other.span.label]
    if _leave_no_choice(alike):
        for one, other in alike:
            yield one, other, tuple(one.marks), tuple(other.marks)
        return
    involved = {candidate.span.key: candidate for pair in alike for candidate in pair}
    # People who have the same spans are compared once, in an order that does not depend on who they are.
    camps: dict[tuple[tuple[Pieces, str], ...], People] = defaultdict(tuple)
    for person, spans in document.spans.items():
        camps[tuple(sorted({span.key for span in spans}))] += (person,)
    sides = [(camps[keys], [involved[key].span for key in keys if key in involved]) for keys in sorted(camps)]
    for (first, first_spans), (second, second_spans) in combinations(sides, 2):
        for left, right in pair_for_agreement(first_spans, second_spans).boundary:
            yield involved[left.key], involved[right.key], first, second


def _leave_no_choice(alike: Overlaps) -> bool:
    """Whether nobody has two spans on one candidate, as is usual. Every overlap is then a pair."""
    reaching: dict[Candidate, set[int]] = {}
    for pair in alike:
        for one, other in (pair, pair[::-1]):
            people = reaching.setdefault(one, set(one.marks))
            if not people.isdisjoint(other.marks):
                return False
            people.update(other.marks)
    return True


class PairAgreement:
    """Each two people's matches in each label, over the documents that both finished."""

    def __init__(self) -> None:
        self._marked: Counter[tuple[People, People, str]] = Counter()  # by whom, out of whom
        self._paired: Counter[tuple[People, People, str]] = Counter()  # between whom, with other boundaries

    def count(self, document: Labelled, candidates: list[Candidate]) -> None:
        if crowded([candidate.span for candidate in candidates]):
            return  # no rule decides such a document
        everyone = tuple(document.spans)
        for candidate in candidates:
            self._marked[tuple(candidate.marks), everyone, candidate.span.label] += 1
        for one, _, first, second in versions(document, overlaps_among(candidates)):
            self._paired[first, second, one.span.label] += 1

    def pairs_over(self, percent: float) -> set[tuple[int, int, str]]:
        """The pairs, both ways round, and labels whose lenient F is over this. Exactly 60 is not over 60."""
        spans: dict[tuple[int, int, str], int] = defaultdict(int)  # of one person, in the documents shared with another
        matched: dict[tuple[int, int, str], int] = defaultdict(int)  # those of them that the other has a version of
        for (people, everyone, label), times in self._marked.items():
            for counts, others in ((spans, everyone), (matched, people)):
                for key in product(people, others, [label]):
                    counts[key] += times
        for (first, second, label), times in self._paired.items():
            for key in (*product(first, second, [label]), *product(second, first, [label])):
                matched[key] += times
        return {
            (one, other, label)
            for (one, other, label), pairs in matched.items()
            if one != other and 200 * pairs > percent * (spans[one, other, label] + spans[other, one, label])
        }
