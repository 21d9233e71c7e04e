"""A project's counts within one scope. It lives for one request."""

from math import inf
from typing import Any

import numpy as np

from annotator.models import Project, User
from annotator.text.divergence import Divergence
from annotator.text.layers import Layer, labels_in
from metrics.counts import backlog, recounting
from metrics.figures.scope import Scope, StillCounting
from metrics.figures.setting import Setting, once_per_study
from metrics.idle_memory import shrinking
from metrics.measures.agreement import Agreement, in_one_label
from metrics.measures.counting import ASSISTED, DIVERGENCE, MIXED, ORDINARY, SCRATCH
from metrics.measures.facts import Facts
from metrics.measures.savings import with_practice
from metrics.measures.units import SENTENCE_LAYERS
from metrics.models import Thresholds
from metrics.waiting import wait_for

CONDITIONS = {SCRATCH: "From scratch", ASSISTED: "Assisted"}
PAIR_CONDITIONS = CONDITIONS | {MIXED: "One assisted, one not"}
SECONDS_FOR_A_WORKER = 30  # to start counting


class Study(Setting):
    """What every figure is computed from: the stored counts, narrowed to a setting's scope."""

    def __init__(self, project: Project, scope: Scope, viewer: User | None) -> None:
        super().__init__(project, scope, viewer)
        self._tables: dict[tuple[str, Layer], Facts] = {}  # shared with its copies in other layers
        self.patient = False  # whether its reader would rather wait for a worker than see older figures
        self.uncounted = backlog.Backlog()
        self._seconds_for_gold: float | None = None

    def forget(self) -> None:
        """Frees the counts now. A template's context keeps a study alive until the next full garbage collection."""
        self.worked_out.clear()
        self._tables.clear()
        shrinking.postpone()

    def catch_up(self, seconds: float = inf) -> None:
        """Has the latest work counted. With no limit it waits for the worker; with one, `uncounted` may be left.

        New gold is counted in the same way, but only once a figure asks for it.
        """
        self.patient, self._seconds_for_gold = seconds == inf, seconds
        self._count(seconds, with_gold=False)

    def _count(self, seconds: float, *, with_gold: bool) -> None:
        left = backlog.count_what_is_quick(self.project, seconds, with_gold=with_gold)
        counted = left.job and self.patient and wait_for(left.job, SECONDS_FOR_A_WORKER)
        self.uncounted = backlog.Backlog() if counted else left
        if self.uncounted.blocks or (self.uncounted.job and self.patient):
            raise StillCounting(left.blocks or 1)

    @property
    @once_per_study
    def thresholds(self) -> Thresholds:
        return Thresholds.of(self.project)

    @property
    def unit(self) -> str:
        """What two people are compared on, in this layer."""
        return "sentence" if self.layer in SENTENCE_LAYERS and self.thresholds.by_sentence else "document"

    def stored(self, name: str) -> Facts:
        """One of the tables of metrics.measures.counting, for the whole project in this layer."""
        return self._stored(name, self.layer)

    def of_spans(self, name: str) -> Facts:
        """The spans' table, whichever layer is in scope."""
        return self._stored(name, "spans")

    def _stored(self, name: str, layer: Layer) -> Facts:
        if (name, layer) not in self._tables:
            if name == "gold" and self._seconds_for_gold is not None:
                self._count(self._seconds_for_gold, with_gold=True)
            self._tables[name, layer] = recounting.stored(self.project, name, layer)
        return self._tables[name, layer]

    def narrowed(self, facts: Facts, *, batch: bool = True, label: bool = True, annotator: bool = True) -> Facts:
        """The rows in scope, of every round."""
        if batch and self.scope.batch:
            facts = facts.where(batch=self.scope.batch)
        if self.scope.sample:
            facts = facts.where(~facts.has("document", *self.targeted))
        if label and self.label and "label" in facts.names:
            facts = in_one_label(facts, self.label) if "exact" in facts.names else facts.where(label=self.label)
        if annotator and self.annotator:
            facts = involving(facts, self.annotator)
        if self.scope.group:
            facts = facts.where(np.logical_and.reduce([facts.has(side, 0, *self.people) for side in _sides(facts)]))
        return facts

    def in_last_round(self, facts: Facts) -> Facts:
        """The rows of the round in scope, or else of each person's latest."""
        return facts.where(round=self.scope.round) if self.scope.round else facts.where(latest=1)

    def in_first_round(self, facts: Facts) -> Facts:
        """The rows of the round in scope, or else of the first. Imported work has no effort, and is left out."""
        return facts.where(round=self.scope.round or 1, imported=0)

    @once_per_study
    def final(self, name: str) -> Facts:
        """What people ended with: the table's rows in scope, by default of each person's latest round."""
        facts = self.in_last_round(self.narrowed(self.stored(name)))
        if name == "spans":
            return facts.where(~facts.has("outcome", "removals"))
        return facts.where(purpose=ORDINARY) if name == "sheets" else facts

    @property
    @once_per_study
    def other_ids(self) -> Facts:
        """The spans in scope that two people gave different concept ids, in the labels whose ids count.

        If the project has no such labels, any label's do: people can set ids that nobody asked for.
        """
        rows = self.in_last_round(self.narrowed(self.of_spans("other_ids")))
        labels = [label.id for label in labels_in(self.project.scheme, "concepts")]
        return rows.where(rows.has("label", *labels)) if labels and rows else rows

    @once_per_study
    def effort(self, name: str) -> Facts:
        """What it took: the table's rows in scope, by default of the first round."""
        return self.in_first_round(self.narrowed(self.stored(name)))

    @once_per_study
    def agreement(self, condition: str) -> Agreement:
        return self.agreement_of(self.pairs(condition))

    def agreement_of(self, pairs: Facts, **options: bool) -> Agreement:
        return Agreement(pairs, self.scope.match, layer=self.layer, **options)

    @once_per_study
    def pairs(self, condition: str) -> Facts:
        return self.final("pairs").where(condition=condition)

    @property
    @once_per_study
    def pair_conditions(self) -> dict[str, str]:
        """The conditions in which two people share a document, with their titles."""
        return {condition: title for condition, title in PAIR_CONDITIONS.items() if self.pairs(condition)}

    @property
    @once_per_study
    def sheets_of_all_batches(self) -> Facts:
        """Effort of any purpose, with `practice`, `spans`, `actions` and `ms`. With a label, the counts are its own."""
        sheets = self.in_first_round(self.narrowed(with_practice(self.stored("sheets").where(imported=0)), batch=False))
        if self.label:
            spans, edits = (
                self.in_first_round(self.narrowed(self.stored(name), batch=False)) for name in ("spans", "edits")
            )
            counts = {name: _sum_by_sheet(sheets, spans.where(outcome=name)) for name in DIVERGENCE}
            sheets = sheets.plus(**counts, edits=_sum_by_sheet(sheets, edits, "count"))
        each, ms = divergence(sheets), _ms(sheets)
        clocked = ms > 0
        if self.layer != "spans":  # a document that took none of this layer's time belongs in its mean
            of_spans = self.of_spans("sheets")
            clocked |= sheets.rows_in(of_spans.where(_ms(of_spans) > 0), "document", "annotator", "round") >= 0
        return sheets.plus(spans=each.final, actions=each.actions, ms=ms, clocked=clocked)

    @property
    @once_per_study
    def sheets(self) -> Facts:
        """The worksheets of ordinary work in scope, with the columns of `sheets_of_all_batches`."""
        return self.narrowed(self.sheets_of_all_batches).where(purpose=ORDINARY)

    def timed(self, sheets: Facts) -> Facts:
        """Those that have a recorded time. A label's time is that of the documents which ended with such a span."""
        return sheets.where(sheets.has("clocked", 1) & (sheets["spans"] > 0 if self.label else True))


def involving(facts: Facts, person: int) -> Facts:
    """The rows of this person's work, or of the pairs that they are in."""
    return facts.where(np.logical_or.reduce([facts.has(side, person) for side in _sides(facts)]))


def _ms(sheets: Facts) -> np.ndarray:
    return sheets["active_ms"] + sheets["verification_ms"]


def _sides(facts: Facts) -> list[str]:
    return [name for name in ("annotator", "first", "second") if name in facts.names]


def divergence(counts: Any) -> Any:
    """The Divergence of one row of sums, or of whole columns at once."""
    return Divergence(*(counts[name] for name in DIVERGENCE))


def _sum_by_sheet(sheets: Facts, facts: Facts, name: str | None = None) -> np.ndarray:
    rows = facts.rows_in(sheets, "document", "annotator") + 1
    return np.bincount(rows, facts[name] if name else None, len(sheets) + 1)[1:].astype(np.int64)
