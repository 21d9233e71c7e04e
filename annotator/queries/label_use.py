"""What a change to a label would do to the annotations that a project has. These only read, and hold no lock."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotator.models import Batch, Gold, Project, State, StoredDocument, Worksheet
from annotator.queries.windows import rows_in
from annotator.text import Label, Scheme, Span, attribute_changes
from annotator.text.renaming import Renaming
from annotator.vocabularies import other_kind_of_ids

SAMPLED_ROWS = 500
MOST_STRAYS = 20  # questions about values that were already outside the label's lists


def _with_any(scheme: Scheme, labels: Iterable[Label], rows: QuerySet[Any], column: str) -> QuerySet[Any]:
    wanted = {label.id for label in labels}
    ids = "|".join(old for old, now in scheme.by_reference.items() if now.id in wanted)
    return rows.alias(stored=Cast(column, TextField())).filter(stored__regex=f'"label":"({ids})"')


def holding(
    project: Project,
    scheme: Scheme,
    labels: Iterable[Label],
    rows: QuerySet[Any],
    *more: str,
    column: str = "annotations",
) -> Iterator[tuple[Any, ...]]:
    """For each row with an annotation of one of the labels: all of its annotations as stored, and `more` columns."""
    found = rows_in(Batch.objects.of(project), _with_any(scheme, labels, rows, column), column, *more, size=500)
    return (row[1:] for row in found)


def is_used(project: Project, label: Label) -> bool:
    """Whether any work has the label, also in a deleted batch. Suggestions that nobody saw are made again."""
    sheets, documents = (
        Worksheet.objects.filter(batch__project=project),
        StoredDocument.objects.filter(batch__project=project),
    )
    places: list[tuple[QuerySet[Any], str]] = [
        (sheets, "annotations"),
        (Gold.objects.filter(document__batch__project=project), "annotations"),
        (documents, "given"),
        (documents.filter(frozen=True), "suggestions"),
    ]
    return any(_with_any(project.scheme, [label], rows, column).exists() for rows, column in places)


def current_work(project: Project) -> QuerySet[Worksheet]:
    return Worksheet.objects.of(project).filter(superseded=False).exclude(state=State.WITHDRAWN)


def _spans_in_use(project: Project, label: Label, most_rows: int | None = None) -> Iterator[Span]:
    """In people's work, in the gold, and as imported suggestions."""
    places: list[tuple[QuerySet[Any], str]] = [
        (current_work(project), "annotations"),
        (Gold.objects.of(project), "annotations"),
        (StoredDocument.objects.of(project).filter(frozen=False), "given"),
    ]
    return (
        span
        for rows, column in places
        for (stored,) in islice(holding(project, project.scheme, [label], rows, column=column), most_rows)
        for span in project.scheme.resolved_spans(stored.spans)
        if span.label == label.id
    )


def values_in_use(project: Project, label: Label) -> Counter[tuple[str, str]]:
    """How many spans have each attribute's each value."""
    return Counter(item for span in _spans_in_use(project, label) for item in span.attributes.items() if item[1])


def tie_warnings(project: Project, old: Label, new: Label) -> list[str]:
    """After a change to a label's vocabularies or ids: whether a sample of its spans has ids of another kind."""
    if (old.vocabularies, bool(old.concept_ids)) == (new.vocabularies, bool(new.concept_ids)):
        return []
    said = other_kind_of_ids(project, new, (span.concept for span in _spans_in_use(project, new, SAMPLED_ROWS)))
    return [f"{said}. No id is converted. To keep to one kind, untie the vocabulary."] if said else []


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
