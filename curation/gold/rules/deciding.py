"""Applies a gold rule to documents. The result depends on the order of neither the spans nor the annotators."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from annotator.text import Scheme, Span
from annotator.text.crowding import MOST_OVERLAPS, crowded
from annotator.text.gold_marks import RULE, SINGLE, UNDECIDED
from curation.gold.rules import reasons
from curation.gold.rules.dictionary_judge import DictionaryJudge
from curation.gold.rules.votes import MarkedText, candidates_of, overlaps_among, versions
from curation.gold.rules.weighing import Claim, Rank, RuleSettings, rule_for

STANDINGS = ("in", "undecided", "out")
Rivals = list[tuple[Claim, Claim]]


class Decision(Struct):
    """What a rule made of one document's spans. Each says in its `reason` why it is in, undecided or out."""

    origin: str
    gold: list[Span]
    undecided: list[Span]
    out: list[Span]


class DecisionCounts(Struct):
    """Counts documents by the origin of their gold, and spans by standing, label and reason."""

    documents: Counter[str]
    spans: Counter[tuple[str, str, str]]

    @classmethod
    def empty(cls) -> "DecisionCounts":
        return cls(Counter(), Counter())

    def add(self, decision: Decision) -> None:
        self.documents[decision.origin] += 1
        for standing, spans in zip(STANDINGS, (decision.gold, decision.undecided, decision.out), strict=True):
            for span in spans:
                self.spans[standing, span.label, reasons.kind_of(span)] += 1


class Decider:
    """Decides documents by one rule. `documents` are all the work that pairs' F and annotators' precision rest on."""

    def __init__(
        self, settings: RuleSettings, documents: Iterable[MarkedText], scheme: Scheme, dictionaries: DictionaryJudge
    ) -> None:
        self._settings, self._scheme = settings, scheme
        self._rule = rule_for(settings, documents, scheme, dictionaries)

    def decide(self, documents: Sequence[MarkedText]) -> list[Decision]:
        """A decision for each document. It is fastest with a few hundred at a time."""
        decisions: list[Decision] = []
        while len(decisions) < len(documents):
            decisions += self._decide_first(documents[len(decisions) :])
        return decisions

    def _decide_first(self, documents: Sequence[MarkedText]) -> list[Decision]:
        """Decides as many of the first documents as can have their rival spans in memory together."""
        by_document: list[Iterable[Claim]] = []
        boundaries: Rivals = []  # of one mention
        forbidden: Rivals = []  # by the overlap rule
        for document in documents:
            if len(boundaries) + len(forbidden) > MOST_OVERLAPS:
                break
            candidates = candidates_of(document.spans)
            if crowded(spans := [candidate.annotation for candidate in candidates]):
                if by_document:
                    break
                why = f"a rule weighs at most {MOST_OVERLAPS:,} pairs of them in a document"
                return [Decision(UNDECIDED, [], [reasons.because(span, reasons.CROWDED, why) for span in spans], [])]
            claims = {candidate: Claim(document, candidate, set(candidate.marks)) for candidate in candidates}
            overlaps = overlaps_among(candidates)
            for one, other, _, _ in versions(document, overlaps):
                claims[one].supporters.update(other.marks)
                claims[other].supporters.update(one.marks)
            for one, other in overlaps:
                if one.excludes(other):
                    boundaries.append((claims[one], claims[other]))
                if self._scheme.conflict(one.annotation, other.annotation):
                    forbidden.append((claims[one], claims[other]))
            by_document.append(claims.values())
        shared = [claim for own in by_document for claim in own if len(claim.document.spans) > 1]
        for claim in shared:
            self._rule.weigh(claim)
        contested = _still_in(boundaries)
        self._rule.look_closer(shared, list(contested))
        doubtful = {claim for claim in shared if claim.standing == "undecided"}
        _contest(contested, attrgetter("boundary"), reasons.OTHER_BOUNDARY, reasons.BOUNDARY_TIE)
        _contest(_still_in(forbidden), attrgetter("strength"), reasons.OVERLAP, reasons.OVERLAP_TIE)
        _rule_out(doubtful, forbidden, reasons.OVERLAP)
        _rule_out(doubtful, boundaries, reasons.OTHER_BOUNDARY)
        return list(map(self._decision, documents, by_document))

    def _decision(self, document: MarkedText, claims: Iterable[Claim]) -> Decision:
        decision = Decision(SINGLE if len(document.spans) == 1 else RULE, [], [], [])
        for claim in claims:
            span = reasons.because(claim.candidate.annotation, claim.kind, claim.particulars)
            if claim.standing == "in":
                span, tied = _with_voted_details(span, claim.marks or list(claim.candidate.marks.values()))
                decision.gold.append(span)
                if tied:
                    decision.undecided.append(reasons.because(span, reasons.DETAIL_TIE, ", ".join(tied)))
            else:
                (decision.out if claim.standing == "out" else decision.undecided).append(span)
        if self._settings.drop_undecided:
            decision.out += [span for span in decision.undecided if reasons.kind_of(span) != reasons.DETAIL_TIE]
            decision.undecided = []
        elif decision.undecided:
            decision.origin = UNDECIDED
        return decision


