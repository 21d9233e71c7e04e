"""A learner as bytes, for other workers: a zip of arrays and MessagePack. Nothing in it is ever run or unpickled.

A frozen learner must suggest the same after an upgrade. Give a new field a default that keeps it so; failing that,
raise this package's `FORMAT`.
"""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
import numpy as np

from preannotate.learner.case import Labels
from preannotate.learner.features import features
from preannotate.learner.learner import Learner
from preannotate.learner.memory import Memory, Tallies
from preannotate.learner.reception import Reception
from preannotate.learner.rehearsal import Held
from preannotate.learner.scores import Score
from preannotate.learner.tokens import Tokens


class _Rest(msgspec.Struct):
    """All but the arrays."""

    memory: Memory
    tallies: Tallies
    overlaps: set[tuple[str, str]]
    scores: list[Score]
    labels: list[str]
    held: list[tuple[str, str, bytes, list[tuple[int, int, int]]]]
    counters: tuple[int, int, int, int]
    reception: Reception | None = None
    held_labels: dict[str, Labels] = {}


def dump(learner: Learner) -> bytes:
    held = [(name, one.text, one.clues.tobytes(), one.spans) for name, one in learner.rehearsal.held.items()]
    counters = learner.lessons, learner.spans, learner.judge.seen, learner.judge.steps
    rest = _Rest(
        learner.memory, learner.tallies, learner.overlaps, learner.scores, learner.tagger.labels, held, counters
    )
    rest.reception = learner.reception
    rest.held_labels = {name: one.labels for name, one in learner.rehearsal.held.items()}
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("rest", msgspec.msgpack.encode(rest))
        for name, (owner, attribute) in _arrays(learner).items():
            with archive.open(name, "w") as stream:
                np.save(stream, getattr(owner, attribute), allow_pickle=False)
    return packed.getvalue()


def load(packed: bytes) -> Learner:
    """The learner goes on exactly as the one that was dumped would have."""
    learner = Learner()
    with ZipFile(BytesIO(packed)) as archive:
        rest = msgspec.msgpack.decode(archive.read("rest"), type=_Rest)
        for name, (owner, attribute) in _arrays(learner).items():
            with archive.open(name) as stream:
                setattr(owner, attribute, np.load(stream, allow_pickle=False))
    learner.memory, learner.tallies, learner.overlaps = rest.memory, rest.tallies, rest.overlaps
    learner.scores, learner.tagger.labels, learner.reception = rest.scores, rest.labels, rest.reception
    learner.lessons, learner.spans, learner.judge.seen, learner.judge.steps = rest.counters
    for name, text, packed_clues, spans in rest.held:
        tokens = Tokens(text)
        clues = np.frombuffer(packed_clues, np.uint32).reshape(-1, len(tokens))
        learner.rehearsal.hold(
            name, Held(text, clues, spans, rest.held_labels.get(name)), tokens, features(tokens, clues)
        )
    return learner


def _arrays(learner: Learner) -> dict[str, tuple[object, str]]:
    return {
        f"{type(owner).__name__}.{attribute}": (owner, attribute)
        for owner in (learner.tagger, learner.judge)
        for attribute, value in vars(owner).items()
        if isinstance(value, np.ndarray)
    }
