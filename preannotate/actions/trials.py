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
from annotator.text import Annotations, Document, Span
from annotator.text.annotations import NOTHING
from annotator.text.excerpts import excerpt, whole_words
from preannotate.models import SourceKind
from preannotate.presets.declared import stop_list
from preannotate.sources import SourceError, digest
from preannotate.sources.category_rules import CategoryRule
from preannotate.sources.link_rules import LinkRule
from preannotate.sources.rule_kinds import AnyRule, compile_rule
from preannotate.sources.rules import RULE, Rule

TRY = "try-rule"
TRIAL_DOCUMENTS = 5_000
TRIAL_SECONDS = 1.0
EXAMPLES = 20
_AROUND = 100  # characters on either side of a match
_LONGEST_LINK = 2_000  # characters that an excerpt shows of one


class Trial(msgspec.Struct):
    """What a rule found in the documents that it was tried on."""

    documents: int = 0  # how many were looked at
    matching: int = 0
    matches: int = 0
    phrases: list[tuple[str, int]] = []  # the commonest
    examples: list[Document] = []  # excerpts, with their matches as spans, and any relations or category
    lacking: list[str] = []  # the labels in its pattern that none of the documents has a suggestion of


def try_rule(project: Project, viewer: User | None = None, *, rule: Rule) -> Trial | None:
    """Runs a rule on the first documents, and saves nothing.

    A token pattern needs spaCy, and so a worker: the answer is then None until it is asked for again and ready.
    """
    source = compile_rule(rule, project.scheme, stop_list(project.preset))
    if not rule.tokens:
        return _trial(source, project, viewer)
    trials = project.jobs.filter(kind=TRY)
    trials.filter(finished_at__lt=timezone.now() - timedelta(seconds=30)).delete()
    viewer_id = viewer and viewer.id
    finds = (rule.tokens, rule.ignore_case, rule.sections)
    key = digest((project.id, viewer_id, *finds, rule.label, rule.kind, rule.block, rule.attributes))
    job = trials.filter(key=key).first()
    payload = msgspec.to_builtins(rule) | {"viewer": viewer_id}
    job = job or jobs.enqueue(TRY, project, payload, key=key, priority=Priority.WAITED_FOR)
    if job.error:
        raise InputError(job.error, field="pattern")
    return msgspec.convert(job.result, Trial) if job.state == JobState.DONE else None


def refuse_if_it_fails(project: Project, rule: Rule) -> None:
    """Raises the InputError that the rule's trial gives, so that a rule which would be stopped at once is not saved.

    Only a worker can try a token pattern, so for that it goes by a trial that was already made.
    """
    if not rule.tokens:
        try_rule(project, rule=rule)
        return
    for payload, error in project.jobs.filter(kind=TRY, state=JobState.FAILED).values_list("payload", "error"):
        if (tuple(payload.get("tokens", ())), payload.get("ignore_case", False)) == (rule.tokens, rule.ignore_case):
            raise InputError(error, field="pattern")


def run(job: Job, progress: jobs.Progress) -> Trial:
    assert job.project
    viewer = User.objects.filter(id=job.payload.pop("viewer", None)).first()
    source = compile_rule(msgspec.convert(job.payload, Rule), job.project.scheme, stop_list(job.project.preset))
    _matches(source, Document("", "So that loading spaCy does not use up the time."), None)
    return _trial(source, job.project, viewer)


def _trial(source: AnyRule, project: Project, viewer: User | None) -> Trial:
    trial, phrases, deadline = Trial(), Counter[str](), time.monotonic() + TRIAL_SECONDS
    saved, lacking = _saved_as(source.rule, project) if source.builds_on else None, set(source.builds_on)
    for document in _documents(project, viewer):
        try:
            matches = _matches(source, document, saved)
        except SourceError as error:
            raise InputError(str(error), field="pattern") from None
        lacking.difference_update(span.label for span in document.spans)
        trial.documents, trial.matching = trial.documents + 1, trial.matching + bool(matches)
        phrases.update(" → ".join(span.quote(document.text)[:_AROUND] for span in one.spans) for one in matches)
        if matches and len(trial.examples) < EXAMPLES:
            trial.examples.append(_excerpt(document, matches))
        if time.monotonic() > deadline:
            break
    trial.matches, trial.phrases = phrases.total(), phrases.most_common(EXAMPLES)
    trial.lacking = [] if trial.matches else sorted(project.scheme.by_reference[label].name for label in lacking)
    return trial


def _matches(source: AnyRule, document: Document, saved: str | None) -> list[Annotations]:
    """For each match, the spans that show it, a link's head first, and any relations or category that it gives."""
    if isinstance(source, LinkRule):
        linked = (Annotations(pair, tuple(source.relations(*pair))) for pair in source.pairs(document))
        return [match for match in linked if match.relations]
    if isinstance(source, CategoryRule):
        return [Annotations((span,), categories=(source.category,)) for span in source.evidence(document)]
    [spans] = source.suggest([document])
    spans += [span for span in document.spans if (span.source, span.entry) == (RULE, saved)]
    return [Annotations((span,)) for span in spans]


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


def _excerpt(document: Document, matches: Sequence[Annotations]) -> Document:
    """The text around the first match, with those that begin in it. A long span is cut short."""
    first = min(matches, key=lambda match: min(span.start for span in match.spans))
    starts = [span.start for span in first.spans]
    start, end = max(0, min(starts) - _AROUND), max(min(starts) + 3 * _AROUND, max(starts) + _AROUND)
    start, end = whole_words(document.text, start, min(end, start + _LONGEST_LINK))
    near = [match for match in matches if all(span.start < end for span in match.spans)] or [first]
    text, _ = excerpt(document.text, (), start, end)

    def in_excerpt(span: Span) -> Span | None:
        if span.start >= end:
            return None
        cut = span if span.end <= end else span.replace(end=end, fragments=())
        return excerpt(document.text, [cut], start, end)[1][0]

    return Document(document.id, text).annotated(Annotations.joined(near).map_spans(in_excerpt))
