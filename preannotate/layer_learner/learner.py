"""How a layer predictor is trained: online, from one finished document at a time."""

from collections.abc import Collection, Iterator
from itertools import product

import numpy as np
from msgspec import Struct, field, structs

from annotator.text import Annotations, Document, Scheme, Span
from annotator.text.annotations import Relation
from annotator.text.concepts import canonical
from annotator.text.label_mapping import labels_at_ends
from preannotate.layer_learner.attributes import Mention
from preannotate.layer_learner.categories import Subject
from preannotate.layer_learner.context import Context
from preannotate.layer_learner.fitting import ClassifierTrainer, Example
from preannotate.layer_learner.phrases import PhraseValues
from preannotate.layer_learner.predictor import MOST_VALUES, RARE, LayerPredictor, asked_attributes
from preannotate.layer_learner.span_links import MOST_SENTENCE_ENDS
from preannotate.layer_learner.topics import LEARNED_LAYERS, has_cues, topic_of, topics_in, topics_of
from preannotate.topic_scores import Topic, TopicScore, scored

ENOUGH_FOR_FREE_TEXT = 3  # documents with a value, before it is offered elsewhere
MOST_FREE_TEXTS = 2_000  # that are counted
MOST_EXAMPLES = 1_500  # of one document: a very long one is sampled
MOST_DATED = 20_000  # documents of which it knows when they first came
FADING = 0.98  # of a balance, with each suggestion or final annotation
CUES_CREDIT = 2.0  # actions that cues may cost at first, before they stand aside


class Progress(Struct):
    """What training keeps besides its examples."""

    documents: int = 0
    used: dict[Topic, int] = {}  # those that any finished document has had, with the number of the first
    numbers: dict[str, int] = {}  # by id, the number that each of the latest documents had when it first came
    balances: dict[Topic, float] = {}  # the actions that the learner has lately saved beyond the static suggestions
    free_texts: dict[tuple[str, str], int] = {}  # by attribute and value, the documents that had it
    phrases: PhraseValues = field(default_factory=PhraseValues)


