"""An annotation of any kind while a rule decides on it, and how rivals among them are settled."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from annotator.text import Span
from curation.gold.rules import reasons
from curation.gold.rules.votes import Candidate, MarkedText

Rank = tuple[int, ...]
Standing = Literal["in", "undecided", "out"]
STANDINGS: tuple[Standing, ...] = ("in", "undecided", "out")


class Claim(Struct, eq=False, gc=False):
    """A candidate, and what a rule makes of it."""

    document: MarkedText
    candidate: Candidate
    supporters: set[int]  # those who marked this mention, with whatever boundary
    voters: int  # all of the document's annotators or, for a relation, those who marked both of its ends
    standing: Standing = "in"
    kind: str = reasons.SINGLE
    particulars: str = "passed through"
    strength: Rank = ()  # against a rival that cannot stand beside it
    boundary: Rank = ()  # against the other boundaries of its mention
    marks: Sequence[Span] = ()  # the copies that vote on its attributes, if not all of them

    @property
    def votes(self) -> str:
        """Its support in words, for its reason."""
        support, exact = len(self.supporters), len(self.candidate.marks)
        votes = f"{support} of {self.voters} annotators"
        if self.voters < len(self.document.spans):
            return f"{votes} who marked both ends"
        return f"{votes}, {exact} with this boundary" if exact < support else votes


Rivals = list[tuple[Claim, Claim]]


def still_in(rivals: Rivals) -> dict[Claim, list[Claim]]:
    """Each claim that is in beside some rival, with those rivals."""
    against = defaultdict(list)
    for one, other in rivals:
        if one.standing == other.standing == "in":
            against[one].append(other)
            against[other].append(one)
    return against


def contest(against: dict[Claim, list[Claim]], rank: Callable[[Claim], Rank], lost: str, tied: str) -> None:
    """Each claim loses to a higher rival that stays in, and ties with any other that is no lower."""
    for level, equals in groupby(sorted(against, key=rank, reverse=True), rank):
        level_claims = list(equals)
        for claim in level_claims:
            if any(other.standing == "in" and rank(other) > level for other in against[claim]):
                claim.standing, claim.kind = "out", lost
        for claim in level_claims:
            if claim.standing == "in" and any(o.standing != "out" and rank(o) >= level for o in against[claim]):
                claim.standing, claim.kind = "undecided", tied


def rule_out(doubtful: set[Claim], rivals: Rivals, kind: str) -> None:
    """Leaves out each doubtful claim that has a rival which is in, since that needs no adjudicator."""
    for pair in rivals:
        for claim, rival in (pair, pair[::-1]):
            if claim in doubtful and rival.standing == "in":
                claim.standing, claim.kind = "out", kind
