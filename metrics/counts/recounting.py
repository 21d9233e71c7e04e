"""Brings the stored counts up to date. The job and every reader call it, at the same time if need be."""

import random
import zlib
from collections.abc import Iterator

from django.db import transaction

from annotator.jobs import Progress
from annotator.models import Batch, Job, Project
from annotator.models.paging import in_pages
from metrics.counts.reading import worked_documents
from metrics.measures.counting import COLUMNS, count
from metrics.measures.facts import Facts
from metrics.models.counts import BLOCK_SIZE, Block, BlockTable, Uncounted

# Raise this when the same columns come to be counted in another way: every block is then counted again.
EDITION = 1


def run(job: Job, progress: Progress) -> None:
    assert job.project is not None
    for done, total in catch_up(job.project):
        progress(done, total)


def catch_up(project: Project) -> Iterator[tuple[int, int]]:
    """Counts all that was saved before the call. Before each block, yields how many are done and how many are due."""
    in_project = {"batch__project": project, "batch__visible": True}
    marked = Uncounted.objects.filter(**in_project).values_list("batch", "part").distinct()
    outdated = Block.objects.filter(**in_project).exclude(recipe=_recipe(project)).values_list("batch", "part")
    due = list({*marked, *outdated})
    random.shuffle(due)  # so that a job and a reader share the work, and do not both do all of it
    for done, (batch, part) in enumerate(due):
        yield done, len(due)
        _recount(batch, part)


def stored(project: Project, name: str) -> Facts:
    tables = BlockTable.objects.filter(block__batch__project=project, block__batch__visible=True, name=name)
    parts = [Facts.unpack(packed) for page in in_pages(tables, "packed", size=100) for _, packed in page]
    return Facts.joined(COLUMNS[name], parts)


def _recipe(project: Project) -> str:
    merges = sorted((label.id, label.merged_into) for label in project.scheme.labels if label.merged_into)
    return str(zlib.crc32(repr((EDITION, COLUMNS, merges)).encode()))


def _recount(batch_id: int, part: int) -> None:
    """The marks are read before the work and only those are cleared, so a save in between is counted next time."""
    marks = Uncounted.objects.filter(batch=batch_id, part=part)
    owed = None
    while batch := Batch.objects.select_related("project").filter(id=batch_id, visible=True).first():
        block, _ = Block.objects.get_or_create(batch=batch, part=part)
        positions, recipe = dict(marks.values_list("id", "position")), _recipe(batch.project)
        owed = positions.keys() & (positions if owed is None else owed)
        if not owed and block.recipe == recipe:
            return
        whole = block.recipe != recipe or None in positions.values()
        wanted = (
            range(part * BLOCK_SIZE + 1, (part + 1) * BLOCK_SIZE + 1)
            if whole
            else set(filter(None, positions.values()))
        )
        documents = worked_documents(batch, wanted, batch.project.scheme)
        tables = count(documents)
        for name, packed in [] if whole else block.tables.values_list("name", "packed"):
            old = Facts.unpack(packed)
            kept = old.where(~old.has("document", *(document.id for document in documents)))
            tables[name] = Facts.joined(COLUMNS[name], [kept, tables[name]])
        rows = [BlockTable(block=block, name=name, packed=facts.pack()) for name, facts in tables.items() if facts]
        with transaction.atomic():
            if Block.objects.filter(id=block.id, version=block.version).update(
                version=block.version + 1, recipe=recipe
            ):
                block.tables.all().delete()
                BlockTable.objects.bulk_create(rows)
                marks.filter(id__in=list(positions)).delete()
                return
