"""Turns finished work and gold into training examples."""

import uuid
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotator.chunks import chunked
from annotator.db.bulk import insert_rows
from annotator.models import Batch, Condition, Gold, Project, StoredDocument, Worksheet
from annotator.text import Annotations, Scheme, Span
from annotator.text.annotations import distinct
from preannotate.actions.refreshing import refresh_soon
from preannotate.concepts import labels_with_ids
from preannotate.learning.hooks import read_again
from preannotate.learning.label_starts import labels_by_moment
from preannotate.learning.majority import agreed_layers, agreed_spans
from preannotate.models.learning import Learning, Mode, TrainingExample, Unread

MOST_AT_ONCE = 5_000  # of a backlog of finished documents, only the latest are learned
MOST_CHOICES_AT_ONCE = 20_000  # and of so many, the concepts
_A_TRANSACTION = 100  # documents


class Target(NamedTuple):
    """What the learner should have predicted for a document."""

    spans: tuple[Span, ...]
    scratch: bool
    labels: tuple[str, ...]  # the ids of those that the people who worked on it could give
    layers: Annotations | None = None  # its relations and categories, if it has any


def learning_of(project: Project) -> Learning:
    """The state of the project's learner, to read. It is unsaved if the project has none yet."""
    learning = Learning.objects.filter(project=project).first() or Learning(project=project, merges=merges(project))
    learning.project = project
    if project.as_published:
        learning.mode = Mode.OFF
    return learning


def locked(project: Project) -> Learning:
    """The state of the project's learner, to change."""
    rows = Learning.objects.select_for_update()
    learning, _ = rows.get_or_create(project=project, defaults={"merges": merges(project)})
    learning.project = project
    return learning


def merges(project: Project, layers: bool = True) -> list[str]:
    """The ids that merges and renamings have left behind. Without `layers`, only those of span labels."""
    return list(Scheme(tuple(label for label in project.scheme.labels if layers or label.kind == "span")).aliases)


def collect(project: Project) -> Learning:
    """Writes an example for each document whose right annotations are not those of its last example."""
    learning = learning_of(project)
    if learning.mode == Mode.ON and _is_outdated(learning, project):
        learning = start_afresh(project)
    unread = list(Unread.objects.filter(project=project).order_by("id").values_list("id", "batch", "document")[:10_000])
    if not unread:
        return learning
    if learning.mode == Mode.ON:
        batches = {batch for _, batch, document in unread if document is None}
        if batches and _has_lost_work(project, batches):
            start_afresh(project)
            return collect(project)
        whole = latest_finished(project, batches, MOST_AT_ONCE)
        documents = list(dict.fromkeys([*whole, *(document for _, _, document in unread if document)]))
        for some in chunked(documents, _A_TRANSACTION):
            learning = _write(project, some)
        if labels_with_ids(project.scheme):
            _collect_choices(project, batches, [document for _, _, document in unread if document])
    Unread.objects.filter(id__in=[row[0] for row in unread]).delete()
    return learning


def _collect_choices(project: Project, batches: Collection[int], single: list[int]) -> None:
    """Has the linker's table written again, for all that may have changed in these batches and documents."""
    from preannotate.concepts.teaching import documents_with_choices, write_choices

    whole = [*documents_with_choices(project, batches), *latest_finished(project, batches, MOST_CHOICES_AT_ONCE)]
    documents = sorted({*whole, *single})
    for some in chunked(documents, _A_TRANSACTION):
        with transaction.atomic():
            if locked(project).mode == Mode.ON:
                write_choices(Project.objects.get(id=project.id), some)


@transaction.atomic
def start_afresh(project: Project) -> Learning:
    """Forgets everything, and has all finished work read again."""
    learning = locked(project)
    learning.generation, learning.merges, learning.batches = uuid.uuid4(), merges(project, learning.layers), []
    learning.checkpoint, learning.checkpoint_example, learning.swept_at, learning.error = None, 0, 0, ""
    learning.save()
    TrainingExample.objects.filter(project=project).delete()
    read_again(project, Batch.objects.of(project))
    refresh_soon(project)
    return learning


