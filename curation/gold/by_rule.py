"""Gold by rule, as a job. A preview is the same job without the writing."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from msgspec import Struct

from annotator import history, jobs
from annotator.actions.gold import NewGold, decided_by_people, store_gold
from annotator.errors import InputError
from annotator.models import Batch, Job, Project, Worksheet
from annotator.progress import ProgressCallback
from annotator.queries.finding import numbered_batches
from annotator.text.annotations import LAYERS
from curation.dictionary_check.checking import reviews_of
from curation.gold import following
from curation.gold.rules.deciding import Decider
from curation.gold.rules.decision import DecisionCounts
from curation.gold.rules.dictionary_judge import DictionaryJudge
from curation.gold.rules.precision import with_fixes
from curation.gold.rules.weighing import RuleSettings
from curation.history import GoldBuildStarted
from curation.work import Documents, DocumentWork, pages_of, priority_for, work_on
from metrics import thresholds
from preannotate.pipeline import Pipeline
from preannotate.project_pipeline import pipeline_for

KIND = "build-gold"
KEPT, WAITING = "kept", "waiting"  # documents that the rule leaves alone: a person's decision, or unfinished labelling


class Build(Struct, frozen=True):
    """What a lead chose for one run of a rule. It is the job's payload, and is kept to make the gold again."""

    settings: RuleSettings
    batches: Sequence[int] = ()  # their numbers; all if empty
    in_progress: bool = False  # also the documents that someone has yet to finish
    preview: bool = True

    def choices(self) -> dict[str, Any]:
        """The choices as `start_build` takes them."""
        return msgspec.structs.asdict(self.settings) | {"batches": self.batches, "in_progress": self.in_progress}

    def is_ready(self, work: DocumentWork) -> bool:
        return self.in_progress or not work.in_progress


def start_build(
    project: Project, *, batches: Sequence[int] = (), in_progress: bool = False, preview: bool = True, **settings: Any
) -> Job:
    """Queues the job that previews gold by rule or, without `preview`, stores it."""
    chosen = numbered_batches(project, batches)
    if not Worksheet.objects.final().filter(batch__in=chosen).exists():
        raise InputError("Nobody has finished a document there yet, so there is nothing to build gold from.")
    if not preview and any(not build_of(job).preview for job in project.jobs.active().filter(kind=KIND)):
        raise InputError("The gold is being built this moment. Wait for that, or cancel it.")
    build = Build(RuleSettings(**thresholds_of(project) | settings), batches, in_progress, preview)
    with transaction.atomic():
        history.record(project, GoldBuildStarted(str(build.settings), list(batches), preview))
        return jobs.enqueue(KIND, project, msgspec.to_builtins(build), priority=priority_for(chosen))


def thresholds_of(project: Project) -> dict[str, Any]:
    """The project's thresholds, as a rule's default settings."""
    percents = thresholds.in_percent(project)
    return {"f_threshold": percents["agreement"], "precision_threshold": percents["precision"]}


def builds(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=KIND).order_by("-id")


def build_of(job: Job) -> Build:
    return msgspec.convert(job.payload, Build)


class Builder:
    """Decides documents by a build's rule. `batches` hold the work by which the rule weighs the annotators."""

    def __init__(self, project: Project, build: Build, batches: Sequence[Batch], progress: ProgressCallback) -> None:
        self._project, self._build, self.counts = project, build, DecisionCounts.empty()
        self._fixes = {phrase: review for phrase, review in reviews_of(project).items() if review.verdict == "near"}
        pipeline = Pipeline(project.scheme) if build.settings.rule == "majority" else pipeline_for(project)
        first_pass = pages_of(batches, lambda _, total: progress(0, total))
        evidence = (with_fixes(work, self._fixes) for page in first_pass for work in work_on(project, page).values())
        self._decider = Decider(build.settings, evidence, project.scheme, DictionaryJudge(pipeline, project.scheme))

    def gold_of(self, page: Documents, rule_id: int | None) -> dict[int, NewGold | None]:
        """The gold to store for these documents, or None where no finished work is left.

        Those that people decided, or that are still being labelled, are left out.
        """
        works, ready, note = work_on(self._project, page), {}, str(self._build.settings)
        kept = decided_by_people(works)
        gold: dict[int, NewGold | None] = {}
        for pk, work in works.items():
            if pk in kept:
                self.counts.documents[KEPT] += 1
            elif not work.spans:
                gold[pk] = None
            elif not self._build.is_ready(work):
                self.counts.documents[WAITING] += 1
            else:
                ready[pk] = with_fixes(work, self._fixes)
        for pk, decision in zip(ready, self._decider.decide(list(ready.values())), strict=True):
            self.counts.add(decision)
            gold[pk] = NewGold(decision.annotations, decision.origin, note, works[pk].checksum, rule_id)
        return gold


def run_build(job: Job, progress: jobs.Progress) -> dict[str, Any]:
    """Decides every chosen document, and returns the counts that the page shows."""
    project, build = job.project, build_of(job)
    assert project is not None
    batches = numbered_batches(project, build.batches)
    builder = Builder(project, build, batches, progress)
    rule_id = None if build.preview else project.gold_rules.get_or_create(choices=job.payload)[0].id
    for page in pages_of(batches, progress):
        gold = builder.gold_of(page, rule_id)
        if not build.preview:
            store_gold(project, gold)
            following.after_writing(project, list(gold))
    result: dict[str, Any] = {"documents": dict(builder.counts.documents), "spans": []}
    if builder.counts.without_id:
        result["spans_without_id"] = dict(builder.counts.without_id.most_common())
    for (kind, standing, label, reason), count in sorted(builder.counts.annotations.items()):
        layer, name = LAYERS[kind], project.scheme.by_reference[label].name
        result.setdefault(layer, []).append({"standing": standing, "label": name, "reason": reason, layer: count})
    return result
