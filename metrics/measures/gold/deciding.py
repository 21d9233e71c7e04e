"""Applies a rule to documents. The result depends neither on the order of the spans nor on that of the annotators."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from annotator.text import Scheme, Span
from annotator.text.gold_marks import RULE, SINGLE, UNDECIDED
from metrics.measures.gold import reasons
from metrics.measures.gold.lexicon import Lexicon
from metrics.measures.gold.rules import Claim, Rank, Rule, RuleSettings, rule_for
from metrics.measures.gold.votes import Labelled, linked_candidates
from preannotate.settling import clusters

STANDINGS = ("in", "undecided", "out")


class Decision(Struct):
    """Every span says why it is where it is."""

    origin: str
    gold: list[Span]
    undecided: list[Span]
    out: list[Span]


class Outcome(Struct):
    """Documents by the origin of their gold, and spans by standing, label and reason."""

    documents: Counter[str]
    spans: Counter[tuple[str, str, str]]

    @classmethod
    def empty(cls) -> "Outcome":
        return cls(Counter(), Counter())

    def add(self, decision: Decision) -> None:
        self.documents[decision.origin] += 1
        for standing, spans in zip(STANDINGS, (decision.gold, decision.undecided, decision.out), strict=True):
            for span in spans:
                self.spans[standing, span.label, reasons.kind_of(span)] += 1


class Decider:
    """`documents` are all the work that the pairs' F and the annotators' precision rest on."""

    def __init__(self, settings: RuleSettings, documents: Iterable[Labelled], scheme: Scheme, lexicon: Lexicon) -> None:
        self._settings, self._scheme = settings, scheme
        self._rule = rule_for(settings, documents, scheme, lexicon)

    def decide(self, document: Labelled) -> Decision:
        single = len(document.spans) == 1
        claims = [
            Claim(candidate, "in", reasons.SINGLE, "passed through")
            if single
            else self._rule.weigh(document, candidate)
            for candidate in linked_candidates(document)
        ]
        for cluster in clusters([claim.candidate.span for claim in claims]):
            if len(cluster) > 1:
                _settle_cluster([claims[at] for at in cluster], document, self._rule, self._scheme)
        decision = Decision(SINGLE if single else RULE, [], [], [])
        for claim in claims:
            span = reasons.because(claim.candidate.span, claim.kind, claim.particulars)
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


def _settle_cluster(claims: list[Claim], document: Labelled, rule: Rule, scheme: Scheme) -> None:
    def same_mention(one: Claim, other: Claim) -> bool:
        return one.candidate.excludes(other.candidate)

    def forbidden(one: Claim, other: Claim) -> bool:
        return scheme.conflict(one.candidate.span, other.candidate.span)

    doubtful = [claim for claim in claims if claim.standing == "undecided"]
    _contest(claims, same_mention, lambda claim: rule.rank_boundary(document, claim), _BOUNDARY)
    _contest(claims, forbidden, lambda claim: claim.strength, _OVERLAP)
    winners = [claim for claim in claims if claim.standing == "in"]
    for claim in doubtful:
        if any(same_mention(claim, winner) for winner in winners):
            claim.standing, claim.kind = "out", reasons.OTHER_BOUNDARY
        elif any(forbidden(claim, winner) for winner in winners):
            claim.standing, claim.kind = "out", reasons.OVERLAP


_BOUNDARY, _OVERLAP = (reasons.OTHER_BOUNDARY, reasons.BOUNDARY_TIE), (reasons.OVERLAP, reasons.OVERLAP_TIE)


def _contest(
    claims: list[Claim], rivals: Callable[[Claim, Claim], bool], rank: Callable[[Claim], Rank], kinds: tuple[str, str]
) -> None:
    """Each claim that is in loses to a higher rival that stays in, and ties with any other that is no lower."""
    alive = [claim for claim in claims if claim.standing == "in"]
    against = {claim: [other for other in alive if other is not claim and rivals(claim, other)] for claim in alive}
    ranks = {claim: rank(claim) for claim in alive if against[claim]}
    for level, equals in groupby(sorted(ranks, key=ranks.__getitem__, reverse=True), ranks.__getitem__):
        level_claims = list(equals)
        for claim in level_claims:
            if any(other.standing == "in" and ranks[other] > level for other in against[claim]):
                claim.standing, claim.kind = "out", kinds[0]
        for claim in level_claims:
            if claim.standing == "in" and any(o.standing != "out" and ranks[o] >= level for o in against[claim]):
                claim.standing, claim.kind = "undecided", kinds[1]


def _with_voted_details(span: Span, marks: Sequence[Span]) -> tuple[Span, list[str]]:
    """The span with the most given value of each attribute and of its concept, and the names of those that tie."""
    if not any(mark.attributes or mark.concept for mark in marks):
        return span, []
    names = sorted({name for mark in marks for name in mark.attributes})
    values = {name: list(_most_given(mark.attributes.get(name, "") for mark in marks)) for name in names}
    concepts = list(_most_given(mark.concept for mark in marks))
    attributes = {name: given[0] for name, given in values.items() if len(given) == 1}
    tied = [name for name, given in (*values.items(), ("concept", concepts)) if len(given) > 1]
    return span.replace(attributes=attributes, concept=concepts[0] if len(concepts) == 1 else ""), tied


def _most_given(values: Iterable[str]) -> Iterator[str]:
    """Leaving a value empty is no vote."""
    votes = Counter(filter(None, values))
    return (value for value, count in votes.items() if count == max(votes.values()))