def latest_finished(project: Project, batches: Collection[int] | None, most: int) -> list[int]:
    """The ids of the latest documents that have gold or finished work, in the order in which they were finished."""
    sheets, gold = Worksheet.objects.of(project).final(), Gold.objects.of(project).settled()
    if batches is not None:
        sheets, gold = sheets.filter(batch__in=batches), gold.filter(document__batch__in=batches)
    finished: dict[int, datetime | None] = dict(
        gold.order_by("-updated_at", "-pk").values_list("document", "updated_at")[:most]
    )
    # Newest first, so that the earliest of a document's worksheets has the last word.
    finished.update(sheets.order_by("-finished_at", "-document_id").values_list("document", "finished_at")[: 3 * most])
    return sorted(finished, key=lambda document: (finished[document], document))[-most:]


def targets(project: Project, documents: Sequence[int], layers: bool = False) -> dict[int, Target]:
    """Gold where there is gold, or else what the annotators mostly agree on: the spans, and if asked the `layers`."""
    scheme = project.scheme
    work: dict[int, list[Annotations]] = defaultdict(list)
    first_finished: dict[int, Any] = {}
    assisted = set()
    sheets = Worksheet.objects.of(project).final().filter(document__in=documents).order_by("finished_at", "id")
    for document, own, condition, at in sheets.values_list("document", "annotations", "condition", "finished_at"):
        work[document].append(scheme.resolved(own))
        first_finished.setdefault(document, at)
        if condition == Condition.ASSISTED:
            assisted.add(document)
    right = {}
    for document, versions in work.items():
        spans = agreed_spans(versions, scheme)
        right[document] = agreed_layers(versions, spans, scheme) if layers else Annotations(spans)
    for gold in Gold.objects.of(project).settled().filter(document__in=documents):
        right[gold.pk] = scheme.resolved(gold.annotations)
        first_finished.setdefault(gold.pk, gold.updated_at)
    labels_at = labels_by_moment(project)
    return {
        document: Target(
            distinct(span.bare() for span in own.spans),
            document not in assisted,
            tuple(sorted(labels_at(first_finished[document]).union(span.label for span in own.spans))),
            (Annotations((), own.relations, own.categories).bare() or None) if layers else None,
        )
        for document, own in right.items()
    }


def _is_outdated(learning: Learning, project: Project) -> bool:
    """Whether labels were merged or attributes renamed since it began, or it learned from a batch now deleted."""
    kept = Batch.objects.of(project).filter(id__in=learning.batches)
    return learning.merges != merges(project, learning.layers) or kept.count() < len(learning.batches)


def _has_lost_work(project: Project, batches: Collection[int]) -> bool:
    """Whether it has learned from documents there that now have neither work nor gold, as after an undone import."""
    own = {"document": OuterRef("document")}
    taught = TrainingExample.objects.filter(project=project, document__batch__in=batches, spans__isnull=False)
    return taught.filter(
        ~Exists(TrainingExample.objects.filter(id__gt=OuterRef("id"), **own)),
        ~Exists(Worksheet.objects.final().filter(**own)),
        ~Exists(Gold.objects.settled().filter(**own)),
    ).exists()


@transaction.atomic
def _write(project: Project, documents: list[int]) -> Learning:
    learning = locked(project)
    if learning.mode != Mode.ON:
        return learning
    batches = dict(StoredDocument.objects.of(project).filter(id__in=documents).values_list("id", "batch"))
    written = TrainingExample.objects.filter(document__in=documents).order_by("id")
    earlier = {row[0]: row[1:] for row in written.values_list("document", "spans", "layers")}
    right, examples = targets(project, documents, learning.learns_layers), []
    for document in documents:
        spans, scratch, labels, layers = right.get(document, (None, False, None, None))
        teaches = labels != () or learning.learns_layers  # work from before any span label may have categories
        if document in batches and teaches and (spans, layers) != earlier.get(document, (None, None)):
            examples.append((document, spans, layers, scratch, labels, document in earlier))
    columns = ["document", "spans", "layers", "scratch", "labels", "again"]
    insert_rows(TrainingExample, columns, examples, project=project)
    if new := {batches[example[0]] for example in examples}.difference(learning.batches):
        learning.batches += sorted(new)
        learning.save(update_fields=["batches"])
    return learning
