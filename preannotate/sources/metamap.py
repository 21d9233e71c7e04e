"""MetaMap's analyses of the same documents, as a source."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from annotator.text import Document, Span
from annotator.text.span import Pieces
from preannotate.sources import NORMAL, digest
from preannotate.sources.dictionary import Labelling
from preannotate.sources.entries import Entry


class Concept(Struct, frozen=True, array_like=True):
    pieces: Pieces  # from the start of the utterance
    id: str
    name: str
    types: tuple[str, ...]
    score: int  # 1000 is best


class Utterance(Struct, frozen=True, array_like=True):
    """A sentence, as MetaMap cut it, with the concepts that it found there."""

    text: str
    start: int
    length: int
    concepts: tuple[Concept, ...]


class Analysis(Struct, frozen=True, array_like=True):
    """MetaMap's output for one document."""

    id: str
    utterances: tuple[Utterance, ...]


class MetaMap:
    """Suggests the concepts in MetaMap's output, labelled by their semantic types.

    An analysis belongs to the document with its text or its id, and counts only where the words are the same.
    """

    def __init__(self, name: str, analyses: Sequence[Analysis], labelling: Labelling, priority: int = NORMAL) -> None:
        self.name, self.labelling, self.priority = name, labelling, priority
        self.version = digest((analyses, labelling.table, labelling.stop_list))
        self._by_text = {_squeezed("".join(one.text for one in each.utterances)): each for each in analyses}
        self._by_id: dict[str, list[Utterance]] = {}
        for analysis in analyses:
            self._by_id.setdefault(analysis.id, []).extend(analysis.utterances)

    def suggest(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [list(self._spans(document)) for document in documents]

    def _spans(self, document: Document) -> Iterator[Span]:
        text, done = document.text, 0
        same = self._by_text.get(_squeezed(text))
        for utterance in same.utterances if same else self._by_id.get(document.source or document.id, ()):
            start = utterance.start - (0 if same else document.offset)
            if start < 0 or _squeezed(text[start : start + utterance.length]) != _squeezed(utterance.text):
                start = text.find(utterance.text.strip(), done)
            if start < 0:
                continue
            done = start + len(utterance.text.strip())
            for concept in sorted(utterance.concepts, key=self._best_first):
                pieces = [(start + since, start + to) for since, to in concept.pieces]
                if pieces and all(0 <= since < to <= len(text) for since, to in pieces):
                    yield from self._span(_joined(pieces, text), concept, text)

    def _best_first(self, concept: Concept) -> tuple[int, int]:
        """Readings often tie, as "white blood cells" does with their count. Then the type table decides."""
        return -concept.score, self.labelling.table.ranked_label(concept.types)[0]

    def _span(self, pieces: list[tuple[int, int]], concept: Concept, text: str) -> Iterator[Span]:
        span = Span.over(pieces, "", concept=concept.id, source=self.name, entry=concept.name)
        words = span.quote(text)
        label = self.labelling.label(words, Entry((), concept=concept.id, types=concept.types))
        if label and not self.labelling.stops(words, words):
            reason = f"MetaMap read it as “{concept.name}”"
            yield span.replace(label=label.reference, reason=reason, score=concept.score / 1000)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _joined(pieces: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Pieces with only spaces or a hyphen between them are one."""
    pieces = sorted(pieces)
    gaps = [(one[1], other[0]) for one, other in pairwise(pieces)]
    return pieces + [(since, to) for since, to in gaps if since < to and not text[since:to].strip(" -")]
