"""Makes a model of labelled documents, and scores it on the way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from random import Random

from annotator.errors import InputError
from annotator.progress import ProgressCallback, no_progress
from annotator.text import Annotations, Document, Scheme
from annotator.text.annotations import distinct
from annotator.text.concepts import NO_CONCEPT, canonical, split_ids
from annotator.text.layers import TRAITS, Layer, Value, items
from annotator.text.pick_marks import is_targeted
from annotator.text.scripts import word_count
from preannotate import encoder as encoders
from preannotate.command_pipeline import describe
from preannotate.label_map import mapper
from preannotate.layer_learner.corpus_scheme import corpus_scheme
from preannotate.layer_learner.learner import LayerLearner, comparable
from preannotate.layers import has_layers
from preannotate.learner.background.table import table
from preannotate.learner.learner import Learner
from preannotate.learner.prepared import Labels, PreparedDocument
from preannotate.linker.of_pipeline import LabelFor, all_indexes, shipped_indexes
from preannotate.model_file.card import Card, Row
from preannotate.model_file.contents import Contents, EncoderName, lists_in, self_contained
from preannotate.model_file.model import Model
from preannotate.pipeline_spec import PipelineSpec, RuleSpec, build
from preannotate.topic_scores import Topic, TopicScore, totals
from preannotate.vocabularies.index import Index
from preannotate.vocabularies.shipped import vocabulary_named
from preannotate.vocabulary_of_ids import vocabularies_with

MOST_TESTED = 2_000  # documents


class Trainer:
    """Trains its `model` in place, on documents in the order given. The scheme's labels are names."""

    def __init__(
        self,
        scheme: Scheme,
        sources: PipelineSpec,
        labels: Mapping[str, str],
        indexes: Mapping[str, Sequence[Index]],
        encoder: encoders.Encoder | None = None,
    ) -> None:
        """`labels` and `indexes` are as in `Contents`."""
        self._spans, self._layers = Learner(), LayerLearner() if has_layers(scheme) else None
        contents = Contents(
            scheme=scheme,
            sources=sources,
            labels=dict(labels),
            spans=self._spans.predictor,
            indexes={label: list(own) for label, own in indexes.items()},
            background=table() if sources.background else None,
            encoder=encoder and EncoderName(encoder.name, encoder.revision),
        )
        self.model = Model(contents, encoder.encode if encoder else None)
        self._learned = 0

    def learn(self, document: Document, doc: PreparedDocument) -> None:
        """Takes a pair from the model's `prepare`."""
        contents, scheme = self.model.contents, self.model.scheme
        self._learned += 1
        doc.id = str(self._learned)  # a corpus may repeat an id, and the learner must tell documents apart
        final = document.replace(id=doc.id, spans=distinct(document.spans))
        self._spans.learn(doc, final.spans, scheme)
        if contents.indexes:
            contents.choices.learn(final)
        if self._layers:
            self._layers.learn(final, scheme, self.model.ruled(doc, final.spans))
            contents.topics = set(self._layers.progress.used)
            contents.layers = self._layers.predictor if contents.topics else None


