"""How likely a suspect is to be a real error, as log odds to which each signal adds.

No signal alone brings a doubt to the top. Whatever speaks for the place as it is counts against: a phrase that is
labelled like this elsewhere, or several times here, is more likely to have two senses than to be a slip.
"""

from collections import Counter
from collections.abc import Mapping
from math import log, log1p
from typing import NamedTuple

from curation.doubts.finding.doubt import Kind
from curation.doubts.finding.folds import Probabilities
from curation.doubts.finding.suspects import Suspect
from curation.doubts.finding.usage import TokenisedText, Usage, View, Votes

# People overlook spans more often than they invent them, and a learner likes short, known phrases too much.
START: dict[Kind, float] = {
    **{"add": -2.8, "relabel": -2.6, "join": -2.6, "lengthen": -3.0, "split": -3.6, "shorten": -3.8},
    **{"remove": -3.6, "word": -2.0, "concept": -1.8},
}
# By view: the weights of the votes for the fix, and of those for the place as it is.
VOTES = {"phrase": (0.35, 0.7), "spelling": (0.45, 0.5), "left": (0.2, 0.6), "right": (0.2, 0.6), "nearby": (0.8, 0.7)}
THIRD_WAYS = 0.2  # a phrase that is also labelled in yet other ways has no convention
OTHER_SENSE = 2.0
SURROUNDINGS, MOST_FITTING = 0.35, 7  # they only ever clear a span, since the learner has read them too
MOST_VOTES = 15  # more make it no surer, since a frequent word has more senses
RERANKER, TAGGER, PRESENT = 0.45, 0.15, 0.5  # the weights of the learner's log odds
UNLIKELY, CERTAIN = 0.02, 0.995  # beyond these, its probabilities tell nothing more
REMEMBERED = 0.96  # the most that it can hold for a phrase that one other document has, since either may be wrong
UNKNOWN = 0.3  # the least that it can hold against a phrase that no other document has


class Evidence(NamedTuple):
    kind: Kind
    votes: Mapping[str, Votes]  # by view
    proposed: tuple[float, float] | None = None  # the learner's probabilities for the least likely span of the fix
    present: float = 0  # and for the least likely one that the fix takes away
    other_sense: bool = False  # its capital, or what it is short for here, sets it apart from the other mentions
    surroundings: float = 0  # the log of how much better they fit the proposed label


def views_for(suspect: Suspect, text: TokenisedText) -> list[View]:
    """What `evidence_for` will ask of the usage."""
    return [*text.views(suspect.place).values(), text.in_other_case(suspect.place), *text.nearby(suspect.place)]


def evidence_for(suspect: Suspect, text: TokenisedText, usage: Usage, here: Usage, likely: Probabilities) -> Evidence:
    """`here` is the document's own part of the usage. Its other mentions vote as `nearby`, and not again."""
    place, present, proposed = suspect
    counts = {name: usage.of(view) - here.of(view) + Counter([present]) for name, view in text.views(place).items()}
    counts["nearby"], same_case = usage.of(*text.nearby(place)), counts.pop("capital")
    if suspect.kind == "word":  # in tokens, it is read as the whole word already
        return Evidence("word", {view: Votes(max(0, own[present] - 1), own[()]) for view, own in counts.items()})
    votes = {view: Votes.of(own, proposed, present) for view, own in counts.items()}
    added, removed = ([likely.get(span, (0, 0)) for span in side] for side in (suspect.added, suspect.removed))
    other_sense = usage.of(text.in_other_case(place))[proposed] > same_case[proposed]
    other_sense |= text.labels_of_long_form(place) == {label for *_, label in present}
    return Evidence(suspect.kind, votes, min(added, default=None), min(removed, default=(0, 0))[0], other_sense)


def log_odds(evidence: Evidence) -> float:
    odds = START[evidence.kind] + sum(_voted(votes, *VOTES[view]) for view, votes in evidence.votes.items())
    odds -= SURROUNDINGS * min(max(-evidence.surroundings, 0), MOST_FITTING)
    if evidence.proposed:
        is_news = evidence.votes["nearby"].proposed and not any(evidence.votes["phrase"])
        least, most = UNKNOWN if is_news else 0, REMEMBERED if evidence.votes["phrase"].proposed == 1 else 1
        reranked, tagged = (_logit(min(max(one, least), most)) for one in evidence.proposed)
        odds += RERANKER * reranked + TAGGER * tagged
    # That the learner finds a span unlikely adds nothing. That it finds it likely takes away.
    return odds - PRESENT * (_logit(evidence.present) - _logit(0)) - OTHER_SENSE * evidence.other_sense


def _voted(votes: Votes, weight_for: float, weight_against: float) -> float:
    proposed, present, other = (log1p(count * min(1, MOST_VOTES / max(votes.proposed, 1))) for count in votes)
    return weight_for * (proposed - THIRD_WAYS * other) - weight_against * present


def _logit(probability: float) -> float:
    probability = min(max(probability, UNLIKELY), CERTAIN)
    return log(probability / (1 - probability))
