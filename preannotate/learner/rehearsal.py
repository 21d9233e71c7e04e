"""The latest passages, which the tagger goes over again between new ones."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from preannotate.learner.case import Labels
from preannotate.learner.features import Hashes, Rows
from preannotate.learner.tagger import Passage, Tagger
from preannotate.learner.tokens import Tokens

MOST_TOKENS, MOST_DOCUMENTS = 100_000, 5_000
LEAST_BATCH, BATCH = 8, 24  # passages
TOKENS_A_STEP = 85


class Held(NamedTuple):
    """A document, in the form from which its passages can be made again."""

    text: str
    clues: Hashes
    spans: list[tuple[int, int, int]]
    labels: Labels


class Rehearsal:
    def __init__(self) -> None:
        self.held: dict[str, Held] = {}
        self._own: dict[str, list[Passage]] = {}
        self._passages: list[Passage] = []
        self._tokens = 0

    def hold(self, document: str, held: Held, tokens: Tokens, rows: Rows) -> list[Passage]:
        """Takes the document in, in the place of any earlier version, and gives its passages."""
        self.release(document)
        while self.held and (self._tokens + len(tokens) > MOST_TOKENS or len(self.held) >= MOST_DOCUMENTS):
            del self._passages[: self._drop(next(iter(self.held)))]
        passages = _passages(tokens, rows, held)
        self.held[document], self._own[document] = held, passages
        self._passages += passages
        self._tokens += len(tokens)
        return passages

    def release(self, document: str) -> None:
        if document in self.held:
            self._drop(document)
            self._passages = [passage for own in self._own.values() for passage in own]

    def train(self, tagger: Tagger, new: list[Passage], effort: int, random: np.random.Generator) -> None:
        """The work is in proportion to the new text, however much came before."""
        worth = sum(len(passage.rows) for passage in new) / TOKENS_A_STEP
        steps, size = effort * max(1, round(worth)), max(LEAST_BATCH, round(BATCH * min(worth, 1)))
        for step in range(steps):
            old = [self._passages[at] for at in random.integers(len(self._passages), size=size).tolist()]
            tagger.step(new[step::steps] + old, random)

    def _drop(self, document: str) -> int:
        self._tokens -= self.held.pop(document).clues.shape[1]
        return len(self._own.pop(document))


def _passages(tokens: Tokens, rows: Rows, held: Held) -> list[Passage]:
    """A span that runs over a passage's end is learned up to there."""
    starts = [first for first, _ in tokens.passages]
    passages = [Passage(rows[first:stop], [], held.labels) for first, stop in tokens.passages]
    for first, stop, chain in held.spans:
        at = bisect_right(starts, first) - 1
        passages[at].spans.append((first - starts[at], min(stop, tokens.passages[at][1]) - starts[at], chain))
    return passages
