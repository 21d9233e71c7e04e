"""What a rule makes of a document, and the counts of that over many."""

from collections import Counter

from msgspec import Struct

from annotator.text import Annotations, Span
from annotator.text.annotations import Annotation, Kind, kind_of
from curation.gold.rules import reasons
from curation.gold.rules.claims import STANDINGS, Standing


class Decision(Struct):
    """One document's annotations, spans first. Each says in its `reason` why it is in, undecided or out."""

    origin: str
    gold: list[Annotation]
    undecided: list[Annotation]
    out: list[Annotation]
    without_id: list[str] = []  # the cause, for each span that is kept without a concept id

    def having(self, standing: Standing) -> list[Annotation]:
        return self.gold if standing == "in" else self.out if standing == "out" else self.undecided

    @property
    def annotations(self) -> Annotations:
        """The gold, in its layers."""
        if self.gold and not isinstance(self.gold[-1], Span):
            return Annotations.of(self.gold)
        return Annotations(tuple(self.gold))  # type: ignore[arg-type]  # all are spans, and in order


class DecisionCounts(Struct):
    """Counts documents by the origin of their gold, and annotations by kind, standing, label and reason."""

    documents: Counter[str]
    annotations: Counter[tuple[Kind, str, str, str]]
    without_id: Counter[str]  # spans by cause, in the documents that no adjudicator is to see

    @classmethod
    def empty(cls) -> "DecisionCounts":
        return cls(Counter(), Counter(), Counter())

    def add(self, decision: Decision) -> None:
        self.documents[decision.origin] += 1
        if decision.without_id:
            self.without_id.update(decision.without_id)
        for standing in STANDINGS:
            for one in decision.having(standing):
                self.annotations[kind_of(one), standing, one.label, reasons.kind_of(one)] += 1
