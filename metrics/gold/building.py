"""Gold by rule, as a job. A preview is the same job without the writing."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.db.models import QuerySet
from msgspec import Struct

from annotator import jobs
from annotator.actions.finding import numbered_batches
from annotator.actions.gold import NewGold, decided_by_people, store_gold
from annotator.errors import InputError
from annotator.models import Job, Project, Worksheet
from metrics import thresholds
from metrics.gold.dictionary_check import reviews_of
from metrics.gold.reading import pages_of, priority_for, work_on
from metrics.measures.gold.deciding import Decider, Outcome
from metrics.measures.gold.lexicon import Lexicon
from metrics.measures.gold.precision import with_fixes
from metrics.measures.gold.rules import RuleSettings
from preannotate.pipeline import Pipeline
from preannotate.project_pipeline import pipeline_for

KIND = "build-gold"
KEPT, WAITING = "kept", "waiting"  # documents that the rule leaves alone: a person's decision, or unfinished labelling


class Build(Struct, frozen=True):
    settings: RuleSettings
    batches: Sequence[int] = ()  # their numbers; all if empty
    in_progress: bool = False  # also the documents that someone has yet to finish
    preview: bool = True

    def choices(self) -> dict[str, Any]:
        """As `start_build` takes them."""
        return msgspec.structs.asdict(self.settings) | {"batches": self.batches, "in_progress": self.in_progress}


def start_build(
    project: Project, *, batches: Sequence[int] = (), in_progress: bool = False, preview: bool = True, **settings: Any
) -> Job:
    chosen = numbered_batches(project, batches)
    if not Worksheet.objects.final().filter(batch__in=chosen).exists():
        raise InputError("Nobody has finished a document there yet, so there is nothing to build gold from.")
    if not preview and any(not build_of(job).preview for job in project.jobs.active().filter(kind=KIND)):
        raise InputError("The gold is being built this moment. Wait for that, or cancel it.")
    build = Build(RuleSettings(**thresholds_of(project) | settings), batches, in_progress, preview)
    return jobs.enqueue(KIND, project, msgspec.to_builtins(build), priority=priority_for(chosen))


def thresholds_of(project: Project) -> dict[str, Any]:
    percents = thresholds.in_percent(project)
    return {"f_threshold": percents["agreement"], "precision_threshold": percents["precision"]}


def builds(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=KIND).order_by("-id")


def build_of(job: Job) -> Build:
    return msgspec.convert(job.payload, Build)


def run_build(job: Job, progress: jobs.Progress) -> dict[str, Any]:
    project, build = job.project, build_of(job)
    assert project is not None
    scheme, batches = project.scheme, numbered_batches(project, build.batches)
    fixes = {phrase: review for phrase, review in reviews_of(project).items() if review.verdict == "near"}
    pipeline = Pipeline(scheme) if build.settings.rule == "majority" else pipeline_for(project)
    first_pass = pages_of(batches, lambda _, total: progress(0, total))
    evidence = (with_fixes(work, fixes) for page in first_pass for work in work_on(project, page).values())
    decider = Decider(build.settings, evidence, scheme, Lexicon(pipeline, scheme))
    outcome, note = Outcome.empty(), str(build.settings)
    for page in pages_of(batches, progress):
        works, ready = work_on(project, page), {}
        kept = decided_by_people(works)
        gold: dict[int, NewGold | None] = {}
        for pk, work in works.items():
            if pk in kept:
                outcome.documents[KEPT] += 1
            elif not work.spans:
                gold[pk] = None
            elif work.in_progress and not build.in_progress:
                outcome.documents[WAITING] += 1
            else:
                ready[pk] = with_fixes(work, fixes)
        for pk, decision in zip(ready, decider.decide(list(ready.values())), strict=True):
            outcome.add(decision)
            gold[pk] = NewGold(tuple(decision.gold), decision.origin, note)
        if not build.preview:
            store_gold(project, gold)
    spans = [
        {"standing": standing, "label": scheme.by_reference[label].name, "reason": reason, "spans": count}
        for (standing, label, reason), count in sorted(outcome.spans.items())
    ]
    return {"documents": dict(outcome.documents), "spans": spans}
