"""What a model says of itself: its data, its labels, how it did on unseen documents, and what travels with it."""

from typing import Any

import msgspec
from msgspec import Struct

from annotator.text.layers import Layer
from annotator.wording import percent, some

HOLDS = (
    "It holds no training text and no document's id. It does hold every phrase that was labelled or suggested, and "
    "single words with their counts. If those are confidential, so is this file."
)
TRAVELS = "Its dictionaries and vocabularies are in it in full. Their licences decide whom you may give it to."
NO_SCORES = "It has no scores: there were too few documents to set some aside."
HEADINGS = ("In the data", "Tested", "Precision", "Recall", "F1")  # of a row's `cells`, after its name
LAYER_TITLES: dict[Layer, str] = {
    "spans": "Spans",
    "concepts": "Concept ids",
    "attributes": "Attributes",
    "relations": "Relations",
    "categories": "Categories",
}


class Row(Struct, frozen=True):
    """One label in one layer, or one attribute of a label. `label` is empty in a layer's total."""

    layer: Layer
    label: str = ""
    attribute: str = ""
    learned: int = 0  # how many the data has
    gold: int = 0  # and the documents that were set aside, on which the next two were counted
    predicted: int = 0
    right: int = 0

    @property
    def name(self) -> str:
        return ": ".join(filter(None, (self.label, self.attribute))) or "All"

    @property
    def precision(self) -> float | None:
        return self.right / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.right / self.gold if self.gold else None

    @property
    def f1(self) -> float | None:
        return 2 * self.right / (self.gold + self.predicted) if self.gold + self.predicted else None

    def figures(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self) | {"precision": self.precision, "recall": self.recall, "f1": self.f1}


class Listed(Struct, frozen=True):
    """A dictionary or vocabulary in the file."""

    name: str
    terms: int
    credit: str = ""  # where Forelabel ships it


class Card(Struct, frozen=True, kw_only=True):
    data: str = ""  # what it was trained on, in a few words
    made: str = ""  # the day
    version: str = ""  # of Forelabel
    documents: int = 0
    words: int = 0
    tested_on: int = 0  # documents that were tagged and scored before it learned them
    rows: list[Row] = []
    lists: list[Listed] = []
    rules: int = 0
    background: bool = False  # whether it holds the general word lists
    encoder: str = ""
    notes: list[str] = []  # what was left out, and why

    @property
    def layers(self) -> list[Layer]:
        return list(dict.fromkeys(row.layer for row in self.rows))

    def total(self, layer: Layer = "spans") -> Row:
        rows = [row for row in self.rows if row.layer == layer]
        counts = (sum(getattr(row, name) for row in rows) for name in ("learned", "gold", "predicted", "right"))
        return Row(layer, "", "", *counts)

    @property
    def tables(self) -> dict[str, list[Row]]:
        """By the layer's title, its rows, and their total if there are several."""
        rows = {layer: [row for row in self.rows if row.layer == layer] for layer in self.layers}
        return {LAYER_TITLES[layer]: own + [self.total(layer)] * (len(own) > 1) for layer, own in rows.items()}

    @property
    def origin(self) -> str:
        data = f" of {self.data}" if self.data else ""
        amount = f"{some(self.documents, 'document')} ({some(self.words, 'word')})"
        return f"Trained on {amount}{data}, on {self.made}, by Forelabel {self.version}."

    @property
    def method(self) -> str:
        """How the scores came about."""
        if not self.tested_on:
            return NO_SCORES
        on_spans = bool(set(self.layers) - {"spans", "categories"})
        return (
            f"The scores are strict, on {self.tested_on:,} of the documents, which it tagged before it learned them. "
            + "An id, a value or a relation counts only on spans that it found itself. " * on_spans
            + "Texts of another kind will score lower."
        )

    @property
    def cautions(self) -> list[str]:
        """What to know before passing it on."""
        needs = f"It needs forelabel[encoder] and the encoder {self.encoder}, which is not in the file."
        return [HOLDS, *[TRAVELS] * bool(self.lists), *[needs] * bool(self.encoder), *self.notes]

    @property
    def contents(self) -> list[str]:
        """The cautions, and then all else that is in the file."""
        held = [f"{one.name}: {some(one.terms, 'term')}. {one.credit}".strip() for one in self.lists]
        held += [f"Rules: {self.rules:,}."] * bool(self.rules)
        return [*self.cautions, *held, *["Forelabel's general word lists, as hashes."] * self.background]

    def figures(self) -> dict[str, Any]:
        """For JSON, with the shares worked out."""
        return msgspec.to_builtins(self) | {
            "rows": [row.figures() for row in self.rows],
            "totals": {layer: self.total(layer).figures() for layer in self.layers},
            "cautions": self.cautions,
        }

    def markdown(self) -> str:
        lines = ["# Model card", "", self.origin, "", self.method]
        for title, rows in self.tables.items():
            lines += ["", f"| {title} | {' | '.join(HEADINGS)} |", "|---" * 6 + "|"]
            lines += [f"| {' | '.join(cell.replace('|', '/') for cell in cells(row))} |" for row in rows]
        lines += ["", "## What is in the file", "", *(f"- {line}" for line in self.contents)]
        return "\n".join(lines) + "\n"

    __str__ = _repr_markdown_ = markdown


def cells(row: Row) -> list[str]:
    """A row as a table shows it."""
    shares = map(percent, (row.precision, row.recall, row.f1))
    return [row.name, f"{row.learned:,}", f"{row.gold:,}", *shares]
