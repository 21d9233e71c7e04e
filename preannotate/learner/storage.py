"""A predictor, or a whole learner, as bytes: a zip of arrays and MessagePack. Nothing in it is ever run or unpickled.

A frozen learner must suggest the same after an upgrade. So the stored names never change, and a new field gets a
default that keeps it so; failing that, raise this package's `FORMAT`.
"""

from collections.abc import Mapping
from io import BytesIO
from typing import TypeVar
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
import numpy as np

from preannotate.learner.features import feature_rows
from preannotate.learner.feedback import SourceFeedback
from preannotate.learner.learner import Learner
from preannotate.learner.memory import RECENT, Memory, Tallies
from preannotate.learner.predictor import Predictor
from preannotate.learner.prepared import Labels
from preannotate.learner.replay_buffer import BufferedExample
from preannotate.learner.scores import Score
from preannotate.learner.tokens import Tokens

_Arrays = Mapping[str, tuple[object, str]]  # by its stored name: the object that holds an array, and the attribute


class _Shared(msgspec.Struct, kw_only=True):
    """What both kinds hold besides arrays."""

    memory: Memory
    tallies: Tallies
    overlaps: set[tuple[str, str]]
    labels: list[str]
    feedback: SourceFeedback | None = msgspec.field(name="reception", default=None)


class _StoredPredictor(_Shared, kw_only=True):
    spans_learned: int
    beats_static: bool


class _Checkpoint(_Shared, kw_only=True):
    scores: list[Score]
    counters: tuple[int, int, int, int]  # examples and spans learned; the reranker's examples and steps
    buffered: list[tuple[str, str, bytes, list[tuple[int, int, int]]]] = msgspec.field(name="held")
    buffered_labels: dict[str, Labels] = msgspec.field(name="held_labels", default_factory=dict)


_Stored = TypeVar("_Stored", bound=_Shared)


def dump_predictor(predictor: Predictor) -> bytes:
    """It holds labelled and suggested phrases, and single words with their counts, but no text and no document's id."""
    stored = _StoredPredictor(
        memory=predictor.memory.anonymous(predictor.recent_documents),
        tallies=predictor.tallies,
        overlaps=predictor.overlaps,
        labels=predictor.tagger.labels,
        feedback=predictor.feedback and predictor.feedback.anonymous(),
        spans_learned=predictor.spans_learned,
        beats_static=predictor.beats_static,
    )
    return _pack(stored, _model_arrays(predictor))


def load_predictor(packed: bytes) -> Predictor:
    """It predicts exactly as the one that was dumped."""
    predictor = Predictor(recent_documents={RECENT})
    stored = _unpack(packed, _StoredPredictor, predictor, _model_arrays(predictor))
    predictor.spans_learned, predictor.beats_static = stored.spans_learned, stored.beats_static
    return predictor


def dump_checkpoint(learner: Learner) -> bytes:
    """All that training needs to go on, the latest training texts included. It is for this installation's workers."""
    predictor, trainer, examples = learner.predictor, learner.reranker_trainer, learner.buffer.examples
    stored = _Checkpoint(
        memory=predictor.memory,
        tallies=predictor.tallies,
        overlaps=predictor.overlaps,
        labels=predictor.tagger.labels,
        feedback=predictor.feedback,
        scores=learner.scores,
        counters=(learner.examples_learned, predictor.spans_learned, trainer.seen, trainer.steps),
        buffered=[(document, one.text, one.provided.tobytes(), one.spans) for document, one in examples.items()],
        buffered_labels={document: one.labels for document, one in examples.items()},
    )
    return _pack(stored, _checkpoint_arrays(learner))


def load_checkpoint(packed: bytes) -> Learner:
    """The learner goes on exactly as the one that was dumped would have."""
    learner = Learner()
    predictor, trainer = learner.predictor, learner.reranker_trainer
    stored = _unpack(packed, _Checkpoint, predictor, _checkpoint_arrays(learner))
    learner.scores = stored.scores
    learner.examples_learned, predictor.spans_learned, trainer.seen, trainer.steps = stored.counters
    for document, text, columns, spans in stored.buffered:
        tokens = Tokens(text)
        provided = np.frombuffer(columns, np.uint32).reshape(-1, len(tokens))
        example = BufferedExample(text, provided, spans, stored.buffered_labels.get(document))
        learner.buffer.add(document, example, tokens, feature_rows(tokens, provided))
    learner.update_predictor()
    return learner


def _model_arrays(predictor: Predictor) -> _Arrays:
    return {
        "Tagger.weights": (predictor.tagger, "weights"),
        "Judge.averaged": (predictor.reranker, "weights"),
        "Judge.name_weights": (predictor.reranker, "categorical_weights"),
    }


def _checkpoint_arrays(learner: Learner) -> _Arrays:
    trainer = learner.reranker_trainer
    return {
        **_model_arrays(learner.predictor),
        "Tagger.squares": (learner.tagger_trainer, "squares"),
        "Judge.name_squares": (trainer, "categorical_squares"),
        "Judge.numbers": (trainer, "numeric"),
        "Judge.names": (trainer, "categorical"),
        **{f"Judge.{name}": (trainer, name) for name in ("weights", "momentum", "variance", "priors", "outcomes")},
    }


def _pack(stored: _Shared, arrays: _Arrays) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("rest", msgspec.msgpack.encode(stored))
        for name, (owner, attribute) in arrays.items():
            with archive.open(name, "w") as stream:
                np.save(stream, getattr(owner, attribute), allow_pickle=False)
    return packed.getvalue()


def _unpack(packed: bytes, kind: type[_Stored], predictor: Predictor, arrays: _Arrays) -> _Stored:
    """Puts the arrays and the shared fields in their places, and gives all the fields."""
    with ZipFile(BytesIO(packed)) as archive:
        stored = msgspec.msgpack.decode(archive.read("rest"), type=kind)
        for name, (owner, attribute) in arrays.items():
            with archive.open(name) as stream:
                setattr(owner, attribute, np.load(stream, allow_pickle=False))
    predictor.memory, predictor.tallies, predictor.overlaps = stored.memory, stored.tallies, stored.overlaps
    predictor.tagger.labels, predictor.feedback = stored.labels, stored.feedback
    return stored
