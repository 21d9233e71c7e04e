"""Writing rules, and trying one on the project's documents before it is saved."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from annotator import jobs
from annotator.errors import InputError
from annotator.models import Job, JobState, Priority, Project, StoredDocument
from annotator.text import Document, Span
from preannotate.actions.sources import changing, free_name, require_free_name
from preannotate.models import Kind, StoredSource
from preannotate.presets.declared import stop_list
from preannotate.sources import SourceError, digest
from preannotate.sources.files import MAX_RULES, read_rules, rule_file
from preannotate.sources.rules import RULE, Rule, RuleSource

TRY = "try-rule"
MAX_FILE_BYTES = 2_000_000
TRIAL_DOCUMENTS = 5_000
TRIAL_SECONDS = 1.0
EXAMPLES = 20
_AROUND = 100  # characters on either side of a match


class Trial(msgspec.Struct):
    documents: int = 0  # how many were looked at
    matching: int = 0
    matches: int = 0
    phrases: list[tuple[str, int]] = []  # the commonest
    examples: list[Document] = []  # excerpts, with their matches as spans


def save_rule(project: Project, source: StoredSource | None = None, *, rule: Rule) -> StoredSource:
    RuleSource(rule, project.scheme)
    with changing(project):
        require_free_name(project, rule.name, source)
        if source is None:
            return add_rules(project, [rule])[0]
        source.name, source.priority, source.rule, source.error = rule.name, rule.priority, rule, ""
        source.save(update_fields=["name", "priority", "rule", "error"])
        return source


def upload_rules(project: Project, *, file: UploadedFile) -> list[StoredSource]:
    if (file.size or 0) > MAX_FILE_BYTES:
        raise InputError(f"A rule file holds at most {MAX_FILE_BYTES // 10**6} MB.", field="file")
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(file.name or "rules").name)
        path.write_bytes(file.read())
        rules = read_rules(path, lambda rule: RuleSource(rule, project.scheme))
    with changing(project):
        return add_rules(project, rules)


def add_rules(project: Project, rules: list[Rule]) -> list[StoredSource]:
    """For use inside `changing`. A rule takes the place of one that has the same name."""
    project.sources.filter(kind=Kind.RULE, name__in=[rule.name for rule in rules]).delete()
    if project.sources.filter(kind=Kind.RULE).count() + len(rules) > MAX_RULES:
        raise InputError(f"A project holds at most {MAX_RULES:,} rules. Put plain phrases in a dictionary.")
    return [
        project.sources.create(kind=Kind.RULE, name=free_name(project, rule.name), rule=rule, priority=rule.priority)
        for rule in rules
    ]


def as_file(project: Project) -> str:
    """The rules that are on, for another project or for --rules."""
    return rule_file.written(
        msgspec.structs.replace(
            source.rule,
            name=source.name,
            priority=source.priority,
            label=label.name if (label := project.scheme.find(source.rule.label)) else "",
        )
        for source in project.sources.filter(kind=Kind.RULE, enabled=True)
    )


def try_rule(project: Project, *, rule: Rule) -> Trial | None:
    """None while a worker is at it: token patterns need spaCy. Ask again with the same rule for the answer."""
    source = RuleSource(rule, project.scheme, stop_list(project.preset))
    if not rule.tokens:
        return _trial(source, project)
    trials = project.jobs.filter(kind=TRY)
    trials.filter(finished_at__lt=timezone.now() - timedelta(seconds=30)).delete()
    key = digest((project.id, rule.tokens, rule.label, rule.block, rule.attributes, rule.sections))
    job = trials.filter(key=key).first()
    job = job or jobs.enqueue(TRY, project, msgspec.to_builtins(rule), key=key, priority=Priority.WAITED_FOR)
    if job.error:
        raise InputError(job.error, field="pattern")
    return msgspec.convert(job.result, Trial) if job.state == JobState.DONE else None


def run_trial(job: Job, progress: jobs.Progress) -> Trial:
    assert job.project
    source = RuleSource(msgspec.convert(job.payload, Rule), job.project.scheme, stop_list(job.project.preset))
    source.suggest([Document("", "So that loading spaCy does not use up the time.")])
    return _trial(source, job.project)


def _trial(source: RuleSource, project: Project) -> Trial:
    trial, phrases, deadline = Trial(), Counter[str](), time.monotonic() + TRIAL_SECONDS
    saved = _saved_as(source.rule, project) if source.builds_on else None
    for document in _documents(project):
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
    """A saved rule's spans have taken the place of those that it builds on, so it cannot find them again."""
    saved = project.sources.filter(kind=Kind.RULE, name=rule.name).first()
    return saved.name if saved and saved.rule.expression == rule.expression else None


def _documents(project: Project) -> Iterator[Document]:
    """With their suggestions, which a rule may build on."""
    documents, last = StoredDocument.objects.of(project).order_by("id"), 0
    for _ in range(0, TRIAL_DOCUMENTS, 100):
        page = list(documents.filter(id__gt=last)[:100])
        yield from (one.as_document(project.scheme.resolved(one.suggestions or ())) for one in page)
        if len(page) < 100:
            return
        last = page[-1].id


def _excerpt(document: Document, spans: Iterable[Span]) -> Document:
    first = min(span.start for span in spans)
    start, end = max(0, first - _AROUND), first + 3 * _AROUND
    before, after = "…" * (start > 0), "…" * (end < len(document.text))
    inside = (span.replace(end=min(span.end, end)).shifted(len(before) - start) for span in spans if span.start < end)
    return Document(document.id, before + document.text[start:end] + after, tuple(inside))
