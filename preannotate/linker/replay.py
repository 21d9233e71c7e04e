"""The linker in a replay, and how often it is right."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from annotator.errors import InputError
from annotator.text import Annotations, Document
from annotator.text.concepts import concept_key
from annotator.text.span import NO_CONCEPT
from preannotate.layer_replay import Share
from preannotate.linker.choices import Memory
from preannotate.linker.filling import with_id
from preannotate.linker.linker import Candidate, Linker
from preannotate.linker.of_pipeline import LabelFor, all_indexes, vocabularies_in
from preannotate.pipeline import Pipeline
from preannotate.vocabularies.index import Index


class Linking:
    """A `LayerMethod` for concepts, from a cold start."""

    def __init__(self, indexes: Mapping[str, Sequence[Index]], *, learns: bool = True) -> None:
        self._memory, self._learns = Memory(), learns
        self._linker = Linker(indexes, self._memory)
        self._ranked: list[list[Candidate]] = []
        self._counts = Counter[str]()

    @classmethod
    def of(cls, pipeline: Pipeline, label_for: LabelFor, labels: Collection[str], learns: bool) -> "Linking":
        for source in vocabularies_in(pipeline):
            if not source.is_for_any_label and not label_for(source.label):
                cause = f"the corpus has no label “{source.label}”. Choose from: {'; '.join(sorted(labels))}."
                raise InputError(cause, place="--vocabulary")
        return cls(all_indexes(pipeline, label_for, labels), learns=learns)

    def suggest(self, bare: Document) -> Annotations:
        self._ranked = self._linker.rank_all(bare)
        linked = zip(map(with_id, bare.spans, self._ranked), self._ranked, strict=True)
        return Annotations(tuple(span.replace(score=own[0].score) if span.concept else span for span, own in linked))

    def mark(self, final: Document) -> None:
        for span, ranked in zip(final.spans, self._ranked, strict=True):
            right, offered = concept_key(span.concept), [one.concept for one in ranked]
            if right and right != NO_CONCEPT:
                self._counts.update(with_id=1, first=right in offered[:1], first_five=right in offered[:5])
            if right:
                sure = bool(ranked) and ranked[0].is_sure
                self._counts.update(decided=1, sure=int(sure), sure_right=sure and offered[0] == right)

    def learn(self, final: Document) -> None:
        if self._learns:
            self._memory.learn(final)

    def shares(self) -> list[Share]:
        counts = self._counts
        return [
            Share("right_first", "Right at the first place", counts["first"], counts["with_id"]),
            Share("right_in_five", "Right among the first five", counts["first_five"], counts["with_id"]),
            Share("sure", "Filled in as sure", counts["sure"], counts["decided"]),
            Share("sure_right", "Right, of the sure ones", counts["sure_right"], counts["sure"]),
        ]
