"""The two gold rules. Each weighs every candidate alone; `deciding` then chooses among those that conflict."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, compress, product
from typing import Literal, Protocol

from msgspec import Struct

from annotator.errors import InputError
from annotator.text import Scheme, Span
from annotator.text.annotations import TYPES, kind_of
from annotator.text.layer_pairing import pair_on_shared_ends
from curation.gold.rules import reasons
from curation.gold.rules.claims import Claim
from curation.gold.rules.dictionary_judge import DictionaryJudge
from curation.gold.rules.votes import Candidate, MarkedText, PairAgreement, People, candidates_of
from metrics.measures.intervals import PRECISE, RELIABLE_F

RuleName = Literal["majority", "drugsemantics"]


class RuleSettings(Struct, frozen=True):
    """Which gold rule to use, and its thresholds in per cent."""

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


class Rule(Protocol):
    """What `deciding` asks of a gold rule."""

    def weigh(self, claim: Claim) -> None:
        """Gives the claim its standing, reason and strength, seen alone."""

    def look_closer(self, claims: Sequence[Claim], contested: Sequence[Claim]) -> None:
        """Ranks the `contested`, which are in beside another boundary, and may have second thoughts on any that is out.

        It takes the claims of many documents, since rules search many texts far faster than one at a time.
        """


def rule_for(
    settings: RuleSettings, documents: Iterable[MarkedText], scheme: Scheme, dictionaries: DictionaryJudge
) -> Rule:
    return Majority() if settings.rule == "majority" else DrugSemantics(settings, documents, scheme, dictionaries)


class Majority:
    """Keeps what more than half of its voters marked, with the most voted boundary."""

    def weigh(self, claim: Claim) -> None:
        support, everyone = len(claim.supporters), claim.voters
        claim.particulars, claim.strength = claim.votes, (support, len(claim.candidate.marks))
        if 2 * support > everyone:
            claim.standing, claim.kind = "in", reasons.MAJORITY
        elif 2 * support == everyone:
            claim.standing, claim.kind = "undecided", reasons.HALF
        else:
            claim.standing, claim.kind = "out", reasons.MINORITY

    def look_closer(self, claims: Sequence[Claim], contested: Sequence[Claim]) -> None:
        for claim in contested:
            claim.boundary = (len(claim.candidate.marks),)


class DrugSemantics:
    """Keeps what a reliable pair agrees on, and what a precise annotator marked and a dictionary lists.

    This is the rule of Moreno et al. (2017), section 3.6. No dictionary lists a relation or a category.
    """

    def __init__(
        self, settings: RuleSettings, documents: Iterable[MarkedText], scheme: Scheme, dictionaries: DictionaryJudge
    ) -> None:
        self._scheme, self._dictionaries = scheme, dictionaries
        self._agreed = f"; a pair's F for the label is over {settings.f_threshold:g}"
        self._listed = f"; listed, and its annotator's precision is over {settings.precision_threshold:g}"
        agreement = {kind: PairAgreement() for kind in TYPES}
        checked: Counter[tuple[People, str, bool]] = Counter()
        for document in documents:
            candidates = candidates_of(document.spans)
            agreement["span"].count(document, candidates)
            if document.categories:
                agreement["category"].count_identical(candidates_of(document.categories), tuple(document.spans))
            for pair in combinations(document.spans, 2) if document.relations else ():
                first, second = map(document.work_of, pair)
                agreement["relation"].count_pairing(pair_on_shared_ends(first, second, scheme, exact=False), pair)
            for candidate in candidates:
                if (label := candidate.annotation.label) in dictionaries.checked:
                    is_listed = dictionaries.lists(candidate.annotation.quote(document.text), label)
                    checked[tuple(candidate.marks), label, is_listed] += 1
        marked: Counter[tuple[int, str]] = Counter()
        listed: Counter[tuple[int, str]] = Counter()
        for (people, label, is_listed), times in checked.items():
            for person in people:
                marked[person, label] += times
                listed[person, label] += times * is_listed
        self._reliable = {kind: own.pairs_over(settings.f_threshold) for kind, own in agreement.items()}
        self._precise = {key for key, n in marked.items() if 100 * listed[key] > settings.precision_threshold * n}

    def weigh(self, claim: Claim) -> None:
        candidate, label = claim.candidate, claim.candidate.annotation.label
        kind = kind_of(candidate.annotation)
        if kind == "span" and self._scheme.by_reference[label].exact_agreement:
            claim.marks = self._agreed_exactly(candidate)
            agreed = bool(claim.marks)
        else:
            agreed = not self._reliable[kind].isdisjoint(product(candidate.marks, claim.supporters, [label]))
        claim.particulars, claim.strength = claim.votes, (agreed, len(claim.supporters), len(candidate.marks))
        if agreed:
            claim.standing, claim.kind = "in", reasons.AGREEMENT
            claim.particulars += self._agreed
        elif kind != "span" or label not in self._dictionaries.checked:
            claim.standing, claim.kind = "undecided", reasons.NO_DICTIONARY
        elif not self._dictionaries.lists(candidate.annotation.quote(claim.document.text), label):
            claim.standing, claim.kind = "out", reasons.NOT_LISTED
        elif self._precise.isdisjoint(product(candidate.marks, [label])):
            claim.standing, claim.kind = "out", reasons.IMPRECISE
        else:
            claim.standing, claim.kind = "in", reasons.DICTIONARY
            claim.particulars += self._listed

    def look_closer(self, claims: Sequence[Claim], contested: Sequence[Claim]) -> None:
        """The longest that a dictionary or rule accepts wins, else the most voted, and of those the longest."""
        unlisted = [claim for claim in claims if claim.kind == reasons.NOT_LISTED]
        asked = [*unlisted, *contested]
        accepted = set(
            compress(asked, self._dictionaries.accepts([(c.document.text, c.candidate.annotation) for c in asked]))
        )
        for claim in accepted.intersection(unlisted):
            claim.standing, claim.kind = "undecided", reasons.ONLY_BY_RULE  # no dictionary could list every dose
        for claim in contested:
            length = sum(end - start for start, end in claim.candidate.annotation.pieces)
            claim.boundary = length if claim in accepted else 0, len(claim.candidate.marks), length
            if claim in accepted:
                claim.kind = reasons.MOST_SPECIFIC
                claim.particulars = f"{claim.votes}; the longest that a dictionary or rule accepts"

    def _agreed_exactly(self, candidate: Candidate[Span]) -> list[Span]:
        """The copies whose attributes a reliable pair shares."""
        alike: dict[frozenset[tuple[str, str]], list[int]] = defaultdict(list)
        for person, mark in candidate.marks.items():
            alike[frozenset(item for item in mark.attributes.items() if item[1])].append(person)
        return [
            candidate.marks[person]
            for people in alike.values()
            if not self._reliable["span"].isdisjoint(product(people, people, [candidate.annotation.label]))
            for person in people
        ]
