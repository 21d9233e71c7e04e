"""Brings the stored counts up to date. The job and readers may do so at the same time."""

import random
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence

from django.db import transaction

from annotator.chunks import chunked
from annotator.db.paging import in_pages
from annotator.jobs import Progress
from annotator.models import Batch, Job, Project
from annotator.text.layers import TRAITS, Layer
from annotator.text.scheme import Scheme
from metrics.counts.marking import counted_by
from metrics.counts.reading import cut_documents, work_and_gold, worked_documents
from metrics.counts.tables import completed, count_gold, count_layers, table_name
from metrics.measures.counting import COLUMNS, ORDINARY, WorkedDocument
from metrics.measures.facts import Facts
from metrics.models import Thresholds
from metrics.models.counts import BLOCK_SIZE, ONLY_GOLD, Block, BlockTable, Uncounted

# Raise this when the same columns come to be counted in another way: every block is then counted again.
EDITION = 2
LAYOUT = f"{zlib.crc32(repr((EDITION, COLUMNS)).encode())}:"
WORKSHEETS_AT_ONCE = 2500
_NAMES = {table_name(name, layer) for name in COLUMNS for layer in TRAITS}


def run(job: Job, progress: Progress) -> None:
    assert job.project is not None
    for done, total in catch_up(job.project):
        progress(done, total)


def catch_up(project: Project) -> Iterator[tuple[int, int]]:
    """Counts all that was saved before the call. Before each block, yields how many are done and how many are due."""
    due = due_blocks(project)
    for done, (batch, part, _) in enumerate(due):
        yield done, len(due)
        recount(batch, part)


def due_blocks(project: Project, *, with_gold: bool = True) -> list[tuple[int, int, bool]]:
    """The blocks to count again: each one's batch and part, and whether it is outdated as a whole.

    It is so if it was never counted, or with other labels or by another version. Without `with_gold`, those are left
    out in which only the gold has changed.
    """
    in_project = {"batch__project": project, "batch__visible": True}
    marks = Uncounted.objects.filter(**in_project)
    marked = (marks if with_gold else marks.exclude(position=ONLY_GOLD)).values_list("batch", "part").distinct()
    blocks = Block.objects.filter(**in_project).values_list("batch", "part", "recipe")
    recipe = _recipe(project.scheme, Thresholds.of(project).by_sentence)
    outdated = {(batch, part): own != recipe for batch, part, own in blocks}
    due = [(*block, outdated.get(block, True)) for block in {*marked, *filter(outdated.get, outdated)}]
    random.shuffle(due)  # so that a job and a reader share the work, and do not both do all of it
    return due


def stored(project: Project, name: str, layer: Layer = "spans") -> Facts:
    """One table of a layer's stored counts for the whole project, as it was last counted."""
    own = _as_stored(project, name, layer)
    if layer == "spans" or name not in ("sheets", "pairs", "suggested", "gold"):
        return own
    return completed(name, layer, own, stored(project, name))


def _as_stored(project: Project, name: str, layer: Layer) -> Facts:
    tables = BlockTable.objects.filter(block__batch__project=project, block__batch__visible=True)
    pages = in_pages(tables.filter(name=table_name(name, layer)), "packed", size=100)
    return Facts.joined(COLUMNS[name], [Facts.unpack(packed) for page in pages for _, packed in page])


def _recipe(scheme: Scheme, by_sentence: bool, merges: int | None = None) -> str:
    """Stands for how a block is counted: by which version and unit, and with what of the scheme or its first merges."""
    return f"{LAYOUT}{zlib.crc32(counted_by(scheme, merges).encode(), by_sentence):x}"


def _touched_by_merges(batch: Batch, tables: dict[str, Facts]) -> set[int]:
    """The positions of the documents that were counted with a label which has since been merged into another."""
    gone = [label.id for label in batch.project.scheme.labels if label.merged_into]
    documents = set()
    for facts in tables.values():
        if "purpose" in facts.names:  # work of other purposes has no rows by label to tell it by
            documents.update(facts.where(~facts.has("purpose", ORDINARY)).distinct("document"))
        for column in {"label", "shown_label"}.intersection(facts.names):
            documents.update(facts.where(facts.has(column, *gone)).distinct("document"))
    return set(batch.documents.filter(id__in=documents).values_list("position", flat=True))


def _read(
    read: Callable[..., list[WorkedDocument]], batch: Batch, positions: Sequence[int]
) -> Iterator[WorkedDocument]:
    step = WORKSHEETS_AT_ONCE // max(1, batch.assignments.count()) + 1
    for some in chunked(positions, step):
        yield from read(batch, some, batch.project.scheme)


def _counted(batch: Batch, block: Block, marked: Collection[int | None], by_sentence: bool) -> dict[str, Facts]:
    """The block's tables that may have changed, with only those documents counted again that need it."""
    scheme, every = batch.project.scheme, range(block.part * BLOCK_SIZE + 1, (block.part + 1) * BLOCK_SIZE + 1)
    # After a merge was undone, nothing in the counts tells which documents it had touched.
    earlier = (_recipe(scheme, by_sentence, known) for known in range(len(scheme.aliases) + 1))
    if None in marked or block.recipe not in earlier:
        return _count(batch, every, by_sentence)
    old = {name: Facts.unpack(packed) for name, packed in block.tables.values_list("name", "packed")}
    positions = set(filter(None, marked))  # without ONLY_GOLD
    if block.recipe != _recipe(scheme, by_sentence):
        positions |= _touched_by_merges(batch, old)
    tables = _patched(batch, old, positions, by_sentence) if positions else {}
    if ONLY_GOLD in marked and (sheets := (old | tables).get("sheets")):
        tables |= count_gold(_read(work_and_gold, batch, every), sheets, scheme)
    return tables


def _count(batch: Batch, positions: Sequence[int], by_sentence: bool) -> dict[str, Facts]:
    documents = _read(cut_documents if by_sentence else worked_documents, batch, positions)
    return count_layers(documents, batch.project.scheme)


def _patched(batch: Batch, old: dict[str, Facts], positions: set[int], by_sentence: bool) -> dict[str, Facts]:
    tables = _count(batch, sorted(positions), by_sentence)
    documents = batch.documents.filter(position__in=positions).values_list("id", flat=True)
    for name, facts in old.items():
        kept = facts.where(~facts.has("document", *documents))
        tables[name] = Facts.joined(facts.names, [kept, tables[name]])
    return tables


def recount(batch_id: int, part: int) -> None:
    """Brings one block's counts up to date.

    The marks are read before the work and only those are cleared, so a save in between is counted next time.
    """
    marks = Uncounted.objects.filter(batch=batch_id, part=part)
    owed = None
    while batch := Batch.objects.select_related("project").filter(id=batch_id, visible=True).first():
        block, _ = Block.objects.get_or_create(batch=batch, part=part)
        by_sentence = Thresholds.of(batch.project).by_sentence
        positions, recipe = dict(marks.values_list("id", "position")), _recipe(batch.project.scheme, by_sentence)
        owed = positions.keys() & (positions if owed is None else owed)
        if not owed and block.recipe == recipe:
            return
        tables = _counted(batch, block, positions.values(), by_sentence)
        rows = [BlockTable(block=block, name=name, packed=facts.pack()) for name, facts in tables.items() if facts]
        with transaction.atomic():
            if Block.objects.filter(id=block.id, version=block.version).update(
                version=block.version + 1, recipe=recipe
            ):
                block.tables.exclude(name__in=_NAMES - tables.keys()).delete()  # also those of another version
                BlockTable.objects.bulk_create(rows)
                marks.filter(id__in=list(positions)).delete()
                return
