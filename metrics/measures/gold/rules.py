"""The two gold rules. Each weighs one candidate at a time; `deciding` then settles those that cannot stand together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, Protocol

from msgspec import Struct

from annotator.errors import InputError
from annotator.text import Scheme, Span
from metrics.measures.gold import reasons
from metrics.measures.gold.lexicon import Lexicon
from metrics.measures.gold.votes import Candidate, Labelled, PairAgreement
from metrics.measures.intervals import PRECISE, RELIABLE_F

RuleName = Literal["majority", "drugsemantics"]
Rank = tuple[int, ...]


class RuleSettings(Struct, frozen=True):
    rule: RuleName = "majority"
    f_threshold: float = 100 * RELIABLE_F
    precision_threshold: float = 100 * PRECISE
    drop_undecided: bool = False

    def __post_init__(self) -> None:
        if not (0 <= self.f_threshold <= 100 and 0 <= self.precision_threshold <= 100):
            raise InputError("A threshold is a number from 0 to 100.")

    def __str__(self) -> str:
        words: list[str] = [self.rule]
        if self.rule == "drugsemantics":
            words.append(f"F over {self.f_threshold:g}, precision over {self.precision_threshold:g}")
        if self.drop_undecided:
            words.append("undecided spans left out")
        return ", ".join(words)


class Claim(Struct, eq=False):
    """What a rule makes of a candidate, seen alone."""

    candidate: Candidate
    standing: Literal["in", "out", "undecided"]
    kind: str
    particulars: str
    strength: Rank = ()  # against an overlapping span that the scheme forbids
    marks: Sequence[Span] = ()  # the copies that vote on its attributes, if not all of them


class Rule(Protocol):
    def weigh(self, document: Labelled, candidate: Candidate) -> Claim: ...

    def rank_boundary(self, document: Labelled, claim: Claim) -> Rank:
        """Of the boundaries of one mention, the highest wins. It may put what decides that into the claim's reason."""


def rule_for(settings: RuleSettings, documents: Iterable[Labelled], scheme: Scheme, lexicon: Lexicon) -> Rule:
    return Majority() if settings.rule == "majority" else DrugSemantics(settings, documents, scheme, lexicon)


class Majority:
    """More than half of the document's annotators, with the most voted boundary."""

    def weigh(self, document: Labelled, candidate: Candidate) -> Claim:
        support, everyone = len(candidate.supporters), len(document.spans)
        votes = _votes(document, candidate)
        if 2 * support > everyone:
            return Claim(candidate, "in", reasons.MAJORITY, votes, (support, len(candidate.marks)))
        if 2 * support == everyone:
            return Claim(candidate, "undecided", reasons.HALF, votes)
        return Claim(candidate, "out", reasons.MINORITY, votes)

    def rank_boundary(self, document: Labelled, claim: Claim) -> Rank:
        return (len(claim.candidate.marks),)


class DrugSemantics:
    """Moreno et al. (2017), section 3.6."""

    def __init__(self, settings: RuleSettings, documents: Iterable[Labelled], scheme: Scheme, lexicon: Lexicon) -> None:
        self._settings, self._scheme, self._lexicon = settings, scheme, lexicon
        agreement = PairAgreement()
        marked: Counter[tuple[int, str]] = Counter()
        listed: Counter[tuple[int, str]] = Counter()
        for document in documents:
            agreement.count(document)
            for person, spans in document.spans.items():
                for span in (span for span in spans if span.label in lexicon.checked):
                    marked[person, span.label] += 1
                    listed[person, span.label] += lexicon.lists(span.quote(document.text), span.label)
        self._reliable = agreement.pairs_over(settings.f_threshold)
        self._precise = {key for key, n in marked.items() if 100 * listed[key] > settings.precision_threshold * n}

    def weigh(self, document: Labelled, candidate: Candidate) -> Claim:
        label, votes = candidate.span.label, _votes(document, candidate)
        counts = (len(candidate.supporters), len(candidate.marks))
        exact = self._scheme.by_reference[label].exact_agreement
        marks = self._agreed_exactly(candidate) if exact else []
        if marks or (not exact and self._is_agreed(candidate)):
            particulars = f"{votes}; a pair's F for the label is over {self._settings.f_threshold:g}"
            return Claim(candidate, "in", reasons.AGREEMENT, particulars, (1, *counts), marks)
        if label not in self._lexicon.checked:
            return Claim(candidate, "undecided", reasons.NO_DICTIONARY, votes)
        if not self._lexicon.lists(candidate.span.quote(document.text), label):
            if self._lexicon.accepts(document.text, candidate.span):  # no dictionary could list every dose
                return Claim(candidate, "undecided", reasons.ONLY_BY_RULE, votes)
            return Claim(candidate, "out", reasons.NOT_LISTED, votes)
        if not any((person, label) in self._precise for person in candidate.marks):
            return Claim(candidate, "out", reasons.IMPRECISE, votes)
        particulars = f"{votes}; listed, and its annotator's precision is over {self._settings.precision_threshold:g}"
        return Claim(candidate, "in", reasons.DICTIONARY, particulars, (0, *counts))

    def rank_boundary(self, document: Labelled, claim: Claim) -> Rank:
        """The longest that a dictionary or rule accepts, else the most voted, and of those the longest."""
        span, votes = claim.candidate.span, len(claim.candidate.marks)
        length = sum(end - start for start, end in span.pieces)
        if not self._lexicon.accepts(document.text, span):
            return 0, votes, length
        claim.kind = reasons.MOST_SPECIFIC
        claim.particulars = f"{_votes(document, claim.candidate)}; the longest that a dictionary or rule accepts"
        return length, votes, length

    def _is_agreed(self, candidate: Candidate) -> bool:
        return not self._reliable.isdisjoint(product(candidate.marks, candidate.supporters, [candidate.span.label]))

    def _agreed_exactly(self, candidate: Candidate) -> list[Span]:
        """The copies whose attributes a reliable pair shares."""
        alike: dict[frozenset[tuple[str, str]], list[int]] = defaultdict(list)
        for person, mark in candidate.marks.items():
            alike[frozenset(item for item in mark.attributes.items() if item[1])].append(person)
        return [
            candidate.marks[person]
            for people in alike.values()
            if not self._reliable.isdisjoint(product(people, people, [candidate.span.label]))
            for person in people
        ]


def _votes(document: Labelled, candidate: Candidate) -> str:
    support, exact = len(candidate.supporters), len(candidate.marks)
    votes = f"{support} of {len(document.spans)} annotators"
    return f"{votes}, {exact} with this boundary" if exact < support else votes
