"""What a learner makes of one document, and which spans it chooses to show."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from annotator.text import Scheme, Span
from annotator.text.annotations import distinct
from annotator.text.span import Pieces
from preannotate.learner import LEARNER
from preannotate.learner.candidates import Candidates
from preannotate.learner.case import Case, Labelled, origin
from preannotate.learner.details import remembered, with_details, with_missing_details
from preannotate.learner.features import clues, features
from preannotate.learner.judge import RIGHT, WRONG, Described
from preannotate.learner.memory import KEPT
from preannotate.learner.reception import TRUSTED

if TYPE_CHECKING:
    from preannotate.learner.learner import Learner

CAUTION = 1.15  # a wrong suggestion weighs this much against a right one
FRESH = 20  # documents
TRUSTED_GAIN, FRESH_GAIN = 0.8, 0.001  # the first yields only to a near certainty, the second to anything


class Opinion:
    def __init__(self, learner: "Learner", case: Case) -> None:
        self._learner, self._case = learner, case
        self._latest = set(islice(reversed(learner.rehearsal.held), FRESH))
        self._phrases = learner.memory.recall(case.tokens)
        self._words = {key: learner.memory.words.record(key) for key in case.tokens.positions}
        self.clues = clues(case, self._phrases, self._words)
        self.rows = features(case.tokens, self.clues)

    @cached_property
    def candidates(self) -> Candidates:
        chances = self._learner.tagger.chances(self.rows, self._case.tokens.passages)
        return Candidates(self._case, chances, self._phrases, self._words, self._learner.tallies)

    @cached_property
    def described(self) -> Described:
        return self.candidates.described(self._learner.spans)

    @cached_property
    def _verdicts(self) -> dict[Labelled, list[float]]:
        verdicts = self._learner.judge.verdicts(self.described).tolist() if self.candidates.all else []
        return dict(zip(self.candidates.all, verdicts, strict=True))

    def choose(self, scheme: Scheme) -> tuple[Span, ...]:
        gains = {one: gain for one in self._verdicts if one[2] in scheme.by_reference and (gain := self._gain(one)) > 0}
        covering: dict[int, list[Span]] = {}
        for kept in (fixed := self._fixed()):
            for at in range(*self._case.tokens.place(kept.start, kept.end)):
                covering.setdefault(at, []).append(kept)
        for candidate in sorted(gains, key=lambda one: -gains[one]):
            span = self._span(candidate)
            others = (other for at in range(*candidate[:2]) for other in covering.get(at, ()))
            if span and all(self._go_together(candidate, span, other, scheme) for other in others):
                for at in range(*candidate[:2]):
                    covering.setdefault(at, []).append(span)
        return distinct(span for spans in (fixed, *covering.values()) for span in spans)

    def ranked(self, pieces: Pieces, labels: Sequence[str]) -> list[str]:
        first, stop = self._case.tokens.place(pieces[0][0], pieces[-1][1])
        first = min(first, len(self._case.tokens) - 1)  # offsets on white space alone go by the next token
        return sorted(labels, key=lambda label: -self.candidates.affinity((first, max(stop, first + 1), label)))

    def _fixed(self) -> list[Span]:
        """Not the learner's to judge: what came in a file, and what an undoubted source suggests for the first time."""
        case, learner, fixed = self._case, self._learner, []
        for span in case.static:
            if span.key in case.given:
                fixed.append(span)
            elif (seen := learner.reception) and not seen.doubts(case, span) and seen.is_new(case, span):
                details = remembered(learner.memory, case, (*case.tokens.place(span.start, span.end), span.label))
                fixed.append(with_missing_details(span, details, case, learner.tallies))
        return fixed

    def _gain(self, candidate: Labelled) -> float:
        """A right suggestion saves an action, one with a wrong boundary saves none, and a wrong one costs one."""
        gain = self._verdicts[candidate][RIGHT] - CAUTION * self._verdicts[candidate][WRONG]
        if self._is_trusted(candidate):
            return max(gain, TRUSTED_GAIN)
        return max(gain, FRESH_GAIN) if self._is_fresh(candidate) else gain

    def _is_trusted(self, candidate: Labelled) -> bool:
        case, seen = self._case, self._learner.reception
        if (span := case.static_at.get(candidate)) is None:
            return False
        if seen and not seen.doubts(case, span) and not seen.rejects(case, span):
            return True
        if self.candidates.record(candidate).speaks_against(span.label):
            return False
        return self._learner.tallies.rate(origin(span), KEPT, 1, weight=10) >= TRUSTED

    def _is_fresh(self, candidate: Labelled) -> bool:
        """Someone has just labelled the phrase so, and nobody has done otherwise. They expect to see it again."""
        record = self.candidates.record(candidate)
        return record.latest_in in self._latest and record.count(candidate[2]) == record.seen

    def _go_together(self, candidate: Labelled, span: Span, other: Span, scheme: Scheme) -> bool:
        if not span.overlaps(other):
            return True
        if scheme.conflict(span, other):
            return False
        if span.source != LEARNER and other.source != LEARNER:
            return True
        outer, inner = (span, other) if span.start <= other.start and other.end <= span.end else (other, span)
        is_sure = self._verdicts[candidate][RIGHT] > 0.5 or self._is_trusted(candidate)
        is_wanted = is_sure or (span.label != other.label and self._is_fresh(candidate))
        return is_wanted and (outer.label, inner.label) in self._learner.overlaps

    def _span(self, candidate: Labelled) -> Span | None:
        (first, stop, label), case = candidate, self._case
        details, span = remembered(self._learner.memory, case, candidate), case.static_at.get(candidate)
        if span is None:
            if "\n" in (case.tokens.words[first], case.tokens.words[stop - 1]):
                return None
            places = details.fragments or [(0, stop - first)]
            pieces = [case.tokens.offsets(first + since, first + to) for since, to in places]
            score = round(self._verdicts[candidate][RIGHT], 2)
            span = case.admitted(Span.over(pieces, label, source=LEARNER, reason=self._reason(candidate), score=score))
            if span and self._learner.reception and any(map(span.overlaps, case.kept_free)):
                return None
        return span and with_details(span, details, case, self._learner.tallies)

    def _reason(self, candidate: Labelled) -> str:
        record, tokens = self.candidates.record(candidate), self._case.tokens
        times = record.count(candidate[2])
        if definition := tokens.definitions.get(tokens.key(*candidate[:2])):
            return f"short for “{tokens.quote(*definition.long)}”"
        if times == record.seen == 1:
            return "labelled like this in an earlier document"
        if times:
            return f"labelled like this in {times} of the latest {record.seen} documents that had it"
        return "resembles what was labelled in earlier documents"
