"""Says how likely a candidate is to be right, to need its boundary moved, or to be wrong.

A small neural network over the candidate's numbers, plus a weight for each of its names. Both correct a prior, so an
untrained judge simply follows that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RIGHT, NEAR, WRONG = range(3)
NUMBERS, NAMES, HIDDEN = 71, 13, 32
KEPT_EXAMPLES, BATCH, EXAMPLES_A_STEP = 30_000, 128, 6
RATE, NAME_RATE, DECAY, NOISE = 0.002, 0.05, 0.0005, 0.07
_SHAPES = ((NUMBERS + 1, HIDDEN + 3), (HIDDEN, 3))


class Described(NamedTuple):
    priors: Floats
    numbers: Floats
    names: NDArray[np.uint32]


class Judge:
    def __init__(self) -> None:
        self.seen = self.steps = 0
        self.weights = np.zeros(sum(rows * columns for rows, columns in _SHAPES), np.float32)
        _layers(self.weights)[0][:, :HIDDEN] = np.random.default_rng(0).normal(0, NUMBERS**-0.5, (NUMBERS + 1, HIDDEN))
        self.averaged = self.weights.copy()  # steadier than the latest, so it gives the verdicts
        self.momentum, self.variance = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self.name_weights, self.name_squares = np.zeros((2, 1 << 16, 3), np.float32)
        # The latest examples, in a ring.
        self.priors, self.numbers = np.zeros(KEPT_EXAMPLES, np.float32), np.zeros((KEPT_EXAMPLES, NUMBERS), np.float16)
        self.names, self.outcomes = np.zeros((KEPT_EXAMPLES, NAMES), np.uint16), np.zeros(KEPT_EXAMPLES, np.uint8)

    def verdicts(self, candidates: Described) -> Floats:
        return self._forward(self.averaged, candidates.priors, candidates.numbers, candidates.names.astype(np.uint16))[
            1
        ]

    def learn(self, candidates: Described, outcomes: list[int], random: np.random.Generator) -> None:
        errors = self.verdicts(candidates) - np.eye(3, dtype=np.float32)[outcomes]
        self._learn_names(candidates.names.astype(np.uint16), errors)
        slots = (self.seen + np.arange(len(outcomes))) % KEPT_EXAMPLES
        self.priors[slots], self.numbers[slots], self.names[slots] = candidates
        self.outcomes[slots] = outcomes
        self.seen += len(outcomes)
        for _ in range(-(-min(len(outcomes), KEPT_EXAMPLES) // EXAMPLES_A_STEP)):
            # Later examples come up more often: they were made by a tagger more like today's.
            ages = (min(self.seen, KEPT_EXAMPLES) * (1 - random.random(BATCH) ** 0.6)).astype(int)
            self._step((self.seen - 1 - ages) % KEPT_EXAMPLES, random)

    def _forward(
        self, weights: Floats, priors: Floats, numbers: Floats, names: NDArray[np.uint16]
    ) -> tuple[Floats, Floats]:
        first, second = _layers(weights)
        sums = numbers @ first[:-1] + first[-1]
        hidden = np.maximum(sums[:, :HIDDEN], 0)
        scores = sums[:, HIDDEN:] + hidden @ second + self.name_weights.take(names.T, 0).sum(0)
        scores[:, RIGHT] += priors
        scores[:, NEAR] -= 1
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return hidden, odds / odds.sum(1, keepdims=True)

    def _learn_names(self, names: NDArray[np.uint16], errors: Floats) -> None:
        """From each example only once, since names are many and would soon know it by heart."""
        used, renumbered = np.unique(names, return_inverse=True)
        gradient = np.zeros((len(used), 3), np.float32)
        np.add.at(gradient, renumbered, errors[:, None])
        self.name_squares[used] += gradient**2
        self.name_weights[used] -= NAME_RATE * gradient / np.sqrt(self.name_squares[used] + 0.3)

    def _step(self, slots: NDArray[np.int_], random: np.random.Generator) -> None:
        """One step of Adam."""
        noise = (random.random((BATCH, NUMBERS), np.float32) - 0.5) * (NOISE * 12**0.5)
        numbers = self.numbers[slots].astype(np.float32) + noise
        hidden, errors = self._forward(self.weights, self.priors[slots], numbers, self.names[slots])
        errors[np.arange(BATCH), self.outcomes[slots]] -= 1
        back = np.hstack([errors @ _layers(self.weights)[1].T * (hidden > 0), errors])
        gradient = np.concatenate([numbers.T @ back, back.sum(0), hidden.T @ errors], axis=None) / BATCH
        gradient += DECAY * self.weights
        self.steps += 1
        self.momentum += 0.1 * (gradient - self.momentum)
        self.variance += 0.01 * (gradient**2 - self.variance)
        self.weights -= RATE * self.momentum / (np.sqrt(self.variance / (1 - 0.99**self.steps)) + 1e-6)
        self.averaged += max(0.02, 1 / self.steps) * (self.weights - self.averaged)


def _layers(weights: Floats) -> tuple[Floats, Floats]:
    """Views of the two layers. The first one's last row is its bias, and its last columns skip the hidden layer."""
    return weights[: -HIDDEN * 3].reshape(_SHAPES[0]), weights[-HIDDEN * 3 :].reshape(_SHAPES[1])
