"""A document with all that the static pipeline knows about it."""

import re
from collections.abc import Iterable, Sequence

from annotator.text import Document, Span
from preannotate.pipeline import Pipeline
from preannotate.sources.entries import Entry
from preannotate.sources.learner.tokens import Place, Tokens
from preannotate.sources.rules import RULE

Labelled = tuple[int, int, str]  # a place and a label
_TREE_NUMBER = re.compile(r"([A-Z]\d\d)(\.\d+)*")


class Case:
    def __init__(self, pipeline: Pipeline, document: Document, static: Sequence[Span]) -> None:
        """The document's own spans are dropped here, so no suggestion can depend on them."""
        self.pipeline, self.document, self.static = pipeline, document.replace(spans=()), tuple(static)
        self.tokens = Tokens(document.text)
        self.static_at = self.placed(static)
        kinds: dict[Place, set[str]] = {}
        for match in pipeline.matches(document.text):
            kinds.setdefault(self.tokens.place(match.start, match.end), set()).update(kinds_of(match.entry))
        # Dictionary terms of every kind, whether or not the scheme has a label for it.
        self.terms = {place: sorted(own) for place, own in sorted(kinds.items())}

    def placed(self, spans: Iterable[Span]) -> dict[Labelled, Span]:
        places = ((self.tokens.place(span.start, span.end), span) for span in spans)
        return {(first, stop, span.label): span for (first, stop), span in places if first < stop}

    def admitted(self, span: Span) -> Span | None:
        """The span with what its section says about its attributes, or None if the phrase is muted."""
        return next(iter(self.pipeline.settle(self.document, [[span]])), None)


def kinds_of(entry: Entry) -> list[str]:
    """MeSH branches such as C04, or else semantic types, or else the entry's label."""
    kinds = (tree[1] if (tree := _TREE_NUMBER.fullmatch(name)) else name for name in entry.categories)
    return sorted(set(kinds)) or [entry.label or "term"]


def family(kind: str) -> str:
    """MeSH's C04 lies under C."""
    return kind[0] if _TREE_NUMBER.fullmatch(kind) else kind


def origin(span: Span) -> str:
    """The rule, dictionary or model behind a static suggestion, with its label."""
    return f"{span.source}\t{span.entry if span.source == RULE else ''}\t{span.label}"
