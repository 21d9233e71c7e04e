"""Trying a rule on the project's documents before it is saved."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain, islice

import msgspec
from django.utils import timezone

from annotator import jobs
from annotator.db.paging import in_pages
from annotator.errors import InputError
from annotator.models import Job, JobState, Priority, Project, StoredDocument, User
from annotator.queries.finding import yet_to_label
from annotator.text import Document, Span
from annotator.text.annotations import NOTHING
from annotator.text.excerpts import excerpt
from preannotate.models import SourceKind
from preannotate.presets.declared import stop_list
from preannotate.sources import SourceError, digest
from preannotate.sources.rules import RULE, Rule, RuleSource

TRY = "try-rule"
TRIAL_DOCUMENTS = 5_000
TRIAL_SECONDS = 1.0
EXAMPLES = 20
_AROUND = 100  # characters on either side of a match


class Trial(msgspec.Struct):
    """What a rule found in the documents that it was tried on."""

    documents: int = 0  # how many were looked at
    matching: int = 0
    matches: int = 0
    phrases: list[tuple[str, int]] = []  # the commonest
    examples: list[Document] = []  # excerpts, with their matches as spans


def try_rule(project: Project, viewer: User | None = None, *, rule: Rule) -> Trial | None:
    """Runs a rule on the first documents, and saves nothing.

    A token pattern needs spaCy, and so a worker: the answer is then None until it is asked for again and ready.
    """
    source = RuleSource(rule, project.scheme, stop_list(project.preset))
    if not rule.tokens:
        return _trial(source, project, viewer)
    trials = project.jobs.filter(kind=TRY)
    trials.filter(finished_at__lt=timezone.now() - timedelta(seconds=30)).delete()
    viewer_id = viewer and viewer.id
    key = digest((project.id, viewer_id, rule.tokens, rule.label, rule.block, rule.attributes, rule.sections))
    job = trials.filter(key=key).first()
    payload = msgspec.to_builtins(rule) | {"viewer": viewer_id}
    job = job or jobs.enqueue(TRY, project, payload, key=key, priority=Priority.WAITED_FOR)
    if job.error:
        raise InputError(job.error, field="pattern")
    return msgspec.convert(job.result, Trial) if job.state == JobState.DONE else None


def run(job: Job, progress: jobs.Progress) -> Trial:
    assert job.project
    viewer = User.objects.filter(id=job.payload.pop("viewer", None)).first()
    source = RuleSource(msgspec.convert(job.payload, Rule), job.project.scheme, stop_list(job.project.preset))
    source.suggest([Document("", "So that loading spaCy does not use up the time.")])
    return _trial(source, job.project, viewer)


def _trial(source: RuleSource, project: Project, viewer: User | None) -> Trial:
    trial, phrases, deadline = Trial(), Counter[str](), time.monotonic() + TRIAL_SECONDS
    saved = _saved_as(source.rule, project) if source.builds_on else None
    for document in _documents(project, viewer):
        try:
            [spans] = source.suggest([document])
        except SourceError as error:
            raise InputError(str(error), field="pattern") from None
        spans += [span for span in document.spans if (span.source, span.entry) == (RULE, saved)]
        trial.documents, trial.matching = trial.documents + 1, trial.matching + bool(spans)
        phrases.update(span.quote(document.text)[:_AROUND] for span in spans)
        if spans and len(trial.examples) < EXAMPLES:
            trial.examples.append(_excerpt(document, spans))
        if time.monotonic() > deadline:
            break
    trial.matches, trial.phrases = phrases.total(), phrases.most_common(EXAMPLES)
    return trial


def _saved_as(rule: Rule, project: Project) -> str | None:
    """The rule's name, if it is saved with this pattern.

    Its spans have then taken the place of those that it builds on, so it cannot find them again.
    """
    saved = project.sources.filter(kind=SourceKind.RULE, name=rule.name).first()
    return saved.name if saved and saved.rule.expression == rule.expression else None


def _documents(project: Project, viewer: User | None) -> Iterator[Document]:
    """With their suggestions, which a rule may build on."""
    documents = StoredDocument.objects.of(project).exclude(id__in=yet_to_label(project, viewer) if viewer else ())
    pages = in_pages(documents, "name", "text", "suggestions", "sections", size=100)
    for _, name, text, suggestions, sections in islice(chain.from_iterable(pages), TRIAL_DOCUMENTS):
        yield Document(name, text, project.scheme.resolved(suggestions or NOTHING).spans, sections=sections)


def _excerpt(document: Document, spans: Sequence[Span]) -> Document:
    first = min(span.start for span in spans)
    end = first + 3 * _AROUND
    cut = (span.replace(end=min(span.end, end)) for span in spans if span.start < end)
    text, inside = excerpt(document.text, cut, max(0, first - _AROUND), end)
    return Document(document.id, text, tuple(inside))
