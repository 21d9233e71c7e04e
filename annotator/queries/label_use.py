"""What a change to a label would do to the spans that a project has. These only read, and hold no lock."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotator.db.paging import in_pages
from annotator.models import Gold, Project, State, StoredDocument, Worksheet
from annotator.text import Label, Scheme, Span, attribute_changes, scheme_changes
from annotator.text.renaming import Renaming, aside, clashes

MOST_STRAYS = 20  # questions about values that were already outside the label's lists


def _holding(project: Project, label: Label, rows: QuerySet[Any], column: str, *more: str) -> Iterator[tuple[Any, ...]]:
    """For each row with a span of the label: all of its spans as they read today, and `more` columns."""
    ids = [old for old, now in project.scheme.by_reference.items() if now.id == label.id]
    found = rows.alias(stored=Cast(column, TextField())).filter(stored__regex=f'"label":"({"|".join(ids)})"')
    for page in in_pages(found, column, *more, size=500):
        yield from ((project.scheme.resolved(stored).spans, *rest) for _, stored, *rest in page)


def _work(project: Project) -> QuerySet[Worksheet]:
    return Worksheet.objects.of(project).filter(superseded=False).exclude(state=State.WITHDRAWN)


def values_in_use(project: Project, label: Label) -> Counter[tuple[str, str]]:
    """How many spans have each attribute's each value: in people's work, in the gold, and as imported suggestions."""
    places: list[tuple[QuerySet[Any], str]] = [
        (_work(project), "annotations"),
        (Gold.objects.of(project), "annotations"),
        (StoredDocument.objects.of(project).filter(frozen=False), "given"),
    ]
    return Counter(
        item
        for rows, column in places
        for (spans,) in _holding(project, label, rows, column)
        for span in spans
        if span.label == label.id
        for item in span.attributes.items()
        if item[1]
    )


class RenamingQuestion(NamedTuple):
    """An attribute, or one of its values, that spans have and that the label's new lists lack."""

    proposed: Renaming
    spans: int
    choices: tuple[str, ...]  # what it could become
    answered: bool


def renaming_questions(project: Project, old: Label, new: Label, told: Sequence[Renaming]) -> list[RenamingQuestion]:
    """What to ask a lead before their change. Nothing is asked about a list of values that merely has a new name."""
    if [(one.name, one.values) for one in old.attributes] == [(one.name, one.values) for one in new.attributes]:
        return []
    names = attribute_changes.guessed_names(old, new, told)
    told = [one for one in told if not attribute_changes.fault(one, new, names)]
    names = attribute_changes.guessed_names(old, new, told)
    answered = {(one.attribute, one.value) for one in told}
    planned = {(one.attribute, one.value): one.to for one in attribute_changes.renamings(old, new, told)}
    swapped = attribute_changes.perhaps_swapped(old, new)
    counts: Counter[tuple[str, str]] = Counter()
    for (name, value), spans in values_in_use(project, old).items():
        before, after = old.attribute(name), new.attribute(to := names.get(name, name))
        plain = before and after and before.values == after.values != () and not new.attribute(name)
        if (name, "") in answered or not after or name in swapped or (to != name and not plain):
            counts[name, ""] += spans
        if after and not after.admits(value):
            counts[name, value] += spans
    found, strays = [], 0
    for (name, value), spans in counts.most_common():
        before, after = old.attribute(name), new.attribute(names.get(name, name))
        strays += (stray := not before or bool(value and value not in before.values))
        if not stray or strays <= MOST_STRAYS:
            choices = after.values if value and after else tuple(one.name for one in new.attributes)
            proposed = Renaming(name, planned.get((name, value), value or name), value)
            found.append(RenamingQuestion(proposed, spans, choices, (name, value) in answered))
    return sorted(found, key=lambda question: (question.proposed.attribute, question.proposed.value))


class Clash(NamedTuple):
    """Twins that give an attribute different values."""

    attribute: str
    value: str  # the one that stays under that name
    other_value: str
    other_kept_as: str
    spans: int


@dataclass
class Moving:
    """What a merge does to people's work, or to the gold."""

    spans: int = 0
    documents: int = 0
    twins: int = 0  # those on the same words as a span of the other label: each pair becomes one span
    overlaps: int = 0  # pairs of spans that the other label's overlap rule would newly forbid


@dataclass
class MergePreview:
    work: Moving = field(default_factory=Moving)
    gold: Moving = field(default_factory=Moving)
    gold_reopened: int = 0  # documents whose gold would go back to adjudication for such overlaps
    clashes: list[Clash] = field(default_factory=list)  # the most frequent first


def preview_merge(project: Project, label: Label, target: Label) -> MergePreview:
    """Counts what merging the label into the target would do to people's work and to the gold."""
    scheme, preview = project.scheme, MergePreview()
    then = Scheme(tuple(scheme_changes.merged(scheme, label, target)))
    clashing: Counter[tuple[str, str, str]] = Counter()

    def count(spans: Sequence[Span], moving: Moving) -> int:
        own = [span for span in spans if span.label == label.id]
        theirs = {span.pieces: span for span in spans if span.label == target.id}
        twins = [(theirs[span.pieces], span) for span in own if span.pieces in theirs]
        clashing.update(clash for pair in twins for clash in clashes(*pair))
        broken = _forbidden(then, then.resolved_spans(spans), then)
        overlaps = len(broken and broken - _forbidden(scheme, spans, then))
        moving.spans, moving.twins = moving.spans + len(own), moving.twins + len(twins)
        moving.overlaps += overlaps
        return overlaps

    documents = set()
    for spans, document in _holding(project, label, _work(project), "annotations", "document"):
        count(spans, preview.work)
        documents.add(document)
    preview.work.documents = len(documents)
    for spans, origin in _holding(project, label, Gold.objects.of(project), "annotations", "origin"):
        preview.gold.documents += 1
        preview.gold_reopened += bool(count(spans, preview.gold)) and origin != Gold.Origin.IMPORTED
    preview.clashes = [Clash(*clash, aside(clash[0], label.name), spans) for clash, spans in clashing.most_common()]
    return preview


def _forbidden(scheme: Scheme, spans: Sequence[Span], then: Scheme) -> set[frozenset[Any]]:
    """The pairs that the scheme's overlap rules forbid, named as they would be after the merge."""
    pairs = scheme.conflicts(spans)
    return {frozenset((span.pieces, then.by_reference[span.label].id) for span in pair) for pair in pairs}
