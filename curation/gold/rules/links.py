"""Carries each person's relations over to the spans that a rule has decided on, so that they can be voted on.

Someone who did not mark both ends of a relation could not draw it, and so has no vote on it: their missing span has
been counted once already.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from annotator.text import Relation, Scheme, Span
from annotator.text.annotations import End
from curation.gold.rules import reasons
from curation.gold.rules.claims import STANDINGS, Claim, Rivals, Standing
from curation.gold.rules.votes import MarkedText, candidates_of


class Ends:
    """What has become of the spans and concepts of one document. `versions` are claims on one mention."""

    def __init__(self, document: MarkedText, spans: Iterable[Claim], versions: Rivals, gold: Sequence[Span]) -> None:
        self._standing: dict[End, Standing] = {}
        self._counted_for: dict[End, list[End]] = {}
        self._markers: dict[End, set[int]] = defaultdict(set)
        others: dict[Claim, set[Claim]] = defaultdict(set)
        for one, other in versions:
            others[one].add(other)
            others[other].add(one)
        for claim in spans:
            self._add_span(claim, others[claim])
        self._add_concepts(document, gold)

    def _add_span(self, claim: Claim, versions: set[Claim]) -> None:
        """A span counts for itself, unless another boundary of its mention has fared better."""
        key = claim.candidate.annotation.key
        best = min((one.standing for one in (claim, *versions)), key=STANDINGS.index)
        heirs = [claim] if claim.standing == best else [one for one in versions if one.standing == best]
        self._standing[key] = claim.standing
        self._counted_for[key] = [heir.candidate.annotation.key for heir in heirs]
        for end in self._counted_for[key]:
            self._markers[end].update(claim.candidate.marks)

    def _add_concepts(self, document: MarkedText, gold: Sequence[Span]) -> None:
        """A concept stands with its mentions. One that a file relates without any mention needs none."""
        for person, spans in document.spans.items():
            for span in spans:
                for concept in span.concepts:
                    self._markers[concept].add(person)
                    if self._standing[span.key] == "undecided":
                        self._standing[concept] = "undecided"
        self._standing.update({concept: "in" for span in gold for concept in span.concepts})
        for person, relations in document.relations.items():
            for end in (end for relation in relations for end in relation.ends):
                if isinstance(end, str) and person not in self._markers[end]:
                    self._standing[end], self._markers[end] = "in", set(document.spans)

    def await_concepts(self, marks: Iterable[Span]) -> None:
        """Notes that people's concepts for a gold span tie, so that any of them may yet be an end."""
        for mark in marks:
            for concept in mark.concepts:
                self._standing.setdefault(concept, "undecided")

    def carried_over(self, relation: Relation) -> list[Relation]:
        ends = product(*(self._counted_for.get(end, [end]) for end in relation.ends))
        apart = [Relation(relation.label, head, tail) for head, tail in ends if head != tail]
        return apart or [relation]

    def standing(self, relation: Relation) -> Standing:
        """That of the end which has fared worse."""
        return max((self._standing.get(end, "out") for end in relation.ends), key=STANDINGS.index)

    def voters(self, relation: Relation) -> set[int]:
        return self._markers[relation.head] & self._markers[relation.tail]


def relation_claims(document: MarkedText, ends: Ends, scheme: Scheme) -> tuple[list[Claim], list[Claim]]:
    """The claims that are there to be weighed, and those that their ends have settled."""
    carried = {
        person: [scheme.with_todays_ids(moved) for relation in own for moved in ends.carried_over(relation)]
        for person, own in document.relations.items()
    }
    votable, settled = [], []
    for candidate in candidates_of(carried):
        relation, supporters = candidate.annotation, set(candidate.marks)
        claim = Claim(document, candidate, supporters, len(ends.voters(relation) | supporters))
        if (standing := ends.standing(relation)) != "in":
            claim.standing, claim.kind = standing, reasons.END_OUT if standing == "out" else reasons.END_UNDECIDED
        elif claim.voters == 1 < len(document.spans):
            claim.standing, claim.kind = "undecided", reasons.ONE_VOTER
        else:
            votable.append(claim)
            continue
        claim.particulars = claim.votes
        settled.append(claim)
    return votable, settled
