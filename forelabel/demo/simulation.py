"""Simulated annotators. They make noisy copies of the demo's spans, through the same actions as people."""

import random
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from annotator.actions.opening import open_worksheets
from annotator.actions.saving import Change, save_changes
from annotator.models import Assignment, Condition, Project, User, Worksheet
from annotator.text import Span
from annotator.text.edits import Edit
from annotator.text.pairing import pair_for_divergence
from annotator.text.study import degraded

SECONDS_TO_START, SECONDS_A_WORD, SECONDS_AN_EDIT = 2.0, 0.45, 4.5
CHANCE_TO_LEAVE_A_FAULT = 0.15


@dataclass
class SimulatedAnnotator:
    user: User
    care: float  # the share of spans that they get right
    pace: float
    documents_done: int = 0
    clock: datetime = field(default_factory=lambda: timezone.now() - timedelta(hours=8))

    def work(
        self, project: Project, assignment: Assignment, right: Mapping[str, tuple[Span, ...]], share: float = 1
    ) -> None:
        """Finishes the first `share` of the assignment. `right` has each document's spans, by its imported id."""
        waiting = assignment.worksheets.order_by("position")
        sheets = open_worksheets(assignment, waiting, round(waiting.count() * share))
        changes = [change for sheet in sheets for change in self._changes(project, sheet, right[sheet.document.name])]
        save_changes(project, self.user, changes)
        if share == 1 and assignment.condition == Condition.ASSISTED:
            satisfaction = random.Random(f"{self.user}/{assignment.batch.number}").choice((3, 4, 4, 5, 5))
            Assignment.objects.filter(id=assignment.id).update(satisfaction=satisfaction)

    def _changes(self, project: Project, sheet: Worksheet, right: tuple[Span, ...]) -> Iterator[Change]:
        seed = f"{self.user}/{sheet.document.name}/{sheet.round}"
        chance = random.Random(f"time/{seed}")
        wanted = degraded(sheet.document.text, right, project.scheme, self.care, seed)
        slowness = self.pace * (1 + 0.5 / (1 + self.documents_done / 40))  # practice makes them faster
        self.documents_done += 1

        def change(kind: str, seconds: float, revision: int, **details: object) -> Change:
            spent = timedelta(seconds=seconds * slowness * chance.lognormvariate(0, 0.3))
            self.clock += spent
            times = {"verification_ms" if kind == "lookup" else "active_ms": spent // timedelta(milliseconds=1)}
            return Change(uuid.uuid4().hex, sheet.id, kind, revision, at=self.clock, **times, **details)  # type: ignore[arg-type]

        edits = _edits(project, sheet.annotations.spans, wanted, chance)
        if chance.random() < 0.06:
            yield change("lookup", 15, sheet.revision)
        for done, edit in enumerate(edits):
            yield change("edit", SECONDS_AN_EDIT, sheet.revision + done, gesture="key", edits=(edit,))
        reading = SECONDS_TO_START + SECONDS_A_WORD * len(sheet.document.text.split())
        yield change("submit", reading, sheet.revision + len(edits))


def _edits(project: Project, shown: tuple[Span, ...], wanted: tuple[Span, ...], chance: random.Random) -> list[Edit]:
    """The edits from what was shown to what is wanted. As people do, they now and then overlook a wrong suggestion."""
    pairing = pair_for_divergence(shown, wanted)
    overlooked = [
        span
        for span in pairing.only_first
        if chance.random() < CHANCE_TO_LEAVE_A_FAULT and not any(project.scheme.conflict(span, own) for own in wanted)
    ]
    return [
        *(Edit(span, None) for span in pairing.only_first if span not in overlooked),
        *(
            Edit(old, new.replace(source=old.source, entry=old.entry))
            for old, new in pairing.relabelled + pairing.boundary
        ),
        *(Edit(None, span) for span in pairing.only_second),
    ]
