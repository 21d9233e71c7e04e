"""The learner's input: a document in tokens, with all that the static pipeline knows about it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from annotator.chunks import chunked
from annotator.text import Document, Span
from annotator.text.annotations import NOTHING, distinct
from preannotate.learner.tokens import Place, Tokens
from preannotate.pipeline import Pipeline
from preannotate.sources.entries import Entry
from preannotate.sources.rules import RULE

if TYPE_CHECKING:
    import numpy as np

    from preannotate.encoder import Encode
    from preannotate.learner.background.reading import Reading
    from preannotate.learner.background.table import Table

TokenSpan = tuple[int, int, str]  # first token, stop token and label
Labels = tuple[str, ...] | None  # None stands for all
_TREE_NUMBER = re.compile(r"([A-Z]\d\d)(\.\d+)*")


class PreparedDocument:
    """What predicting and training both start from. `static` holds the pipeline's suggestions."""

    def __init__(
        self,
        pipeline: Pipeline,
        document: Document,
        static: Sequence[Span],
        given: Iterable[Span] = (),
        labels: Labels = None,
    ) -> None:
        """The document's own annotations are dropped here, so no suggestion can depend on them.

        `given` are the static spans that came in a file. `labels` are those that existed when it was finished.
        """
        self.id, self.document = document.id, document.annotated(NOTHING)
        self.pipeline, self.labels = pipeline, labels
        self.static = tuple(span for span in static if has_label(labels, span.label))
        self.given = {span.key for span in given}
        self.tokens = Tokens(document.text)
        self.static_at = self.placed(self.static)
        self.vectors: np.ndarray | None = None  # an encoder's, with a row for each token
        self.table: Table | None = None  # a model's own background, in the place of the shipped one

    def limited_to(self, labels: Labels) -> "PreparedDocument":
        """As it was when only these labels existed."""
        doc = PreparedDocument(self.pipeline, self.document, self.static, labels=labels)
        doc.vectors, doc.table = self.vectors, self.table
        return doc

    @cached_property
    def background(self) -> "Reading | None":
        """What the shipped word lists say about it, if the learner reads them."""
        if not self.pipeline.background:
            return None
        from preannotate.learner.background.reading import Reading  # it needs numpy

        return Reading(self.tokens, self.table)

    @cached_property
    def terms(self) -> dict[Place, list[str]]:
        """Dictionary and background terms of every kind, whether or not the scheme has a label for it."""
        kinds = {place: set(own) for place, own in self.background.terms.items()} if self.background else {}
        for match in self.pipeline.matches(self.document.text):
            label = self.labels and self.pipeline.scheme.find(match.entry.label)
            if not label or has_label(self.labels, label.reference):
                kinds.setdefault(self.tokens.place(match.start, match.end), set()).update(kinds_of(match.entry))
        return {place: sorted(own) for place, own in sorted(kinds.items())}

    def placed(self, spans: Iterable[Span]) -> dict[TokenSpan, Span]:
        """The spans by their place in tokens. Those that touch no token are left out."""
        places = ((self.tokens.place(span.start, span.end), span) for span in spans)
        return {(first, stop, span.label): span for (first, stop), span in places if first < stop}

    def admitted(self, span: Span) -> Span | None:
        """The span with what its section says about its attributes, or None if the phrase is muted."""
        return next(iter(self.pipeline.resolve(self.document, [[span]])), None)

    @cached_property
    def kept_free(self) -> list[Span]:
        """The stretches that blocking rules keep the learner off."""
        return self.pipeline.kept_free(self.document.replace(spans=self.static))


def prepare(
    documents: Iterable[Document],
    pipeline: Pipeline,
    label_for: Callable[[str], str | None] = str,
    encode: "Encode | None" = None,
    table: "Table | None" = None,
) -> Iterator[tuple[Document, PreparedDocument]]:
    """Runs the pipeline, and gives each document together with its prepared form.

    `label_for` turns the pipeline's labels into the corpus's. A match that gets none is no suggestion.
    """

    def prepared(document: Document, static: Sequence[Span]) -> PreparedDocument:
        own = distinct(span.replace(label=label) for span in static if (label := label_for(span.label)))
        doc = PreparedDocument(pipeline, document, own)
        doc.table = table
        return doc

    for some in chunked(documents, 50):
        # One at a time where possible: all that a prediction works out stays with its document, and takes room.
        docs: Iterable[PreparedDocument] = map(
            prepared, some, pipeline.suggest([one.annotated(NOTHING) for one in some])
        )
        if encode:
            docs = list(docs)
            for doc, vectors in zip(docs, encode([doc.tokens for doc in docs]), strict=True):
                doc.vectors = vectors
        yield from zip(some, docs, strict=True)


def has_label(labels: Labels, label: str) -> bool:
    return labels is None or label in labels


def kinds_of(entry: Entry) -> list[str]:
    """MeSH branches such as C04, or else semantic types, or else the entry's label."""
    kinds = (tree[1] if (tree := _TREE_NUMBER.fullmatch(name)) else name for name in entry.types)
    return sorted(set(kinds)) or [entry.label or "term"]


def family(kind: str) -> str:
    """MeSH's C04 lies under C, and the background's kinds name their family first."""
    return kind[0] if _TREE_NUMBER.fullmatch(kind) else kind.partition("\t")[0]


def origin(span: Span) -> str:
    """The rule, dictionary or model behind a static suggestion, with its label."""
    return f"{span.source}\t{span.entry if span.source == RULE else ''}\t{span.label}"


def among(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """The spans that are among the others, in the same place and from the same source."""
    there = {(span.pieces, origin(span)) for span in others}
    return [span for span in spans if (span.pieces, origin(span)) in there]
