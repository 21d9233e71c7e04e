"""Simulated annotators. They make noisy copies of the demo's annotations, through the same actions as people."""

import random
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from annotator.actions.opening import open_worksheets
from annotator.actions.saving import Change, save_changes
from annotator.models import Assignment, Condition, Project, User, Worksheet
from annotator.text import Annotations, Category, Scheme, Span
from annotator.text.annotations import Annotation
from annotator.text.derived_edits import with_derived
from annotator.text.edits import Edit, apply_edits
from annotator.text.pairing import pair_for_divergence
from annotator.text.requirements import missing_groups, with_defaults
from annotator.text.study import degraded

SECONDS_TO_START, SECONDS_A_WORD, SECONDS_AN_EDIT = 2.0, 0.45, 4.5
CHANCE_TO_LEAVE_A_FAULT = 0.15
# Model-written: the id that a hurried annotator may choose in the place of the right one.
NEAR_CONCEPTS = {
    "MESH:D001416": "MESH:D017116",  # Back Pain, Low Back Pain
    "MESH:D003863": "MESH:D003866",  # Depression, Depressive Disorder
    "MESH:D004244": "MESH:D014717",  # Dizziness, Vertigo
    "MESH:D005076": "MESH:D003875",  # Exanthema, Drug Eruptions
    "MESH:D007328": "MESH:D061385",  # Insulin, Insulins
    "MESH:D009325": "MESH:D014839",  # Nausea, Vomiting
    "MESH:D011239": "MESH:D011241",  # Prednisolone, Prednisone
    "MESH:D014202": "MESH:D020329",  # Tremor, Essential Tremor
    "MESH:D059352": "MESH:D010146",  # Musculoskeletal Pain, Pain
}


@dataclass
class SimulatedAnnotator:
    user: User
    care: float  # the share of annotations that they get right
    pace: float
    documents_done: int = 0
    clock: datetime = field(default_factory=lambda: timezone.now() - timedelta(hours=8))

    def work(
        self, project: Project, assignment: Assignment, right: Mapping[str, Annotations], share: float = 1
    ) -> None:
        """Finishes the first `share` of the assignment. `right` has each document's annotations, by its imported id."""
        waiting = assignment.worksheets.order_by("position")
        sheets = open_worksheets(assignment, waiting, round(waiting.count() * share))
        changes = [change for sheet in sheets for change in self._changes(project, sheet, right[sheet.document.name])]
        save_changes(project, self.user, changes)
        if share == 1 and assignment.condition == Condition.ASSISTED:
            satisfaction = random.Random(f"{self.user}/{assignment.batch.number}").choice((3, 4, 4, 5, 5))
            Assignment.objects.filter(id=assignment.id).update(satisfaction=satisfaction)

    def _changes(self, project: Project, sheet: Worksheet, right: Annotations) -> Iterator[Change]:
        seed = f"{self.user}/{sheet.document.name}/{sheet.round}"
        chance = random.Random(f"time/{seed}")
        wanted = noisy_copy(sheet.document.text, right, project.scheme, self.care, seed)
        slowness = self.pace * (1 + 0.5 / (1 + self.documents_done / 40))  # practice makes them faster
        self.documents_done += 1

        def change(kind: str, seconds: float, revision: int, **details: object) -> Change:
            spent = timedelta(seconds=seconds * slowness * chance.lognormvariate(0, 0.3))
            self.clock += spent
            times = {"verification_ms" if kind == "lookup" else "active_ms": spent // timedelta(milliseconds=1)}
            return Change(uuid.uuid4().hex, sheet.id, kind, revision, at=self.clock, **times, **details)  # type: ignore[arg-type]

        edits = _edits(project, sheet, wanted, chance)
        if chance.random() < 0.06:
            yield change("lookup", 15, sheet.revision)
        for done, edit in enumerate(edits):
            yield change("edit", SECONDS_AN_EDIT, sheet.revision + done, gesture="key", edits=(edit,))
        reading = SECONDS_TO_START + SECONDS_A_WORD * len(sheet.document.text.split())
        yield change("submit", reading, sheet.revision + len(edits))


def _edits(project: Project, sheet: Worksheet, wanted: Annotations, chance: random.Random) -> list[Edit]:
    """The edits from what was shown to what is wanted. As people do, they now and then overlook a wrong suggestion."""
    scheme, shown = project.scheme, sheet.annotations
    pairing = pair_for_divergence(shown.spans, wanted.spans)
    overlooked = [
        span
        for span in pairing.only_first
        if chance.random() < CHANCE_TO_LEAVE_A_FAULT and not any(scheme.conflict(span, own) for own in wanted.spans)
    ]
    of_spans = [
        *(Edit(span, None) for span in pairing.only_first if span not in overlooked),
        *(
            Edit(old, new.replace(source=old.source, entry=old.entry))
            for old, new in pairing.relabelled + pairing.boundary
        ),
        *(Edit(old, mended) for old, new in pairing.identical if (mended := _mended(old, new)) != old),
        *(Edit(None, span) for span in pairing.only_second),
    ]
    now = apply_edits(shown, with_derived(scheme, shown.relations, of_spans))
    return of_spans + replacing(now.relations, wanted.relations) + replacing(now.categories, wanted.categories)


def _mended(shown: Span, wanted: Span) -> Span:
    """Where the demo's texts give no id, a suggested one stays."""
    differs = any(wanted.attributes.get(name, value) != value for name, value in shown.attributes.items())
    return shown.replace(
        attributes=wanted.attributes if differs else shown.attributes, concept=wanted.concept or shown.concept
    )


def replacing(held: Sequence[Annotation], wanted: Sequence[Annotation]) -> list[Edit]:
    """The removals, and then the additions, that leave just what is wanted."""
    return [
        *(Edit(one, None) for one in held if one.bare() not in wanted),
        *(Edit(None, one) for one in wanted if one not in [other.bare() for other in held]),
    ]


def noisy_copy(text: str, right: Annotations, scheme: Scheme, care: float, seed: str) -> Annotations:
    """The right annotations with slips in them, yet with all that the scheme requires."""
    copy = with_defaults(scheme, degraded(text, right, scheme, care, seed))
    lacking, chance = missing_groups(scheme, copy), random.Random(f"ids/{seed}")
    spans = [
        span.replace(concept=NEAR_CONCEPTS[span.concept])
        if span.concept in NEAR_CONCEPTS and chance.random() > care**3
        else span
        for span in copy.spans
    ]
    return Annotations.of(
        [*spans, *copy.relations, *copy.categories, *(Category(scheme.groups[group][-1].id) for group in lacking)]
    )