class LayerLearner:
    """Trains its `predictor` in place. The same documents in the same order always give the same one."""

    def __init__(self, predictor: LayerPredictor | None = None) -> None:
        self.predictor = predictor or LayerPredictor()
        self.trainer = ClassifierTrainer(self.predictor.classifier)
        self.progress = Progress()

    def suggest(self, text: str, static: Annotations, scheme: Scheme, topics: set[Topic]) -> Annotations:
        """For spans that no span learner has filled in: what people would get of these topics if one had."""
        return self._predicted(Context(text), static, scheme, self.predictor.in_use(scheme) & topics)[0]

    def learn(
        self,
        document: Document,
        scheme: Scheme,
        static: Annotations | None = None,
        topics: Collection[Topic] | None = None,
        *,
        again: bool = False,
    ) -> list[TopicScore]:
        """Scores the predictor on a finished document, and then trains it on that.

        `static` is what rules give for the document's own spans: see `ruled_layers`. `topics` are those to
        learn: by default, all. `again` replaces what it said earlier, and is not scored, since it is known.
        """
        context, final = Context(document.text), comparable(document.annotations, scheme)
        if not context.words:
            return []
        static = static or Annotations(tuple(span.replace(attributes={}) for span in final.spans))
        topics = {topic for topic in topics_of(scheme) if topics is None or topic in topics}
        self.predictor.labels = {label.id: label.attributes for label in scheme.active if label.id}
        taught = self._note_topics(document, topics, again)
        scores = [] if again else self._score(context, static, final, scheme, topics)
        self.progress.phrases.learn(context, zip(static.spans, document.spans, strict=True))
        self._note_values(final, scheme, again)
        self._note_links(context, final)
        random = np.random.default_rng(self.progress.documents)
        examples = list(self._examples(context, final, scheme, taught))
        if len(examples) > MOST_EXAMPLES:
            examples = [examples[at] for at in random.choice(len(examples), MOST_EXAMPLES, replace=False)]
        self.trainer.learn(document.id, examples, random)
        return scores

    def unlearn(self, document: str) -> None:
        """For work that was taken back."""
        self.trainer.forget(document)

    def _note_topics(self, document: Document, topics: set[Topic], again: bool) -> set[Topic]:
        """Those that the document teaches. Work from before a topic's first use says nothing about it.

        That holds for a later correction of such work too, unless it has taken up a newer topic.
        """
        progress, own = self.progress, topics & topics_in(document.annotations)
        progress.documents += 1
        for topic in sorted(own.difference(progress.used)):
            progress.used[topic] = progress.documents
            progress.balances.pop(topic, None)
        if not again:
            progress.numbers[document.id] = progress.documents
            if len(progress.numbers) > MOST_DATED:
                del progress.numbers[next(iter(progress.numbers))]
        used = topics.intersection(progress.used)
        older = {topic for topic in used if progress.used[topic] <= progress.numbers.get(document.id, 0)}
        return older if own <= older else used

    def _predicted(
        self, context: Context, static: Annotations, scheme: Scheme, topics: Collection[Topic]
    ) -> tuple[Annotations, Annotations]:
        """With the classifier, and without it."""
        spans = tuple(self.progress.phrases.filled(context, span, scheme) for span in static.spans)
        without, ruled = structs.replace(static, spans=spans), {span.key: span.attributes for span in static.spans}
        return self.predictor.predict(context, without, scheme, ruled, topics), without

    def _score(
        self, context: Context, static: Annotations, final: Annotations, scheme: Scheme, topics: set[Topic]
    ) -> list[TopicScore]:
        """Every topic is tried, in use or not, so that one which stands aside can come back."""
        tried = {topic for topic in topics if topic in self.progress.used or has_cues(topic, scheme)}
        own, without = (comparable(one, scheme) for one in self._predicted(context, static, scheme, tried))
        scores = [score for layer in LEARNED_LAYERS for score in scored(layer, own, without, final, scheme)]
        balances, verdicts = self.progress.balances, self.predictor.verdicts
        for score in (scores := [score for score in scores if score.topic in topics]):
            earlier = balances.get(score.topic, CUES_CREDIT * has_cues(score.topic, scheme))
            gain = score.static_actions - score.actions
            balances[score.topic] = earlier * FADING ** max(score.final, score.suggested) + gain
            verdicts[score.topic] = balances[score.topic] > 0
        return [structs.replace(score, in_use=verdicts[score.topic]) for score in scores]

    def _note_values(self, final: Annotations, scheme: Scheme, again: bool) -> None:
        """A listed value can be offered at once, and free text once it recurs."""
        counts = self.progress.free_texts
        for reference, name, value in sorted(
            {(one.label, *own) for one in final.spans for own in one.attributes.items()}
        ):
            attribute = label.attribute(name) if (label := scheme.by_reference.get(reference)) else None
            known = self.predictor.values.get(name, [])
            if attribute and value not in known and len(known) < MOST_VALUES:
                if not attribute.values:
                    counts[name, value] = counts.pop((name, value), 0) + (not again)
                if attribute.values or counts[name, value] >= ENOUGH_FOR_FREE_TEXT:
                    self.predictor.values[name] = [*known, value]
        for key in list(counts)[:-MOST_FREE_TEXTS]:
            del counts[key]

    def _note_links(self, context: Context, final: Annotations) -> None:
        joined = self.predictor.joined
        for relation, heads, tails in labels_at_ends(final):
            spans = (Span.over(*end) for end in relation.ends if not isinstance(end, str))
            sentences = [context.sentence_at[context.place(span)[0]] for span in spans] or [0]
            reach = min(MOST_SENTENCE_ENDS, max(sentences) - min(sentences))
            for key in product([relation.label], sorted(heads), sorted(tails)):
                joined[key] = max(reach, joined.get(key, 0))

    def _examples(self, context: Context, final: Annotations, scheme: Scheme, topics: set[Topic]) -> Iterator[Example]:
        for span in final.spans:
            if (label := scheme.label_of(span)) and (asked := asked_attributes(label, topics)):
                mention = Mention(context, *context.place(span), label)
                for attribute in asked:
                    values, given = self.predictor.choices(attribute), span.attributes.get(attribute.name, "")
                    right = given if given in values else RARE
                    yield Example.of(mention.question(attribute, values), [value == right for value in values])
        linked = {_link_key(relation, scheme) for relation in final.relations}
        for pair in self.predictor.pairs(context, final.spans, scheme, topics):
            yield Example.of(pair.question(), [_link_key(one, scheme) in linked for one in pair.relations()])
        groups = [[label for label in own if topic_of(label) in topics] for own in scheme.groups.values()]
        if any(groups):
            subject, chosen = Subject(context, final.spans), {category.label for category in final.categories}
            for labels in filter(None, groups):
                holds = [label.reference in chosen for label in labels]
                holds += [not any(holds)] * labels[0].group.one_of
                if not labels[0].group.one_of or sum(holds) == 1:
                    yield Example.of(subject.question(labels), holds)


def _link_key(relation: Relation, scheme: Scheme) -> object:
    label = scheme.label_of(relation)
    return (relation if label and label.directed else relation.in_reading_order()).key


def comparable(annotations: Annotations, scheme: Scheme) -> Annotations:
    """Without default values, which cost no action, and with one spelling of the concepts that are linked."""

    def exceptions(span: Span) -> Span:
        label = scheme.label_of(span)
        defaults = label.defaults if label else {}
        values = {name: value for name, value in span.attributes.items() if value not in ("", defaults.get(name))}
        return span.replace(attributes=values, concept=canonical(span.concept))

    def spelled(relation: Relation) -> Relation:
        return relation.moved({end: canonical(end) for end in relation.ends if isinstance(end, str)}) or relation

    spans, relations = map(exceptions, annotations.spans), map(spelled, annotations.relations)
    return Annotations(tuple(spans), tuple(relations), annotations.categories)
