"""The learner's scores on a corpus other than the one that it learned."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from annotator.errors import InputError
from annotator.formats import Notices
from annotator.progress import ProgressCallback
from annotator.text import Annotations, Document
from annotator.text.annotations import distinct
from metrics.measures.matches import MatchCriterion, Matches, by_label
from preannotate.encoder import Encode
from preannotate.label_map import LabelMap, check_mapping, labels_of, listed, mapper
from preannotate.learner.learner import Learner
from preannotate.learner.prepared import prepare
from preannotate.learner.replay import open_scheme
from preannotate.pipeline import Pipeline

NO_CHOICE = "Pair a second label, or the scores say nothing. Given spans that had only one label to choose from"


class Evaluation:
    """Two corpora whose labels have been paired. `training` and `testing` have the names from after the mapping."""

    def __init__(
        self,
        training: Sequence[Document],
        testing: Sequence[Document],
        mapping: LabelMap,
        pipeline: Pipeline,
        notices: Notices,
        mapped_by: str = "--map",
    ) -> None:
        """`mapped_by` is what messages call the place where labels are paired."""
        own, other = labels_of(training), labels_of(testing)
        if not (own and other):
            raise InputError(f"The {'test' if own else 'training'} corpus has no spans, and only spans are scored.")
        check_mapping(mapping, own | other | {label.name for label in pipeline.scheme.span_labels}, mapped_by)
        learned = {mapping.get(label.casefold(), label) for label in own} - {""}
        tested = {mapper(mapping, learned)(label) or mapping.get(label.casefold(), label) for label in other} - {""}
        if not learned & tested:
            raise InputError(
                f"The corpora share no label. Training has: {listed(learned)}. The test has: {listed(tested)}. "
                f"Pair them with {mapped_by}, as X=Y."
            )
        self._pipeline, self._learned, self._notices = pipeline, learned, notices
        self._scored = learned & tested if mapping else learned | tested
        self.not_scored = sorted(learned ^ tested) if mapping else []
        self.label_for = mapper(mapping, learned)
        self.training = _relabelled(training, self.label_for)
        self.testing = _relabelled(testing, mapper(mapping, self._scored))
        seen = {document.text for document in training}
        notices.add(
            "Test documents that are in the training corpus too", count=sum(one.text in seen for one in testing)
        )

    def predictions(self, given_spans: bool, encode: Encode | None, report: ProgressCallback) -> list[Document]:
        """The test documents as a new learner tags them. With `given_spans`, it only chooses labels for their own."""
        learner, scheme, total = Learner(), open_scheme(self._learned), len(self.training) + len(self.testing)
        for done, (document, doc) in enumerate(prepare(self.training, self._pipeline, self._of_source, encode), 1):
            learner.learn(doc, document.spans, scheme)
            report(done, total)
        predicted, shared = [], sorted(self._learned & self._scored)
        if given_spans and len(shared) == 1:
            self._notices.add(NO_CHOICE, count=sum(len(document.spans) for document in self.testing))
        for document, doc in prepare(self.testing, self._pipeline, self._of_source, encode):
            if given_spans:
                spans = learner.predictor.classify(doc, [span.pieces for span in document.spans], shared)
            else:
                spans = tuple(span for span in learner.predictor.predict(doc, scheme) if span.label in self._scored)
            predicted.append(document.annotated(Annotations(spans), annotator=""))
            report(len(self.training) + len(predicted), total)
        return predicted

    def figures(self, predictions: Iterable[Document], match: MatchCriterion) -> dict[str, Any]:
        """Pooled, and under `labels` for each."""
        counts = defaultdict[str, Matches](Matches)
        for document, predicted in zip(self.testing, predictions, strict=True):
            for label, matches in by_label(document.spans, predicted.spans).items():
                counts[label] += matches

        def scores(own: Matches) -> dict[str, Any]:
            shares = {"precision": own.precision(match), "recall": own.recall(match), "f1": own.f(match)}
            return shares | {"gold": own.first, "predicted": own.second}

        labels = {label: scores(counts[label]) for label in sorted(self._scored)}
        return scores(sum(counts.values(), Matches())) | {"match": match, "labels": labels}

    def _of_source(self, reference: str) -> str | None:
        """A project's sources give label ids."""
        label = self._pipeline.scheme.by_reference.get(reference)
        return self.label_for(label.name if label else reference)


def _relabelled(documents: Iterable[Document], label_for: Callable[[str], str | None]) -> list[Document]:
    return [
        one.replace(spans=distinct(span.replace(label=name) for span in one.spans if (name := label_for(span.label))))
        for one in documents
    ]
