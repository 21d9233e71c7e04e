"""Learns from one finished document at a time, and suggests for the next."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from annotator.text import Scheme, Span
from annotator.text.annotations import distinct
from annotator.text.span import Pieces
from preannotate.learner import LEARNER
from preannotate.learner.candidates import YOUNG, Candidates
from preannotate.learner.case import Case, Labelled, origin
from preannotate.learner.details import tally_details
from preannotate.learner.judge import NEAR, RIGHT, WRONG, Judge
from preannotate.learner.memory import KEPT, Memory, Sightings, Tallies
from preannotate.learner.opinion import Opinion
from preannotate.learner.reception import Reception
from preannotate.learner.rehearsal import Held, Rehearsal
from preannotate.learner.scores import LATEST, Score, standing
from preannotate.learner.tagger import Tagger

EARLY_EFFORT = 2  # a young tagger trains this much harder


class Learner:
    """The same lessons in the same order always give the same learner."""

    def __init__(self) -> None:
        self.memory, self.tallies = Memory(Sightings(), Sightings()), Tallies()
        self.tagger, self.rehearsal, self.judge = Tagger(), Rehearsal(), Judge()
        # None in a checkpoint of version 0.2, until it learns again: frozen, it must go on choosing as it did.
        self.reception: Reception | None = Reception()
        self.overlaps: set[tuple[str, str]] = set()  # the outer and inner labels that people have put together
        self.scores: list[Score] = []
        self.lessons = self.spans = 0

    def suggest(self, case: Case, scheme: Scheme) -> tuple[Span, ...]:
        """What to show: the static suggestions, unless the learner has been doing at least as well as they have."""
        return self.propose(case, scheme) if standing(self.scores).learner_leads else case.static

    def propose(self, case: Case, scheme: Scheme) -> tuple[Span, ...]:
        return Opinion(self, case).choose(scheme) if self.spans and len(case.tokens) else case.static

    def classify(self, case: Case, given: Sequence[Pieces], labels: Sequence[str]) -> tuple[Span, ...]:
        """Spans on the given offsets, with the likeliest of the labels. Offsets given twice get the likeliest two."""
        if not given or not len(case.tokens):
            return ()
        opinion = Opinion(self, case)
        return distinct(
            Span.over(pieces, label, source=LEARNER)
            for pieces, times in Counter(given).items()
            for label in opinion.ranked(pieces, labels)[:times]
        )

    def learn(
        self,
        case: Case,
        final: Sequence[Span],
        scheme: Scheme,
        *,
        shown: Sequence[Span] | None = None,
        scratch: bool = False,
        again: bool = False,
    ) -> Score | None:
        """`shown` holds the static spans that people saw: by default, all.

        `again` replaces what an earlier lesson said about this document. It is not scored, since it is known.
        """
        if not len(case.tokens):
            return None
        self.lessons += 1
        random, gold, score = np.random.default_rng(self.lessons), case.placed(final), None
        if again:
            self.unlearn(case)
        opinion = Opinion(self, case)
        if not again:
            own = opinion.choose(scheme) if self.spans else case.static
            score = Score.of(own, case.static, final, scratch)
            self.scores = [*self.scores[1 - LATEST :], score]
            if self.spans and opinion.candidates.all:
                self.judge.learn(opinion.described, _outcomes(opinion.candidates.all, gold), random)
            self._tally(case, gold, opinion.candidates)
        self.overlaps.update(_overlaps(gold))
        self.memory.learn(case, gold)
        self.reception = self.reception or Reception()
        self.reception.learn(case, case.static if shown is None else shown, gold)
        held = Held(case.document.text, opinion.clues, self._chained(gold), case.labels)
        new = self.rehearsal.hold(case.document.id, held, case.tokens, opinion.rows)
        if self.tagger.labels:
            self.rehearsal.train(self.tagger, new, EARLY_EFFORT if self.spans < YOUNG else 1, random)
        self.spans += len(gold)
        return score

    def unlearn(self, case: Case) -> None:
        """For work that was taken back. Its trace in the tagger's weights fades as later documents come."""
        self.memory.forget(case.document.id, case.tokens)
        self.rehearsal.release(case.document.id)
        if self.reception:
            self.reception.forget(case)

    def _tally(self, case: Case, gold: Mapping[Labelled, Span], candidates: Candidates) -> None:
        labels: dict[tuple[int, int], list[str]] = {}
        for first, stop, label in gold:
            labels.setdefault((first, stop), []).append(label)
        for place, kinds in case.terms.items():
            for kind in kinds:
                self.tallies.add(kind, labels.get(place, ()))
        for candidate, span in case.static_at.items():
            # A term that is already known to be wrong says nothing about the rest of its dictionary.
            if not candidates.record(candidate).speaks_against(span.label):
                self.tallies.add(origin(span), [KEPT] * (candidate in gold))
        tally_details(self.memory, case, gold, self.tallies)

    def _chained(self, gold: Mapping[Labelled, Span]) -> list[tuple[int, int, int]]:
        """What the tagger can learn: each label's outermost unbroken spans. The memory has the rest."""
        spans, reached = [], dict.fromkeys((label for *_, label in gold), 0)
        for first, stop, label in sorted(gold, key=_outermost_first):
            chain = self.tagger.chain(label)
            if chain is not None and first >= reached[label] and not gold[first, stop, label].fragments:
                spans.append((first, stop, chain))
                reached[label] = stop
        return spans


def _outermost_first(candidate: Labelled) -> tuple[int, int, str]:
    return candidate[0], -candidate[1], candidate[2]


def _outcomes(candidates: Iterable[Labelled], gold: Mapping[Labelled, Span]) -> list[int]:
    covered = {(at, label) for first, stop, label in gold for at in range(first, stop)}
    return [
        RIGHT if one in gold else NEAR if any((at, one[2]) in covered for at in range(*one[:2])) else WRONG
        for one in candidates
    ]


def _overlaps(gold: Iterable[Labelled]) -> Iterator[tuple[str, str]]:
    still_open: list[Labelled] = []
    for first, stop, label in sorted(gold, key=_outermost_first):
        still_open = [other for other in still_open if other[1] > first]
        for since, to, outer in still_open:
            yield outer, label
            if (since, to) == (first, stop) or to < stop:
                yield label, outer
        still_open.append((first, stop, label))
