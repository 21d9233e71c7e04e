"""The job that computes dictionary precision, and lists the phrases that the dictionaries miss."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

import msgspec
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotator import history, jobs
from annotator.chunks import chunked
from annotator.db.bulk import insert_rows, update_rows
from annotator.models import Assignment, Job, JobState, Project, Purpose, Worksheet
from annotator.queries.finding import numbered_batches
from annotator.text import Span
from annotator.text.folding import phrase_key
from curation.dictionary_check.basis import sources_of
from curation.digests import work_of
from curation.gold.rules.dictionary_judge import DictionaryJudge
from curation.gold.rules.precision import Miss, Phrase, Precision, Review, Reviews, Tally
from curation.history import DictionaryCheckStarted
from curation.models import MissedPhrase, PrecisionCheck
from curation.work import Documents, pages_of, priority_for
from metrics.waiting import hurried
from preannotate.models import SourceKind
from preannotate.pipeline import Pipeline
from preannotate.project_pipeline import pipeline_for
from preannotate.sources.dictionary import Dictionary
from preannotate.sources.term_index import TermIndex

KIND = "dictionary-precision"
ROWS_A_WRITE = 500
REST = timedelta(minutes=1)  # between two runs that only follow the work, which a busy team changes all the time
Part = tuple[int, int, str, int, bool]  # annotator, batch number, condition, round, and whether it is superseded


class StoredTally(msgspec.Struct, array_like=True):
    """The counts of one person's work on one label, in one batch, condition and round."""

    annotator: int
    label: str
    batch: int
    condition: str
    tally: Tally
    round: int = 0  # unknown in a check that was stored without it
    superseded: bool = False


def start_check(project: Project) -> Job:
    with transaction.atomic():
        if not project.jobs.filter(kind=KIND, state=JobState.QUEUED, due_at__lte=timezone.now()).exists():
            history.record(project, DictionaryCheckStarted())
        job = _queue(project)
    return hurried(job)


def _queue(project: Project, delay: float = 0, **payload: bool) -> Job:
    priority = priority_for(numbered_batches(project, ()))
    return jobs.enqueue(KIND, project, payload, key=str(project.id), priority=priority, delay=delay)


def follow(project: Project, *, at_once: bool = False) -> Job | None:
    """Has a stored figure computed again if its dictionaries, labels or work have changed. Every reader calls this.

    Returns the job that stands between the stored figure and the present. One that failed or was cancelled is not
    started again unasked.
    """
    job, check = _latest(project)
    if check is None:
        return job
    if job is None:
        same_sources = check.sources == sources_of(project)
        if same_sources and check.work == work_of(project):
            return None
        rest = (check.computed_at + REST - timezone.now()).total_seconds() if same_sources else 0
        job = _queue(project, max(0, rest), follows=True)
    return hurried(job) if at_once else job


def state_of_check(project: Project) -> dict[str, Job | datetime | None]:
    """When the figure was last computed, and any later job: one that is under way, or has failed."""
    job, (_, check) = follow(project), _latest(project)
    return {"computed_at": check.computed_at if check else None, "job": job}


def _latest(project: Project) -> tuple[Job | None, PrecisionCheck | None]:
    """The stored check, and any job that came after it.

    The job is read first, here and by callers: should it end meanwhile, the page still knows to come back.
    """
    job = project.jobs.filter(kind=KIND).order_by("id").last()
    check = PrecisionCheck.objects.filter(project=project).defer("tallies").first()
    made_up_for = job and check and job.finished_at and job.finished_at < check.computed_at
    return None if made_up_for else job, check


def reviews_of(project: Project) -> dict[Phrase, Review]:
    """The lead's verdicts on missed phrases, by phrase."""
    rows = project.missed_phrases.exclude(verdict="").order_by("reviewed_at")
    return {
        phrase_of(project, label, phrase): Review(verdict, term)  # type: ignore[arg-type]
        for label, phrase, verdict, term in rows.values_list("label", "phrase", "verdict", "term")
    }


def phrase_of(project: Project, label: str, words: str) -> Phrase:
    """What all spellings of these words share under this label, as it is after any merge."""
    return project.scheme.by_reference[label].reference, phrase_key(words)


