"""The gold that a correction starts from.

A document with finished work but no gold starts from what the majority rule makes of that work. For one annotator
that is the work itself. It is stored with the first correction, and from then on follows the work as any gold by rule.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotator.actions.gold import NewGold
from annotator.chunks import chunked
from annotator.models import Gold, Project, StoredDocument, Worksheet
from annotator.progress import no_progress
from annotator.text import Annotations
from curation.gold.by_rule import Build, Builder
from curation.gold.rules.weighing import RuleSettings
from curation.work import DOCUMENTS_A_PAGE

_BUILD = Build(RuleSettings("majority"), in_progress=True, preview=False)
STARTING_RULE = msgspec.to_builtins(_BUILD) | {"for_corrections": True}  # the choices of its `GoldRule`
STAMP = Cast("updated_at", TextField())  # changes with a gold's annotations, and is quicker to read than a time


class HeldGold(NamedTuple):
    """A document's gold as it was read. Its labels are as they are stored."""

    annotations: Annotations
    uncorrected: Annotations | None
    stamp: str | None  # None if it is not stored yet
    unstored: NewGold | None = None

    @property
    def as_made(self) -> Annotations:
        return self.annotations if self.uncorrected is None else self.uncorrected


def correctable(project: Project) -> QuerySet[StoredDocument]:
    """The documents that have gold or finished work."""
    finished = Exists(Worksheet.objects.final().filter(document=OuterRef("pk")))
    return StoredDocument.objects.of(project).filter(Q(gold__isnull=False) | finished)


def gold_now(project: Project, documents: Collection[int]) -> dict[int, Annotations]:
    """What edits are made against, with today's label ids. Documents that are not `correctable` are left out."""
    held = (one for page in paged(documents) for one in held_gold(project, page).items())
    return {pk: project.scheme.resolved(gold.annotations) for pk, gold in held}


def held_gold(project: Project, documents: Collection[int]) -> dict[int, HeldGold]:
    """Of a page of the project's documents."""
    rows = Gold.objects.filter(pk__in=list(documents)).values_list("pk", "annotations", "uncorrected", STAMP)
    held = {pk: HeldGold(*columns) for pk, *columns in rows}
    if missing := [pk for pk in documents if pk not in held]:
        builder = Builder(project, _BUILD, [], no_progress)
        made = builder.gold_of(StoredDocument.objects.filter(id__in=missing), None)
        held |= {pk: HeldGold(gold.annotations, None, None, gold) for pk, gold in made.items() if gold}
    return held


def paged(documents: Collection[int], size: int = DOCUMENTS_A_PAGE) -> Iterator[list[int]]:
    """The ids in order, a few hundred at a time."""
    return chunked(sorted(documents), size)
