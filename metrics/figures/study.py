"""A project's counts within one scope, with the names to show them under. It lives for one request."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from math import inf
from typing import Any, TypeVar

import numpy as np
from django.db.models import QuerySet
from django.urls import reverse
from msgspec import structs, to_builtins

from annotator.errors import InputError
from annotator.models import Assignment, Batch, Project, Purpose, User
from annotator.queries.finding import yet_to_label
from annotator.queries.progress import AssignmentProgress, of_assignments
from annotator.queries.pseudonyms import pseudonyms
from annotator.text.divergence import Divergence
from annotator.text.layers import TRAITS, Layer, labels_in, layers_of
from annotator.wording import listed, some
from metrics.counts import backlog, recounting
from metrics.figures.scope import Scope, StillCounting
from metrics.figures.wording import in_words_of
from metrics.idle_memory import shrinking
from metrics.measures.agreement import Agreement, in_one_label
from metrics.measures.counting import ASSISTED, DIVERGENCE, MIXED, ORDINARY, SCRATCH
from metrics.measures.facts import Facts
from metrics.measures.savings import with_practice
from metrics.models import Thresholds
from metrics.waiting import wait_for

CONDITIONS = {SCRATCH: "From scratch", ASSISTED: "Assisted"}
PAIR_CONDITIONS = CONDITIONS | {MIXED: "One assisted, one not"}
SECONDS_FOR_A_WORKER = 30  # to start counting

Function = TypeVar("Function", bound=Callable[..., Any])


def once_per_study(function: Function) -> Function:
    """For a function of a study that several figures need: it is worked out once."""

    @wraps(function)
    def once(study: "Study", *arguments: Any) -> Any:
        if (key := (function, arguments)) not in study.worked_out:
            study.worked_out[key] = function(study, *arguments)
        return study.worked_out[key]

    return once  # type: ignore[return-value]


class Study:
    """What every figure is computed from: the stored counts, narrowed to a scope, and people's and labels' names."""

    def __init__(self, project: Project, scope: Scope, viewer: User | None) -> None:
        self.project, self.scope, self._viewer = project, scope, viewer
        self.worked_out: dict[Any, Any] = {}
        self._tables: dict[tuple[str, Layer], Facts] = {}  # shared with its copies in other layers
        self.patient = False  # whether its reader would rather wait for a worker than see older figures
        self.uncounted = backlog.Backlog()
        self.pseudonymous = False
        self.groups = dict(project.memberships.values_list("user", "group"))
        workers = Assignment.objects.of(project).values_list("user", flat=True).distinct()
        people = User.objects.filter(id__in={*self.groups, *workers}).order_by("username")
        self.names: dict[int, str] = dict(people.values_list("id", "username"))
        self.annotator = self.person(scope.annotator) if scope.annotator else None
        self.layers = layers_of(project.scheme)
        self.layer = scope.layer or self.layers[0]
        if self.layer not in self.layers:
            raise InputError(f"This project labels no {self.layer}, only {listed(self.layers)}.", field="layer")
        self.label = self.label_id(scope.label) if scope.label else None
        if scope.batch and not Batch.objects.of(project).filter(number=scope.batch).exists():
            raise InputError(f"There is no batch {scope.batch}.", field="batch")
        if scope.group and scope.group not in self.groups.values():
            raise InputError(f"Nobody on this team is in a group called “{scope.group}”.", field="group")
        self.people = [pk for pk in self.names if not scope.group or self.groups.get(pk) == scope.group]

    def in_layer(self, layer: Layer) -> "Study":
        """The same scope in another layer, or in this one, with all of its labels."""
        return self if layer == self.layer and not self.label else self._copy_in(layer)

    @once_per_study
    def _copy_in(self, layer: Layer) -> "Study":
        other = copy(self)
        other.scope = structs.replace(self.scope, layer=layer, label="")
        other.layer, other.label, other.worked_out = layer, None, {}
        return other

    @property
    def is_of_one_layer(self) -> bool:
        """Whether it was asked for a layer or a label. If not, what can cover every layer does."""
        return bool(self.scope.layer or self.label)

    @property
    def has_overlaps(self) -> bool:
        """Whether lenient and strict F can differ in this layer."""
        return self.layer in ("spans", "relations")

    @property
    def f_name(self) -> str:
        return f"{self.scope.match} F" if self.has_overlaps else "F"

    def say(self, text: str) -> str:
        """With $span, $spans and $Spans in the words of the layer."""
        return in_words_of(self.layer, text)

    def some(self, count: int) -> str:
        """So many of the layer's items: "1 span", "3 categories"."""
        return f"{count:,} {self.say('$span' if count == 1 else '$spans')}"

    def forget(self) -> None:
        """Frees the counts now. A template's context keeps a study alive until the next full garbage collection."""
        self.worked_out.clear()
        self._tables.clear()
        shrinking.postpone()

    def catch_up(self, seconds: float = inf) -> None:
        """Has the latest work counted. With no limit it waits for the worker; with one, `uncounted` may be left."""
        self.patient = seconds == inf
        left = backlog.count_what_is_quick(self.project, seconds)
        counted = left.job and self.patient and wait_for(left.job, SECONDS_FOR_A_WORKER)
        self.uncounted = backlog.Backlog() if counted else left
        if self.uncounted.blocks or (self.uncounted.job and self.patient):
            raise StillCounting(left.blocks or 1)

    def use_pseudonyms(self) -> None:
        """For a report that leaves the team. The order of the names would give people away too, and so would links."""
        known = pseudonyms(self.project)
        others = enumerate(sorted(self.names.keys() - known.keys()), len(known) + 1)
        self.names = known | {pk: f"annotator {number}" for number, pk in others}
        self.people = [pk for pk in self.names if pk in self.people]
        self.scope = structs.replace(self.scope, annotator=self.names[self.annotator] if self.annotator else "")
        self.pseudonymous = True

    def person(self, name: str) -> int:
        """The id of the person with this name."""
        for pk, own in self.names.items():
            if own == name:
                return pk
        raise InputError(f"Nobody on this team is called “{name}”.", field="annotator")

    def rank(self, person: int) -> int:
        """Their place in any list of people."""
        return self._ranks()[person]

    @once_per_study
    def _ranks(self) -> dict[int, int]:
        return {pk: place for place, pk in enumerate(self.names)}

    def label_id(self, name: str) -> str:
        if label := self.project.scheme.find(name, TRAITS[self.layer].kind):
            return label.id
        known = "; ".join(label.name for label in labels_in(self.project.scheme, self.layer))
        raise InputError(f"There is no label “{name}”. The labels are: {known}.", field="label")

    def label_name(self, label_id: str) -> str:
        return self.project.scheme.by_reference[label_id].name

    def url(self, name: str, *arguments: Any, **query: Any) -> str:
        """The address of one of the project's pages, in this scope with these changes. Empty under pseudonyms."""
        if self.pseudonymous:
            return ""
        given = {key: value for key, value in (to_builtins(self.scope) | query).items() if value}
        return reverse(name, args=[self.project.slug, *arguments], query=given)

    def documents_url(self, show: str = "", **query: Any) -> str:
        """The address of the documents behind a figure; metrics.figures.documents has the choices."""
        layer = self.layer if self.layers[1:] else None  # without one, disagreements are those of any layer
        return self.url("figure-documents", **{"show": show, "layer": layer, **query})

    @property
    @once_per_study
    def thresholds(self) -> Thresholds:
        return Thresholds.of(self.project)

    def stored(self, name: str) -> Facts:
        """One of the tables of metrics.measures.counting, for the whole project in this layer."""
        return self._stored(name, self.layer)

    def of_spans(self, name: str) -> Facts:
        """The spans' table, whichever layer is in scope."""
        return self._stored(name, "spans")

    def _stored(self, name: str, layer: Layer) -> Facts:
        if (name, layer) not in self._tables:
            self._tables[name, layer] = recounting.stored(self.project, name, layer)
        return self._tables[name, layer]

    @once_per_study
    def _to_label(self) -> list[int]:
        return list(yet_to_label(self.project, self._viewer)) if self._viewer else []

    def quotable(self, facts: Facts) -> Facts:
        """The rows whose words may be shown: a lead who also labels must not see what others made of a document."""
        return facts.where(~facts.has("document", *self._to_label())) if self._to_label() else facts

    def withheld(self, *tables: Facts) -> str:
        """A sentence on what `quotable` leaves out of these, if anything."""
        to_label = set(self._to_label())
        if hidden := to_label and to_label & {pk for facts in tables for pk in facts.distinct("document")}:
            return f"Phrases from {some(len(hidden), 'document')} that you have yet to label are left out."
        return ""

    def narrowed(self, facts: Facts, *, batch: bool = True, label: bool = True, annotator: bool = True) -> Facts:
        """The rows in scope, of every round."""
        if batch and self.scope.batch:
            facts = facts.where(batch=self.scope.batch)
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

    @property
    @once_per_study
    def assignments(self) -> QuerySet[Assignment]:
        chosen = {"batch__number": self.scope.batch, "round": self.scope.round, "user": self.annotator}
        in_scope = {name: value for name, value in chosen.items() if value}
        return Assignment.objects.of(self.project).filter(purpose=Purpose.LABEL, user__in=self.people, **in_scope)

    @property
    @once_per_study
    def shares(self) -> list[AssignmentProgress]:
        """How far each assignment in scope has come."""
        return [share for share in of_assignments(self.assignments) if share.total]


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
