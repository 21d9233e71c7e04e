"""Says how likely a candidate is to be right, to need its boundary moved, or to be wrong.

A small neural network over the numeric features, plus a weight for each value of the categorical ones. Both correct a
prior, so an untrained reranker simply follows that.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from preannotate.learner.tokens import hashed

Floats = NDArray[np.float32]

RIGHT, NEAR, WRONG = range(3)  # the outcomes
NUMERIC, CATEGORICAL, HIDDEN = 71, 13, 32  # how many features of each kind, and hidden units
KEPT_EXAMPLES, BATCH, EXAMPLES_A_STEP = 30_000, 128, 6
RATE, CATEGORICAL_RATE, DECAY, NOISE = 0.002, 0.05, 0.0005, 0.07
_AT_ONCE = 2_000  # candidates
_SHAPES = ((NUMERIC + 1, HIDDEN + 3), (HIDDEN, 3))


class Features(NamedTuple):
    """One candidate's features, by name. Every candidate has the same names in the same order."""

    label: str  # categorical values have weights of their own for each label
    prior: float  # the log odds of being right
    numeric: Mapping[str, float]
    categorical: Mapping[str, object]


class FeatureArrays(NamedTuple):
    """Features with a row for each candidate."""

    priors: Floats
    numeric: Floats
    categorical: NDArray[np.uint16]  # hashed

    @classmethod
    def of(cls, candidates: Iterable[Features]) -> "FeatureArrays":
        """A part at a time, since Python's numbers take eight times the room."""
        remaining = iter(candidates)
        parts = [cls._of_few(islice(remaining, _AT_ONCE))]
        while len(parts[-1].priors) == _AT_ONCE:
            parts.append(cls._of_few(islice(remaining, _AT_ONCE)))
        return cls(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]

    @classmethod
    def _of_few(cls, candidates: Iterable[Features]) -> "FeatureArrays":
        priors: list[float] = []
        numbers: list[float] = []
        hashes: list[int] = []
        for label, prior, numeric, categorical in candidates:
            priors.append(prior)
            numbers += numeric.values()
            hashes += map(crc32, [str(value).encode(errors="replace") for value in categorical.values()], _salts(label))
        low_bits = np.array(hashes, np.uint32).astype(np.uint16).reshape(len(priors), CATEGORICAL)
        flat = np.fromiter(numbers, np.float64, len(numbers)).astype(np.float32)
        return cls(np.array(priors, np.float32), flat.reshape(len(priors), NUMERIC), low_bits)


@lru_cache(1_000)
def _salts(label: str) -> list[int]:
    """For each categorical feature, the hash from which that of its value goes on."""
    return [hashed(f"{slot} {label} ") for slot in range(CATEGORICAL)]


class Reranker:
    """The model: both layers of the network in one flat array, and weights by hashed value and outcome."""

    def __init__(self) -> None:
        self.weights = np.zeros(sum(rows * columns for rows, columns in _SHAPES), np.float32)
        _layers(self.weights)[0][:, :HIDDEN] = np.random.default_rng(0).normal(0, NUMERIC**-0.5, (NUMERIC + 1, HIDDEN))
        self.categorical_weights = np.zeros((1 << 16, 3), np.float32)

    def probabilities(self, features: FeatureArrays) -> Floats:
        """By candidate and outcome."""
        _, probabilities = _forward(self.weights, self.categorical_weights, features)
        return probabilities


