"""Applies a gold rule to documents: to their spans, and then to their relations and categories.

The result depends on the order of neither the annotations nor the annotators.
"""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from annotator.text import Category, Scheme, Span
from annotator.text.annotations import Annotation
from annotator.text.crowding import MOST_OVERLAPS, crowded
from annotator.text.gold_marks import RULE, SINGLE, UNDECIDED
from annotator.text.layers import asks_for_ids
from annotator.text.requirements import has_requirements, missing_attributes, missing_concepts, missing_groups
from curation.gold.rules import reasons
from curation.gold.rules.claims import Claim, Rivals, contest, rule_out, still_in
from curation.gold.rules.decision import Decision
from curation.gold.rules.details import missing_ids, with_voted_details
from curation.gold.rules.dictionary_judge import DictionaryJudge
from curation.gold.rules.links import Ends, relation_claims
from curation.gold.rules.rivals import by_question, rival_pairs
from curation.gold.rules.votes import MarkedText, candidates_of, overlaps_among, versions
from curation.gold.rules.weighing import RuleSettings, rule_for


class Decider:
    """Decides documents by one rule. `documents` are all the work that pairs' F and annotators' precision rest on."""

    def __init__(
        self, settings: RuleSettings, documents: Iterable[MarkedText], scheme: Scheme, dictionaries: DictionaryJudge
    ) -> None:
        self._settings, self._scheme, self._has_requirements = settings, scheme, has_requirements(scheme)
        self._asks_for_ids = asks_for_ids(scheme)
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
        mentions: list[Rivals] = []  # for each document, the claims that count for one another
        boundaries: Rivals = []  # of one mention
        forbidden: Rivals = []  # by the overlap rule
        for document in documents:
            if len(boundaries) + len(forbidden) > MOST_OVERLAPS:
                break
            candidates, everyone = candidates_of(document.spans), len(document.spans)
            if crowded([candidate.annotation for candidate in candidates]):
                if by_document:
                    break
                why = f"a rule weighs at most {MOST_OVERLAPS:,} pairs of them in a document"
                waiting = [reasons.because(one.annotation, reasons.CROWDED, why) for one in document.candidates()]
                return [Decision(UNDECIDED, [], waiting, [])]
            claims = {candidate: Claim(document, candidate, set(candidate.marks), everyone) for candidate in candidates}
            overlaps = overlaps_among(candidates)
            mentions.append([])
            for one, other, _, _ in versions(document, overlaps):
                claims[one].supporters.update(other.marks)
                claims[other].supporters.update(one.marks)
                if document.relations:
                    mentions[-1].append((claims[one], claims[other]))
            for one, other in overlaps:
                if one.excludes(other):
                    boundaries.append((claims[one], claims[other]))
                if self._scheme.conflict(one.annotation, other.annotation):
                    forbidden.append((claims[one], claims[other]))
            by_document.append(claims.values())
        shared = [claim for own in by_document for claim in own if claim.voters > 1]
        for claim in shared:
            self._rule.weigh(claim)
        contested = still_in(boundaries)
        self._rule.look_closer(shared, list(contested))
        doubtful = {claim for claim in shared if claim.standing == "undecided"}
        contest(contested, attrgetter("boundary"), reasons.OTHER_BOUNDARY, reasons.BOUNDARY_TIE)
        contest(still_in(forbidden), attrgetter("strength"), reasons.OVERLAP, reasons.OVERLAP_TIE)
        rule_out(doubtful, forbidden, reasons.OVERLAP)
        rule_out(doubtful, boundaries, reasons.OTHER_BOUNDARY)
        return list(map(self._decision, documents, by_document, mentions))

    def _decision(self, document: MarkedText, spans: Iterable[Claim], mentions: Rivals) -> Decision:
        decision = Decision(SINGLE if len(document.spans) == 1 else RULE, [], [], [])
        tied_concepts: list[Span] = []
        for claim in spans:
            span = reasons.because(claim.candidate.annotation, claim.kind, claim.particulars)
            if claim.standing == "in":
                marks = claim.marks or list(claim.candidate.marks.values())
                span, ties = with_voted_details(span, marks, self._scheme)
                if ties:
                    decision.undecided += ties
                    tied_concepts += [] if span.concept else marks
            decision.having(claim.standing).append(span)
        if document.relations:
            ends = Ends(document, spans, mentions, decision.annotations.spans)
            ends.await_concepts(tied_concepts)
            self._add(decision, *relation_claims(document, ends, self._scheme))
        if document.categories:
            voted = candidates_of(document.categories)
            self._add(decision, [Claim(document, one, set(one.marks), len(document.spans)) for one in voted])
        if self._settings.drop_undecided:
            still_there = reasons.DETAIL_TIE, reasons.ID_TIE  # the span is in, without that value
            decision.out += [one for one in decision.undecided if reasons.kind_of(one) not in still_there]
            decision.undecided = []
        if self._has_requirements and (lacking := {one.key: one for one in self._lacking(decision)}):
            decision.out = [one for one in decision.out if one.key not in lacking]
            decision.undecided = [*(one for one in decision.undecided if one.key not in lacking), *lacking.values()]
        if decision.undecided:
            decision.origin = UNDECIDED
        elif self._asks_for_ids or tied_concepts:
            decision.without_id = list(missing_ids(decision.annotations.spans, self._scheme))
        return decision

    def _add(self, decision: Decision, votable: Sequence[Claim], settled: Sequence[Claim] = ()) -> None:
        """Decides on a document's relations, or on its categories."""
        claims = {claim.candidate: claim for claim in votable}
        for claim in votable:
            if claim.voters > 1:
                self._rule.weigh(claim)
        for answers in by_question(self._scheme, claims):
            rivals = [(claims[one], claims[other]) for one, other in rival_pairs(answers)]
            _choose([claims[one] for one in answers], rivals)
        for claim in (*votable, *settled):
            reasoned = reasons.because(claim.candidate.annotation, claim.kind, claim.particulars)
            decision.having(claim.standing).append(reasoned)

    def _lacking(self, decision: Decision) -> Iterator[Annotation]:
        """The gold spans without a required attribute or id, and the choices of each required group that is empty.

        Leaving them out would not fill the gap, so they wait for an adjudicator whatever the settings.
        """
        gold = decision.annotations
        tied = {one.key for one in decision.undecided if reasons.kind_of(one) == reasons.ID_TIE}
        for span in missing_concepts(self._scheme, gold):
            if span.key not in tied:
                yield reasons.because(span, reasons.REQUIRED, "concept id")
        for span, attribute in missing_attributes(self._scheme, gold):
            yield reasons.because(span, reasons.REQUIRED, attribute.name)
        for group in missing_groups(self._scheme, gold):
            choices = [Category(label.reference) for label in self._scheme.groups[group]]
            if {one.key for one in choices}.isdisjoint(one.key for one in decision.undecided):
                yield from (reasons.because(one, reasons.REQUIRED, group.name or "a category") for one in choices)


def _choose(answers: Sequence[Claim], rivals: Rivals) -> None:
    """Leaves no two rivals in. If half of the voters gave some answer and all are out, the most voted ones wait."""
    doubtful = {claim for claim in answers if claim.standing == "undecided"}
    contest(still_in(rivals), attrgetter("strength"), reasons.OTHER_ANSWER, reasons.ANSWER_TIE)
    rule_out(doubtful, rivals, reasons.OTHER_ANSWER)
    answered = set().union(*(claim.supporters for claim in answers))
    if all(claim.standing == "out" for claim in answers) and 2 * len(answered) >= answers[0].voters:
        most = max(len(claim.supporters) for claim in answers)
        for claim in answers:
            if len(claim.supporters) == most:
                claim.standing, claim.kind = "undecided", reasons.SPLIT_VOTE
