"""A large project of made-up queries that every simulated annotator has finished, written straight into the tables."""

import random
from collections.abc import Sequence
from datetime import timedelta
from itertools import accumulate

from django.db import transaction
from django.utils import timezone

from annotator.actions import people, projects
from annotator.db.bulk import insert_rows
from annotator.models import Batch, Project, Role, StoredDocument, Upload, Worksheet
from annotator.text import Label, Span
from annotator.text.study import control_positions
from metrics.counts.marking import mark_batches
from metrics.models import Event

BATCH_SIZE, LABELS, PHRASES = 200, 16, 200_000
LABEL_IDS = [str(n) for n in range(1, LABELS + 1)]
SHEET_FIELDS = ["document", "position", "condition", "shown", "annotations", "active_ms", "finished_at"]


def build(slug: str, queries: int, annotators: int) -> Project:
    chance = random.Random(1)
    project = projects.create_project(None, slug=slug, labels=[Label(f"Label {n}") for n in range(LABELS)])
    team = [people.create_user(f"{slug}-{n}") for n in range(annotators)]
    for place, user in enumerate(team):
        people.add_member(project, user, role=Role.ANNOTATOR if place else Role.LEAD)
        project.memberships.filter(user=user).update(group=("biology", "computing")[place % 2])
    upload = Upload.objects.create(project=project, name="simulated", outcome={})
    zipf = list(accumulate(1 / rank for rank in range(1, PHRASES + 1)))
    began = timezone.now() - timedelta(days=400)
    for number in range(1, queries // BATCH_SIZE + 1):
        drawn = [
            chance.choices(range(PHRASES), cum_weights=zipf, k=chance.choice((1, 2, 2, 3))) for _ in range(BATCH_SIZE)
        ]
        truth = [[Span(12 * n, 12 * n + 11, str(1 + p % LABELS)) for n, p in enumerate(own)] for own in drawn]
        suggested = [[s.replace(source="dictionary") for s in noisy(spans, 0.3, chance)] for spans in truth]
        with transaction.atomic():
            batch = Batch.objects.create(project=project, upload=upload, number=number, size=BATCH_SIZE, visible=True)
            rows = [
                (n + 1, f"q{number}-{n}", " ".join(f"term {p:06}" for p in own), suggested[n])
                for n, own in enumerate(drawn)
            ]
            insert_rows(StoredDocument, ["position", "name", "text", "suggestions"], rows, batch=batch, frozen=True)
            ids = list(batch.documents.order_by("position").values_list("id", flat=True))
            for place, user in enumerate(team):
                assignment = batch.assignments.create(user=user, condition="assisted")
                control, sheets = control_positions(BATCH_SIZE, 0.1, str(number), place), []
                for n, pk in enumerate(ids):
                    condition, shown = ("scratch", []) if n + 1 in control else ("assisted", suggested[n])
                    spent = int((6000 if shown else 10_000) * chance.lognormvariate(0, 0.5))
                    at = began + timedelta(seconds=number * BATCH_SIZE + n)
                    sheets.append((pk, n + 1, condition, shown, noisy(truth[n], 0.12, chance), spent, at))
                insert_rows(
                    Worksheet, SHEET_FIELDS, sheets, assignment=assignment, batch=batch, user=user, state="finished"
                )
            events = [
                (pk, "add", f"{span.start}", span)
                for pk, shown, kept in batch.worksheets.values_list("id", "shown", "annotations")
                for span in kept.spans
                if span.key not in {each.key for each in shown.spans}
            ]
            insert_rows(Event, ["worksheet", "kind", "change_id", "after"], events, at=began, received_at=began)
            mark_batches(project, [batch])
    return project


def noisy(spans: Sequence[Span], faults: float, chance: random.Random, labels: Sequence[str] = LABEL_IDS) -> list[Span]:
    def spoiled(span: Span) -> Span | None:
        shorter = Span(span.start, max(span.start + 1, span.end - 2), span.label, source=span.source)
        return chance.choice((None, shorter, span.replace(label=chance.choice(labels))))

    return [kept for span in spans if (kept := spoiled(span) if chance.random() < faults else span)]