def train(
    documents: Iterable[Document],
    sources: PipelineSpec | None = None,
    *,
    scheme: Scheme | None = None,
    label_for: LabelFor | None = None,
    indexes: Mapping[str, Sequence[Index]] | None = None,
    encoder: encoders.Encoder | None = None,
    in_order: bool = False,
    labels_then: Mapping[str, Labels] | None = None,
    data: str = "",
    notes: Sequence[str] = (),
    report: ProgressCallback = no_progress,
) -> Model:
    """A model for every layer that the documents have. The same documents always give the same one.

    - `sources` come from `command_pipeline.describe`. By default there are only the shipped word lists.
    - `scheme`, `label_for` (from the sources' labels to its own) and `indexes` by default follow from the documents.
    - They are shuffled, unless they are `in_order` of time. `labels_then` has, by id, the labels that each could use.
    - The last tenth is scored before it is learned, but for any that a learner picked.
    - `data` and `notes` go on the card.
    """
    corpus = list(documents)
    if not any(document.spans or document.categories for document in corpus):
        relations = " Relations are found between spans, so label those too." * any(one.relations for one in corpus)
        raise InputError(f"There is nothing to learn from: no document has a span or a category.{relations}")
    sources, scheme = sources or describe("", (), (), None)[0], scheme or corpus_scheme(corpus)
    pipeline, names = build(sources), [label.name for label in scheme.span_labels]
    label_for = label_for or mapper({}, names)
    labels = {one.reference: name for one in pipeline.scheme.span_labels if (name := label_for(one.name))}
    if indexes is None:
        ids, found = _ids_by_label(corpus), all_indexes(pipeline, label_for, names)
        for label in sorted(ids.keys() - found.keys()):
            for one in map(vocabulary_named, vocabularies_with(frozenset(ids[label]))):
                found[label] = [one.index()]
                notes = [*notes, f"It holds {one.title}, for the ids of {label}. {one.credit} Licence: {one.licence}"]
        indexes = {one: found.get(one, []) for one in sorted({*ids, *shipped_indexes(pipeline, label_for, names)})}
    own, left_out = self_contained(sources, pipeline.failures)
    trainer = Trainer(scheme, own, labels, indexes, encoder)
    model, (first, held_out) = trainer.model, _split(corpus, in_order)
    total = len(corpus) + len(held_out)

    def learn(some: list[Document], done: int) -> None:
        for at, (document, doc) in enumerate(model.prepare(some), done + 1):
            if labels_then and labels_then.get(document.id) is not None:
                doc = doc.limited_to(labels_then[document.id])
            trainer.learn(document, doc)
            report(at, total)

    learn(first, 0)
    scores: list[TopicScore] = []
    for at, (document, doc) in enumerate(model.prepare(held_out), len(first) + 1):
        scores += _scores(model.annotations(doc), document.annotations, model)
        report(at, total)
    learn(held_out, len(corpus))
    model.check_rules()
    model.contents.card = Card(
        data=data,
        made=datetime.now(UTC).date().isoformat(),
        version=version("forelabel"),
        documents=len(corpus),
        words=sum(word_count(document.text) for document in corpus),
        tested_on=len(held_out),
        rows=_rows(corpus, totals(scores), model),
        lists=lists_in(own),
        rules=sum(isinstance(one, RuleSpec) for one in own.sources),
        background=own.background,
        encoder=encoder.name if encoder else "",
        notes=[*notes, *left_out],
    )
    return model


def _ids_by_label(corpus: list[Document]) -> dict[str, set[str]]:
    ids = defaultdict(set)
    for span in (span for document in corpus for span in document.spans if span.concept):
        ids[span.label].update(set(split_ids(canonical(span.concept))) - {NO_CONCEPT})
    return ids


def _split(corpus: list[Document], in_order: bool) -> tuple[list[Document], list[Document]]:
    """Those to learn first, and those to test on. The sentences of one text stay together, and so do copies."""
    groups: dict[tuple[str, str], list[Document]] = defaultdict(list)
    for document in corpus:
        groups[(document.source, "") if document.source else ("", document.text)].append(document)
    order = list(groups.values())
    if not in_order:
        Random(0).shuffle(order)
    room = min(max(len(corpus) // 10, min(len(corpus) // 5, 50)), MOST_TESTED)
    first: list[list[Document]] = []
    held_out: list[list[Document]] = []
    for group in reversed(order):
        is_tested = len(group) <= room and not any(is_targeted(one.meta) for one in group)
        (held_out if is_tested else first).append(group)
        room -= len(group) * is_tested
    return [one for group in reversed(first) for one in group], [one for group in reversed(held_out) for one in group]


def _layers(model: Model) -> list[Layer]:
    return [layer for layer in TRAITS if layer != "concepts" or model.contents.indexes]


def _scores(found: Annotations, gold: Annotations, model: Model) -> list[TopicScore]:
    """A concept id or a value is right only on a span that is."""
    scores, both = [], [_comparable(one, model.scheme) for one in (found, gold)]
    for layer in _layers(model):
        own, right = (set(_keys(one, layer, model)) for one in both)
        final, predicted, shared = (Counter(topic for topic, _ in some) for some in (right, own, own & right))
        scores += [TopicScore(topic, final[topic], predicted[topic], shared[topic]) for topic in {*final, *predicted}]
    return scores


def _comparable(annotations: Annotations, scheme: Scheme) -> Annotations:
    """Without default values, which are nearly always right, and with links that have no direction read one way."""
    return scheme.resolved(comparable(annotations, scheme)) if has_layers(scheme) else annotations


def _keys(annotations: Annotations, layer: Layer, model: Model) -> Iterable[tuple[Topic, object]]:
    for item in items(annotations, layer):
        if layer != "concepts" or item.label in model.contents.indexes:
            yield Topic(layer, item.label, item.name if isinstance(item, Value) else ""), item.key


def _rows(corpus: list[Document], scores: Mapping[Topic, TopicScore], model: Model) -> list[Row]:
    rows, gold = [], [_comparable(one.annotations, model.scheme) for one in corpus]
    for layer in _layers(model):
        learned = Counter(topic for one in gold for topic, _ in set(_keys(one, layer, model)))
        for topic in sorted({*learned, *(one for one in scores if one.layer == layer)}):
            score = scores.get(topic, TopicScore(topic))
            rows.append(Row(*topic, learned[topic], score.final, score.suggested, score.right))
    return rows
