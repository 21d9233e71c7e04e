"""Whether the learner is doing better than the static pipeline."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

LATEST = 1_000  # documents that are looked at, at most
LATEST_SPANS = 500
ENOUGH_SCRATCH_SPANS = 100


class Score(Struct, frozen=True, array_like=True, gc=False):
    """The actions that each one's suggestions would have left, on documents that the learner had not yet learned."""

    spans: int = 0
    learner: int = 0
    static: int = 0
    scratch: bool = False
    documents: int = 1

    @property
    def learner_saved(self) -> float | None:
        return 1 - self.learner / self.spans if self.spans else None

    @property
    def static_saved(self) -> float | None:
        return 1 - self.static / self.spans if self.spans else None

    @property
    def learner_leads(self) -> bool:
        """A tie goes to the learner: until a phrase comes back, the two suggest the same."""
        return self.learner <= self.static


def total(scores: Sequence[Score]) -> Score:
    spans, learner, static, documents = (
        sum(getattr(score, name) for score in scores) for name in ("spans", "learner", "static", "documents")
    )
    return Score(spans, learner, static, bool(scores) and all(score.scratch for score in scores), documents)


def standing(scores: Sequence[Score]) -> Score:
    """The latest scores together. People tend to keep what they were shown, so scratch work decides if it can."""
    scratch = _latest(score for score in reversed(scores) if score.scratch)
    return scratch if scratch.spans >= ENOUGH_SCRATCH_SPANS else _latest(reversed(scores))


def _latest(newest_first: Iterable[Score]) -> Score:
    taken, spans = [], 0
    for score in newest_first:
        taken.append(score)
        if (spans := spans + score.spans) >= LATEST_SPANS:
            break
    return total(taken)


def curve(scores: Sequence[Score], points: int = 20) -> list[Score]:
    """The scores in order, in stretches of nearly equal length."""
    points = min(points, len(scores))
    return [total(scores[len(scores) * at // points : len(scores) * (at + 1) // points]) for at in range(points)]
