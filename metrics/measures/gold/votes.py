"""Who marked what in one document, and whose spans are versions of one another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from msgspec import Struct

from annotator.text.pairing import Pairing, pair_for_agreement
from annotator.text.span import Pieces, Span
from metrics.measures.matches import Matches, count_pairing

People = tuple[int, ...]
Key = tuple[Pieces, str]


class Labelled(Struct):
    """A text with each annotator's finished spans."""

    text: str
    spans: dict[int, Sequence[Span]]


class Candidate(Struct, eq=False):
    """One label on one extent, however many people marked it."""

    span: Span
    marks: dict[int, Span]  # each person's own copy, with their attributes
    versions: list["Candidate"]  # other people's spans that the agreement measure pairs with this one

    @property
    def supporters(self) -> set[int]:
        """Those who marked this mention, with whatever boundary."""
        return set(self.marks).union(*(version.marks for version in self.versions))

    def excludes(self, other: "Candidate") -> bool:
        """Whether the two are boundaries of one mention. If anyone marked both, they are two nested mentions."""
        same_label = self.span.label == other.span.label
        return same_label and self.span.overlaps(other.span) and self.marks.keys().isdisjoint(other.marks)


def candidates_of(document: Labelled) -> dict[Key, Candidate]:
    """In reading order, and not yet linked to their versions."""
    marks: dict[Key, dict[int, Span]] = defaultdict(dict)
    for person, spans in document.spans.items():
        for span in spans:
            marks[span.key].setdefault(person, span)
    return {
        key: Candidate(Span(key[0][0][0], key[0][-1][1], key[1], key[0] if len(key[0]) > 1 else ()), marks[key], [])
        for key in sorted(marks)
    }


def linked_candidates(document: Labelled) -> list[Candidate]:
    candidates = candidates_of(document)
    for _, _, pairing in _pairings(_camps(document)):
        for one, other in pairing.boundary:
            first, second = candidates[one.key], candidates[other.key]
            if second not in first.versions:
                first.versions.append(second)
                second.versions.append(first)
    return list(candidates.values())


class PairAgreement:
    """Each two people's matches in each label, over the documents that both finished."""

    def __init__(self) -> None:
        self._between_camps: Counter[tuple[People, People, str, Matches]] = Counter()

    def count(self, document: Labelled) -> None:
        camps = _camps(document)
        for people, spans in camps:
            if len(people) > 1:
                self._between_camps.update((people, people, span.label, _EXACT) for span in spans)
        for first, second, pairing in _pairings(camps):
            self._between_camps.update((first, second, *counted) for counted in count_pairing(pairing).items())

    def pairs_over(self, percent: float) -> set[tuple[int, int, str]]:
        """The pairs, both ways round, and labels whose lenient F is over this. Exactly 60 is not over 60."""
        matched: Counter[tuple[int, int, str]] = Counter()
        marked: Counter[tuple[int, int, str]] = Counter()
        for (first, second, label, matches), times in self._between_camps.items():
            agreed, spans = 2 * times * int(matches.matched("lenient")), times * (matches.first + matches.second)
            for one, other in combinations(first, 2) if first == second else product(first, second):
                key = (one, other, label) if one < other else (other, one, label)
                matched[key] += agreed
                marked[key] += spans
        over = {key for key, spans in marked.items() if 100 * matched[key] > percent * spans}
        return over | {(other, one, label) for one, other, label in over}


_EXACT = Matches(exact=1)
Camp = tuple[People, list[Span]]


def _camps(document: Labelled) -> list[Camp]:
    """People who have the same spans are compared once. The order of the camps does not depend on who they are."""
    camps: dict[tuple[Key, ...], tuple[list[int], list[Span]]] = {}
    for person, spans in document.spans.items():
        own = {span.key: span for span in spans}
        camps.setdefault(tuple(sorted(own)), ([], list(own.values())))[0].append(person)
    return [(tuple(people), spans) for _, (people, spans) in sorted(camps.items())]


def _pairings(camps: list[Camp]) -> Iterator[tuple[People, People, Pairing]]:
    for (first, first_spans), (second, second_spans) in combinations(camps, 2):
        yield first, second, pair_for_agreement(first_spans, second_spans)