def run_check(job: Job, progress: jobs.Progress) -> None:
    project = job.project
    assert project is not None
    basis = {"sources": sources_of(project), "work": work_of(project)}  # first, so that a change meanwhile shows
    pipeline, batches = pipeline_for(project), numbered_batches(project, ())
    dictionaries = earlier = DictionaryJudge(pipeline, project.scheme)
    _follow_terms(project, dictionaries)
    reviews = reviews_of(project)
    if Review("gap") in reviews.values():
        earlier = DictionaryJudge(_without_filled_gaps(project, pipeline, reviews), project.scheme)
    precision: Precision[Part] = Precision(dictionaries, reviews, earlier)
    for page in pages_of(batches, progress):
        precision.count(_finished(project, page, superseded=False))
    later_rounds = Assignment.objects.of(project).filter(purpose=Purpose.LABEL, round__gt=1)
    repeated = set(later_rounds.values_list("batch", flat=True))
    for page in pages_of([batch for batch in batches if batch.id in repeated], lambda _, total: progress(total, total)):
        precision.count(_finished(project, page, superseded=True), superseded=True)
    _store_misses(project, {phrase: miss for phrase, miss in precision.misses.items() if miss.spans})
    _store_reviewed(project, precision.reviewed)
    tallies = [
        StoredTally(person, label, batch, condition, tally, round, superseded)
        for ((person, batch, condition, round, superseded), label), tally in precision.tallies().items()
    ]
    PrecisionCheck.objects.update_or_create(project=project, defaults={"tallies": tallies, **basis})


def _follow_terms(project: Project, dictionaries: DictionaryJudge) -> None:
    """A gap counts as filled for as long as a dictionary lists its phrase, however the term goes or comes back."""
    gap = MissedPhrase.Verdict.GAP
    gaps = project.missed_phrases.filter(Q(verdict=gap) | Q(lapsed=True))
    for pk, label, phrase, lapsed in gaps.values_list("id", "label", "phrase", "lapsed"):
        if dictionaries.lists(phrase, project.scheme.by_reference[label].reference) == lapsed:
            gaps.filter(id=pk).update(verdict=gap if lapsed else "", lapsed=not lapsed)


def _finished(
    project: Project, page: Documents, *, superseded: bool
) -> Iterator[tuple[int, str, Part, Sequence[Span]]]:
    documents = {pk: (text, batch) for pk, text, batch in page.values_list("id", "text", "batch__number")}
    sheets = Worksheet.objects.counted().filter(document__in=list(documents), superseded=superseded)
    rows = sheets.order_by("document", "user").values_list("document", "user", "condition", "round", "annotations")
    for pk, person, condition, round, stored in rows:
        text, batch = documents[pk]
        yield pk, text, (person, batch, condition, round, superseded), project.scheme.resolved(stored).spans


def _without_filled_gaps(project: Project, pipeline: Pipeline, reviews: Reviews) -> Pipeline:
    added = set(project.sources.filter(kind=SourceKind.ADDED).values_list("name", flat=True))

    def as_it_was(dictionary: Dictionary) -> Dictionary:
        entries = [
            entry
            for entry in dictionary.index.entries
            if not (label := project.scheme.find(entry.label))
            or reviews.get((label.reference, phrase_key(entry.names[0]))) != Review("gap")
        ]
        return Dictionary(dictionary.name, TermIndex(entries), dictionary.labelling)

    return Pipeline(project.scheme, [as_it_was(one) if one.name in added else one for one in pipeline.dictionaries])


def _store_misses(project: Project, misses: dict[Phrase, Miss]) -> None:
    """Stores the list of misses. A phrase keeps its row, so that a page which lists it still works afterwards."""
    waiting = project.missed_phrases.filter(verdict="")
    stored = list(project.missed_phrases.order_by("verdict", "lapsed").values_list("id", "label", "phrase"))
    known = {phrase_of(project, label, phrase): pk for pk, label, phrase in stored}
    gone = {pk for pk, _, _ in stored} - {known.get(phrase) for phrase in misses}
    for ids in chunked(gone, ROWS_A_WRITE):
        unmarked = waiting.filter(id__in=ids)
        unmarked.filter(lapsed=False).delete()
        unmarked.update(spans=0, examples=[])
    fields = ["spans", "examples", "by_rule", "proposal"]
    for found in chunked(misses.items(), ROWS_A_WRITE):
        new, changed = [], []
        for phrase, miss in found:
            values = [getattr(miss, name) for name in fields]
            if phrase in known:
                changed.append([*values, known[phrase]])
            else:
                new.append([*values, phrase[0], miss.phrase])
        with transaction.atomic():
            update_rows(MissedPhrase, fields, changed)
            insert_rows(MissedPhrase, [*fields, "label", "phrase"], new, project=project)


def _store_reviewed(project: Project, reviewed: dict[Phrase, Miss]) -> None:
    rows = project.missed_phrases.exclude(verdict="").values_list("id", "label", "phrase")
    found = [(reviewed[phrase_of(project, label, phrase)], pk) for pk, label, phrase in rows]
    with transaction.atomic():
        update_rows(MissedPhrase, ["spans", "examples"], [(miss.spans, miss.examples, pk) for miss, pk in found])
