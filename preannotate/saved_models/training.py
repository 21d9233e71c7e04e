"""The job that trains a model on a project's documents, with its sources as they are today."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import NamedTuple

from django.db import transaction
from django.utils.text import slugify

from annotator.chunks import chunked
from annotator.errors import InputError
from annotator.jobs import Progress
from annotator.models import Job, Project, StoredDocument
from annotator.text import Annotations, Document, Scheme
from annotator.text.pick_marks import with_way
from preannotate import encoder
from preannotate.concepts.indexes import Library
from preannotate.learner.prepared import Labels
from preannotate.learning.examples import latest_finished, learning_of, targets
from preannotate.model_file import SUFFIX
from preannotate.model_file.training import train
from preannotate.models import SavedModel, SourceKind, StoredSource
from preannotate.project_pipeline import describe
from preannotate.queries.picks import ways_by_document

MOST_DOCUMENTS = 20_000
_A_READ = 200  # documents


class Corpus(NamedTuple):
    """What to learn from. The documents have the names of the scheme's labels."""

    title: str
    scheme: Scheme  # the project's, as it is or once was
    documents: Sequence[Document]
    is_cut: bool  # there were more than MOST_DOCUMENTS
    in_order: bool = False  # of finishing
    labels_then: Mapping[str, Labels] = {}  # for each that was finished before some label came


def run(job: Job, progress: Progress) -> None:
    assert job.project
    if unready(job):
        fill(job, finished_work(job.project, progress), progress)


def unready(job: Job) -> SavedModel | None:
    """The job's model, unless it is ready or has been deleted."""
    return SavedModel.objects.filter(id=job.payload["model"], card=None).first()


def finished_work(project: Project, progress: Progress) -> Corpus:
    """What the learner goes by: each document's gold, or else what its annotators mostly agree on."""
    scheme, found = project.scheme, latest_finished(project, None, MOST_DOCUMENTS + 1)
    ids, ways, documents, labels_then = found[-MOST_DOCUMENTS:], ways_by_document(project), [], {}
    for some in chunked(ids, _A_READ):
        progress(0)
        right, stored = targets(project, some, layers=True), StoredDocument.objects.in_bulk(some)
        for one, target in ((stored[pk], right[pk]) for pk in some if pk in stored and pk in right):
            layers = target.layers or Annotations()
            document = one.as_document(scheme.named(Annotations(target.spans, layers.relations, layers.categories)))
            documents.append(document.replace(meta=with_way(document.meta, ways.get(one.id, ""))))
            if len(target.labels) < len(scheme.span_labels):
                # The model knows a label by its name, and the project's dictionaries by its id.
                labels_then[one.name] = (*target.labels, *(scheme.by_reference[own].name for own in target.labels))
    return Corpus(f"the finished work in “{project.name}”", scheme, documents, len(found) > len(ids), True, labels_then)


def names_in(then: Scheme, today: Scheme) -> dict[str, str]:
    """By the name that a span label has today, the one that it had then. After a merge, that of the one that stayed."""
    labels = sorted(then.span_labels, key=lambda label: today.latest(label.id) == today.by_reference[label.id])
    return {today.by_reference[label.id].name: label.name for label in labels}


def encoder_of(project: Project) -> encoder.Encoder | None:
    learning = learning_of(project)
    return encoder.load(learning.encoder, learning.encoder_revision) if learning.encoder else None


def fill(job: Job, corpus: Corpus, progress: Progress) -> None:
    """Trains the job's model, and stores it."""
    project = job.project
    assert project
    without = () if job.payload["dictionaries"] else (SourceKind.UPLOADED,)
    uploads = project.sources.filter(kind=SourceKind.UPLOADED)
    keys = {} if without else dict(uploads.values_list("name", "key"))
    library, names, today = Library(project, without), names_in(corpus.scheme, project.scheme), project.scheme
    linked = [label for label in corpus.scheme.span_labels if label.concept_ids]
    notes = [f"Only the latest {MOST_DOCUMENTS:,} documents were learned."] * corpus.is_cut
    notes += ["The project's uploaded dictionaries were left out."] * (bool(without) and uploads.exists())
    notes += ["The project's outside and uploaded models are not in it."] * project.outside_models.exists()
    model = train(
        corpus.documents,
        describe(project, without),
        scheme=Scheme(tuple(label.as_new() for label in corpus.scheme.active)),
        label_for=names.get,
        indexes={label.name: library.of(today.by_reference[label.id]).linking for label in linked},
        encoder=encoder_of(project),
        in_order=corpus.in_order,
        labels_then=corpus.labels_then,
        data=corpus.title,
        notes=notes,
        report=progress,
    )
    tied = {source.name for label in linked for source in library.tied(today.by_reference[label.id])}
    held = sorted({keys[name] for name in tied.union(one.name for one in model.card.lists) if name in keys})
    if not (saved := unready(job)):
        return
    packed = BytesIO(model.to_bytes())
    job.files.all().delete()  # of a run that died
    file = job.files.create(project=project, name=f"{project.slug}-{slugify(saved.name.replace('.', '-'))}{SUFFIX}")
    file.fill(packed)
    with transaction.atomic():
        project.lock()
        is_whole = set(held) <= set(StoredSource.with_removed.filter(project=project).values_list("key", flat=True))
        details = {"card": model.card, "scheme": model.scheme, "dictionaries": held, "encoder": model.card.encoder}
        if is_whole and SavedModel.objects.filter(id=saved.id, card=None).update(file=file, **details):
            job.files.update(export=None)  # it outlives the job
            return
    job.files.all().delete()
    if not is_whole:
        raise InputError("One of its dictionaries was erased meanwhile. Try again.")
