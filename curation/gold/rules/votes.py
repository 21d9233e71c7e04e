"""Who marked what in one document, and whose spans are versions of one another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any, Generic

from msgspec import Struct

from annotator.text.annotations import LAYERS, A, Annotations, Category, Key, Kind, Relation
from annotator.text.crowding import crowded
from annotator.text.overlaps import overlapping_pairs
from annotator.text.pairing import Pairing, pair_for_agreement
from annotator.text.scheme import Scheme
from annotator.text.span import Span
from annotator.text.spellings import with_one_spelling

People = tuple[int, ...]


class MarkedText(Struct):
    """A text with each annotator's finished work. `spans` has everyone, and the other layers those who made any."""

    text: str
    spans: dict[int, Sequence[Span]]
    relations: dict[int, Sequence[Relation]] = {}
    categories: dict[int, Sequence[Category]] = {}

    @staticmethod
    def of(text: str, by_person: Mapping[int, Annotations]) -> "MarkedText":
        document = MarkedText(text, {})
        for person, own in by_person.items():
            document.add(person, own)
        return document

    def add(self, person: int, own: Annotations) -> None:
        self.spans[person] = own.spans
        if own.relations:
            self.relations[person] = own.relations
        if own.categories:
            self.categories[person] = own.categories

    def spell_ids_alike(self, scheme: Scheme) -> "MarkedText":
        """Lets relations between the same concepts be one candidate, however each person's ids are written."""
        if self.relations:
            for person, own in with_one_spelling({who: self.work_of(who) for who in self.spans}, scheme).items():
                self.add(person, own)
        return self

    def layer(self, kind: Kind) -> dict[int, Sequence[Any]]:
        return getattr(self, LAYERS[kind])

    def work_of(self, person: int) -> Annotations:
        return Annotations(*(tuple(self.layer(kind).get(person, ())) for kind in LAYERS))

    def candidates(self) -> list["Candidate[Any]"]:
        """The votes on every annotation as it was made: spans, then relations, then categories."""
        return [one for layer in (self.spans, self.relations, self.categories) if layer for one in candidates_of(layer)]


class Candidate(Struct, Generic[A], eq=False, gc=False):
    """One annotation, however many people made it."""

    annotation: A
    marks: dict[int, A]  # each person's own copy, with their attributes

    def excludes(self, other: "Candidate") -> bool:
        """Whether two overlapping spans are boundaries of one mention. If anyone marked both, they are nested."""
        return self.annotation.label == other.annotation.label and self.marks.keys().isdisjoint(other.marks)


Overlaps = list[tuple[Candidate[Span], Candidate[Span]]]


def candidates_of(by_person: Mapping[int, Iterable[A]]) -> list[Candidate[A]]:
    """Counts the votes on annotations of one kind. The candidates are in reading order."""
    found: dict[Key, Candidate[Any]] = {}
    for person, annotations in by_person.items():
        for one in annotations:
            if candidate := found.get(key := one.key):
                candidate.marks.setdefault(person, one)
            else:
                found[key] = Candidate(one.key_only(), {person: one})
    return [found[key] for key in sorted(found)]


def overlaps_among(candidates: list[Candidate[Span]]) -> Overlaps:
    by_span = {id(candidate.annotation): candidate for candidate in candidates}
    return [
        (by_span[id(one)], by_span[id(other)]) for one, other in overlapping_pairs([c.annotation for c in candidates])
    ]


def versions(
    document: MarkedText, overlaps: Overlaps
) -> Iterator[tuple[Candidate[Span], Candidate[Span], People, People]]:
    """Each two boundaries that the agreement measure pairs, and the people between whom it does."""
    alike = [(one, other) for one, other in overlaps if one.annotation.label == other.annotation.label]
    if _leave_no_choice(alike):
        for one, other in alike:
            yield one, other, tuple(one.marks), tuple(other.marks)
        return
    involved = {candidate.annotation.key: candidate for pair in alike for candidate in pair}
    # People who have the same spans are compared once, in an order that does not depend on who they are.
    camps: dict[tuple[Key, ...], People] = defaultdict(tuple)
    for person, spans in document.spans.items():
        camps[tuple(sorted({span.key for span in spans}))] += (person,)
    sides = [(camps[keys], [involved[key].annotation for key in keys if key in involved]) for keys in sorted(camps)]
    for (first, first_spans), (second, second_spans) in combinations(sides, 2):
        for left, right in pair_for_agreement(first_spans, second_spans).boundary:
            yield involved[left.key], involved[right.key], first, second


def _leave_no_choice(alike: Overlaps) -> bool:
    """Whether nobody has two spans on one candidate, as is usual. Every overlap is then a pair."""
    reaching: dict[Candidate[Span], set[int]] = {}
    for pair in alike:
        for one, other in (pair, pair[::-1]):
            people = reaching.setdefault(one, set(one.marks))
            if not people.isdisjoint(other.marks):
                return False
            people.update(other.marks)
    return True


class PairAgreement:
    """Each two people's matches in each label of one kind, over the documents that both finished."""

    def __init__(self) -> None:
        self._marked: Counter[tuple[People, People, str]] = Counter()  # by whom, out of whom
        self._paired: Counter[tuple[People, People, str]] = Counter()  # between whom, with other boundaries

    def count(self, document: MarkedText, candidates: list[Candidate[Span]]) -> None:
        if crowded([candidate.annotation for candidate in candidates]):
            return  # no rule decides such a document
        self.count_identical(candidates, tuple(document.spans))
        for one, _, first, second in versions(document, overlaps_among(candidates)):
            self._paired[first, second, one.annotation.label] += 1

    def count_identical(self, candidates: Iterable[Candidate[Any]], everyone: People) -> None:
        for candidate in candidates:
            self._marked[tuple(candidate.marks), everyone, candidate.annotation.label] += 1

    def count_pairing(self, pairing: Pairing[Relation], pair: People) -> None:
        matched = [one for one, _ in (*pairing.identical, *pairing.boundary)]
        for people, made in ((pair, matched), (pair[:1], pairing.only_first), (pair[1:], pairing.only_second)):
            self._marked.update((people, pair, one.label) for one in made)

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