def _still_in(rivals: Rivals) -> dict[Claim, list[Claim]]:
    """Each claim that is in beside some rival, with those rivals."""
    against = defaultdict(list)
    for one, other in rivals:
        if one.standing == other.standing == "in":
            against[one].append(other)
            against[other].append(one)
    return against


def _contest(against: dict[Claim, list[Claim]], rank: Callable[[Claim], Rank], lost: str, tied: str) -> None:
    """Each claim loses to a higher rival that stays in, and ties with any other that is no lower."""
    for level, equals in groupby(sorted(against, key=rank, reverse=True), rank):
        level_claims = list(equals)
        for claim in level_claims:
            if any(other.standing == "in" and rank(other) > level for other in against[claim]):
                claim.standing, claim.kind = "out", lost
        for claim in level_claims:
            if claim.standing == "in" and any(o.standing != "out" and rank(o) >= level for o in against[claim]):
                claim.standing, claim.kind = "undecided", tied


def _rule_out(doubtful: set[Claim], rivals: Rivals, kind: str) -> None:
    """Leaves out each doubtful claim that has a rival which is in, since that needs no adjudicator."""
    for pair in rivals:
        for claim, rival in (pair, pair[::-1]):
            if claim in doubtful and rival.standing == "in":
                claim.standing, claim.kind = "out", kind


def _with_voted_details(span: Span, marks: Sequence[Span]) -> tuple[Span, list[str]]:
    """The span with the most given value of each attribute and of its concept, and the names of those that tie."""
    first = marks[0]
    for mark in marks:
        if mark.concept != first.concept or mark.attributes != first.attributes:
            break
    else:
        if first.attributes or first.concept:
            given = {name: value for name, value in sorted(first.attributes.items()) if value}
            span = span.replace(attributes=given, concept=first.concept)
        return span, []
    names = sorted({name for mark in marks for name in mark.attributes})
    values = {name: list(_most_given(mark.attributes.get(name, "") for mark in marks)) for name in names}
    concepts = list(_most_given(mark.concept for mark in marks))
    attributes = {name: most[0] for name, most in values.items() if len(most) == 1}
    tied = [name for name, most in (*values.items(), ("concept", concepts)) if len(most) > 1]
    return span.replace(attributes=attributes, concept=concepts[0] if len(concepts) == 1 else ""), tied


def _most_given(values: Iterable[str]) -> Iterator[str]:
    """The values with the most votes. Leaving a value empty is no vote."""
    votes = Counter(filter(None, values))
    return (value for value, count in votes.items() if count == max(votes.values()))
