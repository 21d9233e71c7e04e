"""The tagger's dense features: a vector for each token, beside the hashed ones.

A hashed feature must be seen before it counts. A vector carries what was learned of one word to words like it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int8]  # numbers from -1 to 1 in a byte each, by token and dimension
Floats = NDArray[np.float32]
Dense = Mapping[str, Codes]  # by kind

BACKGROUND, ENCODER = "background", "encoder"
ONE = 127


class Kind(NamedTuple):
    """How one kind of vector is read and trained."""

    length: float  # to which a vector of ones is scaled; 0 leaves it as it is
    neighbours: float  # the weight of the vectors before and after a token, against its own
    rate: float
    dropout: float  # of single numbers
    withheld: float  # the share of passages that train without it, so that a document which lacks it is still served


KINDS = {
    BACKGROUND: Kind(length=0, neighbours=0.5, rate=0.3, dropout=0.2, withheld=0),
    ENCODER: Kind(length=20, neighbours=0.7, rate=0.04, dropout=0.5, withheld=0.2),
}


def encoded(values: NDArray[np.floating]) -> Codes:
    codes: Codes = np.rint(values.clip(-1, 1) * ONE).astype(np.int8)
    return codes


class DenseInput:
    """One kind of vector for the tokens of some passages. Its weights are by dimension, side, chain and tag.

    The sides are the token itself, the one before it and the one after it.
    """

    def __init__(self, kind: Kind, codes: Codes, lengths: Sequence[int]) -> None:
        self.kind = kind
        self._values = codes * np.float32((kind.length / codes.shape[1] ** 0.5 or 1) / ONE)
        self._lengths = lengths
        self._adjacent = np.full((len(codes) - 1, 1, 1), kind.neighbours, np.float32)  # each token and the next
        self._adjacent[np.cumsum(lengths)[:-1] - 1] = 0

    def drop_out(self, random: np.random.Generator) -> None:
        draws = np.frombuffer(random.bytes(self._values.size), np.uint8).reshape(self._values.shape)
        offered = np.repeat(random.random(len(self._lengths)) >= self.kind.withheld, self._lengths)
        self._values *= draws >= round(256 * self.kind.dropout)
        self._values *= offered[:, None] / np.float32(1 - self.kind.dropout)

    def scores(self, weights: Floats) -> Floats:
        """By token, chain and tag."""
        by_side = (self._values @ weights.reshape(len(weights), -1)).reshape(len(self._values), *weights.shape[1:])
        scores: Floats = by_side[:, 0]
        scores[1:] += by_side[:-1, 1] * self._adjacent
        scores[:-1] += by_side[1:, 2] * self._adjacent
        return scores

    def gradient(self, errors: Floats) -> Floats:
        """Of the weights, from that of the scores."""
        by_side = np.zeros((len(errors), 3, *errors.shape[1:]), np.float32)
        by_side[:, 0] = errors
        by_side[:-1, 1] = errors[1:] * self._adjacent
        by_side[1:, 2] = errors[:-1] * self._adjacent
        return (self._values.T @ by_side.reshape(len(errors), -1)).reshape(-1, *by_side.shape[1:])
