"""Brings gold that is out of date up to date, in the way in which it was made.

Gold by rule is built again with the same choices. A decision of adjudicators holds while the annotators' work is
what they were given, and otherwise stays out of date until people have looked at it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import msgspec
from django.db import transaction

from annotator import jobs
from annotator.actions.gold import ADJUDICATORS, NewGold, lock_documents, store_gold
from annotator.chunks import chunked
from annotator.models import Batch, Gold, GoldRule, Job, Project, StoredDocument
from annotator.progress import ProgressCallback, no_progress
from annotator.queries.finding import numbered_batches
from curation.gold import by_adjudicators, following
from curation.gold.by_rule import Build, Builder
from curation.gold.by_unanimity import gold_without_a_rule
from curation.work import DOCUMENTS_A_PAGE, Documents, pages_of, work_on


def run_job(job: Job, progress: jobs.Progress) -> None:
    assert job.project is not None
    only = job.payload.get("batch")
    catch_up(job.project, [one for one in numbered_batches(job.project, ()) if only in (None, one.id)], progress)


def catch_up(project: Project, batches: Sequence[Batch], progress: ProgressCallback = no_progress) -> None:
    """Decides again the gold of these batches that is out of date."""
    of_rule: dict[int | None, list[int]] = defaultdict(list)
    for page in pages_of(batches, progress):
        outdated = Gold.objects.filter(document__in=page).outdated()
        if decided := list(outdated.filter(ADJUDICATORS).values_list("pk", flat=True)):
            by_adjudicators.update_gold(project, decided, call_consensus=False)
        for pk, rule_id in outdated.exclude(ADJUDICATORS).values_list("pk", "rule"):
            of_rule[rule_id].append(pk)
    for page in _pages(of_rule.pop(None, [])):
        ready = {pk: work for pk, work in work_on(project, page).items() if not work.in_progress}
        _store(project, None, {pk: gold_without_a_rule(project, work) for pk, work in ready.items()})
    for rule in GoldRule.objects.filter(id__in=of_rule):
        _build_again(project, rule, of_rule[rule.id], progress)


def _build_again(project: Project, rule: GoldRule, outdated: Sequence[int], progress: ProgressCallback) -> None:
    build, pages = msgspec.convert(rule.choices, Build), _pages(outdated)
    batches = [one for one in numbered_batches(project, ()) if not build.batches or one.number in build.batches]
    if build.settings.rule != "majority":  # it weighs people by all of their work, so one change bears on all
        if not any(build.is_ready(work) for page in pages for work in work_on(project, page).values()):
            return
        pages = (page.filter(gold__rule=rule) for page in pages_of(batches, progress))
    builder = Builder(project, build, batches, progress)
    for page in pages:
        _store(project, rule.id, builder.gold_of(page, rule.id))


def _pages(ids: Sequence[int]) -> Iterator[Documents]:
    return (StoredDocument.objects.filter(id__in=page) for page in chunked(ids, DOCUMENTS_A_PAGE))


def _store(project: Project, rule_id: int | None, gold: Mapping[int, NewGold | None]) -> None:
    """Stores the gold, except where a lead has meanwhile built it in another way."""
    with transaction.atomic():
        lock_documents(list(gold))
        own = Gold.objects.filter(pk__in=gold, rule=rule_id).exclude(made_from=None).values_list("pk", flat=True)
        store_gold(project, {pk: gold[pk] for pk in own})
    following.after_writing(project, [pk for pk in gold if gold[pk]])  # corrected gold with no work stays outdated
