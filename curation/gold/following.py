"""Queues the job that brings the gold up to date (`remaking`), when the work or the labels change.

None of this is needed to keep old gold out of an export: `Gold.objects.settled` asks the work itself.
"""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import QuerySet

from annotator import jobs
from annotator.actions.saving import SavedChange, with_changed_labelling
from annotator.db.raw import select
from annotator.models import Batch, Gold, Project
from annotator.models.gold import NEVER_CURRENT
from annotator.text import Scheme
from curation.work import priority_for

KIND = "recheck-gold"


def after_changes(project: Project, saved: list[SavedChange], **signal: Any) -> None:
    """Has gold made again where a save changed the finished work behind it."""
    batch_of = {sheet.document_id: sheet.batch_id for sheet in with_changed_labelling(saved)}
    if batch_of and (gold := select(Gold, "document_id IN ({}) AND made_from IS NOT NULL", set(batch_of))):
        _queue(project, {batch_of[one.pk] for one in gold})


def after_other_work(project: Project, batches: Iterable[Batch], **signal: Any) -> None:
    """The same, when finished work came or went without a save, or work that gold awaited was taken back."""
    ids = {batch.id for batch in batches}
    if _made_here(project).filter(document__batch__in=ids).exists():
        _queue(project, ids)


def after_scheme_change(project: Project, before: Scheme, **signal: Any) -> None:
    if _decides_otherwise(before, project.scheme):
        make_again(project)


def after_writing(project: Project, documents: Collection[int]) -> None:
    """Has gold that was just stored made again if its work or the labels changed since the job read them.

    Such a change found no gold to follow it.
    """
    if _decides_otherwise(project.scheme, Project.objects.get(id=project.id).scheme):
        make_again(project)
    elif overtaken := Gold.objects.filter(pk__in=documents).outdated().values_list("document__batch", flat=True):
        _queue(project, set(overtaken))


def make_again(project: Project) -> None:
    """Puts all gold that was made here out of date, when something that it rests on, other than the work, changes."""
    if _made_here(project).update(made_from=NEVER_CURRENT):
        _queue(project, ())


def _decides_otherwise(before: Scheme, now: Scheme) -> bool:
    """Whether work that was done under the first scheme could come to other gold under the second."""

    def bearing(scheme: Scheme, label_id: str) -> tuple[Any, ...]:
        label = scheme.by_reference[label_id]
        required = {one.name for one in label.attributes if one.required}
        agreeing = label.exact_agreement, label.dictionary_check, label.concept_ids
        return label.id, label.overlap, *agreeing, label.directed, required

    def questions(scheme: Scheme) -> set[tuple[Any, ...]]:
        return {
            (group.one_of, group.required, frozenset(one.id for one in labels if one.id in before.by_reference))
            for group, labels in scheme.groups.items()
            if group.one_of or group.required
        }

    is_changed = any(bearing(before, label.id) != bearing(now, label.id) for label in before.labels)
    return is_changed or questions(before) != questions(now)


def _made_here(project: Project) -> QuerySet[Gold]:
    """Imported gold has no annotators' work behind it, so it stays as it came."""
    return Gold.objects.filter(document__batch__project=project).exclude(made_from=None)


def _queue(project: Project, batch_ids: Collection[int]) -> None:
    """A job for the one batch, or else for the whole project."""
    only = next(iter(batch_ids)) if len(batch_ids) == 1 else None
    priority = priority_for(Batch.objects.of(project).only("size"))
    jobs.enqueue(KIND, project, {"batch": only}, key=f"{project.id} {only or 'all'}", priority=priority)