class RerankerTrainer:
    """Trains a network of its own by Adam. The reranker gets a running average of that, which is steadier."""

    def __init__(self, reranker: Reranker) -> None:
        self.reranker = reranker
        self.seen = self.steps = 0
        self.weights = reranker.weights.copy()
        self.momentum, self.variance = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self.categorical_squares = np.zeros(reranker.categorical_weights.shape, np.float32)
        # The latest examples, in a ring.
        self.priors, self.outcomes = np.zeros(KEPT_EXAMPLES, np.float32), np.zeros(KEPT_EXAMPLES, np.uint8)
        self.numeric = np.zeros((KEPT_EXAMPLES, NUMERIC), np.float16)
        self.categorical = np.zeros((KEPT_EXAMPLES, CATEGORICAL), np.uint16)

    def learn(self, features: FeatureArrays, outcomes: list[int], random: np.random.Generator) -> None:
        """Takes in one document's candidates, and trains in proportion to their number."""
        errors = self.reranker.probabilities(features) - np.eye(3, dtype=np.float32)[outcomes]
        self._learn_categorical(features.categorical, errors)
        slots = (self.seen + np.arange(len(outcomes))) % KEPT_EXAMPLES
        self.priors[slots], self.numeric[slots], self.categorical[slots] = features
        self.outcomes[slots] = outcomes
        self.seen += len(outcomes)
        for _ in range(-(-min(len(outcomes), KEPT_EXAMPLES) // EXAMPLES_A_STEP)):
            # Later examples come up more often: they were made by a tagger more like today's.
            ages = (min(self.seen, KEPT_EXAMPLES) * (1 - random.random(BATCH) ** 0.6)).astype(int)
            self._step((self.seen - 1 - ages) % KEPT_EXAMPLES, random)

    def _learn_categorical(self, values: NDArray[np.uint16], errors: Floats) -> None:
        """By AdaGrad, and from each example only once, since values are many and would soon know it by heart."""
        used, renumbered = np.unique(values, return_inverse=True)
        gradient = np.zeros((len(used), 3), np.float32)
        np.add.at(gradient, renumbered, errors[:, None])
        self.categorical_squares[used] += gradient**2
        change = CATEGORICAL_RATE * gradient / np.sqrt(self.categorical_squares[used] + 0.3)
        self.reranker.categorical_weights[used] -= change

    def _step(self, slots: NDArray[np.int_], random: np.random.Generator) -> None:
        """One step of Adam on the cross-entropy of these examples, with noise on their numeric features."""
        noise = (random.random((BATCH, NUMERIC), np.float32) - 0.5) * (NOISE * 12**0.5)
        inputs = self.numeric.take(slots, 0).astype(np.float32) + noise
        batch = FeatureArrays(self.priors[slots], inputs, self.categorical.take(slots, 0))
        hidden, errors = _forward(self.weights, self.reranker.categorical_weights, batch)
        errors[np.arange(BATCH), self.outcomes[slots]] -= 1
        first_errors = np.hstack([errors @ _layers(self.weights)[1].T * (hidden > 0), errors])
        gradient = np.concatenate([inputs.T @ first_errors, first_errors.sum(0), hidden.T @ errors], axis=None) / BATCH
        gradient += DECAY * self.weights
        self.steps += 1
        self.momentum += 0.1 * (gradient - self.momentum)
        self.variance += 0.01 * (gradient**2 - self.variance)
        self.weights -= RATE * self.momentum / (np.sqrt(self.variance / (1 - 0.99**self.steps)) + 1e-6)
        self.reranker.weights += max(0.02, 1 / self.steps) * (self.weights - self.reranker.weights)


def _forward(weights: Floats, categorical_weights: Floats, features: FeatureArrays) -> tuple[Floats, Floats]:
    """For each candidate, the hidden layer's values and the probability of each outcome."""
    first, second = _layers(weights)
    sums = features.numeric @ first[:-1] + first[-1]
    hidden = np.maximum(sums[:, :HIDDEN], 0)
    scores = sums[:, HIDDEN:] + hidden @ second + categorical_weights.take(features.categorical.T, 0).sum(0)
    scores[:, RIGHT] += features.priors
    scores[:, NEAR] -= 1
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return hidden, odds / odds.sum(1, keepdims=True)


def _layers(weights: Floats) -> tuple[Floats, Floats]:
    """Views of the two layers. The first one's last row is its bias, and its last columns skip the hidden layer."""
    return weights[: -HIDDEN * 3].reshape(_SHAPES[0]), weights[-HIDDEN * 3 :].reshape(_SHAPES[1])
