"""The job that computes dictionary precision, and lists the phrases that the dictionaries miss."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import msgspec
from django.db import transaction

from annotator import jobs
from annotator.actions.finding import numbered_batches
from annotator.models import Assignment, Job, Project, Purpose, Worksheet
from annotator.models.bulk import insert_rows, update_rows
from annotator.text import Span
from annotator.text.folding import phrase_key
from metrics.gold.reading import Documents, pages_of, priority_for
from metrics.measures.gold.lexicon import Lexicon
from metrics.measures.gold.precision import Miss, Phrase, Precision, Review, Reviews, Tally
from metrics.models import MissedPhrase, PrecisionCheck
from preannotate.models import Kind
from preannotate.pipeline import Pipeline
from preannotate.project_pipeline import pipeline_for
from preannotate.sources.dictionary import Dictionary
from preannotate.sources.term_index import TermIndex

KIND = "dictionary-precision"
ROWS_A_WRITE = 500
Part = tuple[int, int, str, int, bool]  # annotator, batch number, condition, round, and whether it is superseded


class StoredTally(msgspec.Struct, array_like=True):
    annotator: int
    label: str
    batch: int
    condition: str
    tally: Tally
    round: int = 0  # unknown in a check that was stored without it
    superseded: bool = False


def start_check(project: Project) -> Job:
    return jobs.enqueue(KIND, project, key=str(project.id), priority=priority_for(numbered_batches(project, ())))


def state_of_check(project: Project) -> dict[str, Job | datetime | None]:
    """When the figure was last computed, and any later job: one that is under way, or has failed.

    The job is read first, here and by callers: should it end meanwhile, the page still knows to come back.
    """
    job = project.jobs.filter(kind=KIND).order_by("id").last()
    computed_at = PrecisionCheck.objects.filter(project=project).values_list("computed_at", flat=True).first()
    made_up_for = job and computed_at and job.finished_at and job.finished_at < computed_at
    return {"computed_at": computed_at, "job": None if made_up_for else job}


def reviews_of(project: Project) -> dict[Phrase, Review]:
    rows = project.missed_phrases.exclude(verdict="").order_by("reviewed_at")
    return {
        phrase_of(project, label, phrase): Review(verdict, term)  # type: ignore[arg-type]
        for label, phrase, verdict, term in rows.values_list("label", "phrase", "verdict", "term")
    }


def phrase_of(project: Project, label: str, words: str) -> Phrase:
    return project.scheme.by_reference[label].reference, phrase_key(words)


def run_check(job: Job, progress: jobs.Progress) -> None:
    project = job.project
    assert project is not None
    reviews, pipeline, batches = reviews_of(project), pipeline_for(project), numbered_batches(project, ())
    lexicon = earlier = Lexicon(pipeline, project.scheme)
    if Review("gap") in reviews.values():
        earlier = Lexicon(_without_filled_gaps(project, pipeline, reviews), project.scheme)
    precision: Precision[Part] = Precision(lexicon, reviews, earlier)
    for page in pages_of(batches, progress):
        precision.count(_finished(project, page, superseded=False))
    later_rounds = Assignment.objects.of(project).filter(purpose=Purpose.LABEL, round__gt=1)
    repeated = set(later_rounds.values_list("batch", flat=True))
    for page in pages_of([batch for batch in batches if batch.id in repeated], lambda _, total: progress(total, total)):
        precision.count(_finished(project, page, superseded=True), superseded=True)
    _store_misses(project, {phrase: miss for phrase, miss in precision.misses.items() if miss.spans})
    tallies = [
        StoredTally(person, label, batch, condition, tally, round, superseded)
        for ((person, batch, condition, round, superseded), label), tally in precision.tallies().items()
    ]
    PrecisionCheck.objects.update_or_create(project=project, defaults={"tallies": tallies})


def _finished(
    project: Project, page: Documents, *, superseded: bool
) -> Iterator[tuple[int, str, Part, Sequence[Span]]]:
    documents = {pk: (text, batch) for pk, text, batch in page.values_list("id", "text", "batch__number")}
    sheets = Worksheet.objects.counted().filter(document__in=list(documents), superseded=superseded)
    rows = sheets.order_by("document", "user").values_list("document", "user", "condition", "round", "spans")
    for pk, person, condition, round, spans in rows:
        text, batch = documents[pk]
        yield pk, text, (person, batch, condition, round, superseded), project.scheme.resolved(spans)


def _without_filled_gaps(project: Project, pipeline: Pipeline, reviews: Reviews) -> Pipeline:
    added = set(project.sources.filter(kind=Kind.ADDED).values_list("name", flat=True))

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
    """A phrase keeps its row, so that a page which lists it still works after the figure was computed again."""
    stored = project.missed_phrases.values_list("id", "label", "phrase")
    known = {(label, phrase_key(phrase)): pk for pk, label, phrase in stored}
    gone = [pk for phrase, pk in known.items() if phrase not in misses]
    for start in range(0, len(gone), ROWS_A_WRITE):
        project.missed_phrases.filter(id__in=gone[start : start + ROWS_A_WRITE], verdict="").delete()
    fields, found = ["spans", "examples", "by_rule", "proposal"], list(misses.items())
    for start in range(0, len(found), ROWS_A_WRITE):
        new, changed = [], []
        for phrase, miss in found[start : start + ROWS_A_WRITE]:
            values = [getattr(miss, name) for name in fields]
            if phrase in known:
                changed.append([*values, known[phrase]])
            else:
                new.append([*values, phrase[0], miss.phrase])
        with transaction.atomic():
            update_rows(MissedPhrase, fields, changed)
            insert_rows(MissedPhrase, [*fields, "label", "phrase"], new, project=project)
