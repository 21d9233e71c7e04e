"""Runs the picker on a sample of a project's pool. It changes nothing."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from annotator.chunks import chunked
from annotator.db.paging import in_pages
from annotator.errors import InputError
from annotator.models import StoredDocument
from annotator.progress import ProgressCallback
from annotator.text import Document, Label
from preannotate.layer_learner.renamed import for_today
from preannotate.learner.predictor import Predictor
from preannotate.learner.prepared import PreparedDocument
from preannotate.learning.examples import collect
from preannotate.learning.preparing import prepare_stored, static_today
from preannotate.learning.refining import TURN_SECONDS
from preannotate.learning.trainer import trainer_of
from preannotate.models.learning import Mode, TrainingExample
from preannotate.models.picking import Pick
from preannotate.picker import LOOKED_AT, picker
from preannotate.picker.appraising import Appraiser
from preannotate.project_pipeline import pipeline_for
from preannotate.queries.picks import pool, targeted

# Beyond `LOOKED_AT`, it reads on for about so many characters. A rare label needs a wider net.
CHARACTERS = {"instructive": 500_000, "rare": 5_000_000, "random": 0}
A_DOCUMENT = 100  # each takes as long as so many characters more
MOST_LOOKED_AT = 50_000
MOST_TAKEN, MOST_UNDER_WAY = 20_000, 500  # the latest documents, of those that people have or had
_A_READ = 200  # documents


class Chosen(NamedTuple):
    at_random: dict[int, bool]  # by the id of each chosen document
    pool_size: int
    looked_at: int


def choose(pick: Pick, progress: ProgressCallback) -> Chosen:
    project, label = pick.project, _label(pick)
    documents = [row[0] for page in in_pages(pool(project, pick.pool), size=20_000) for row in page]
    sample = _sample(pick, documents)

    def counted() -> Iterator[Document]:
        for done, document in enumerate(_read(sample)):
            progress(done, len(sample))
            yield document

    def chosen_by(appraiser: Appraiser | None) -> Chosen:
        taken, under_way = _taken(pick), _under_way(pick) if appraiser else ()
        picked = picker.pick(
            counted(),
            pick.size,
            appraiser,
            random_share=pick.random_share,
            taken=taken,
            under_way=under_way,
            picked_over=targeted(project).exists(),
        )
        return Chosen({int(one.document.id): one.how == "random" for one in picked}, len(documents), len(sample))

    if pick.strategy == "random":
        return chosen_by(None)
    learning, pipeline = collect(project), pipeline_for(project)

    def prepare(some: Sequence[Document]) -> list[PreparedDocument]:
        found = StoredDocument.objects.in_bulk([int(one.id) for one in some])
        stored = [found[int(one.id)] for one in some]
        with_static = zip(stored, static_today(project, pipeline, stored), strict=True)
        return [prepare_stored(pipeline, *one, revision=learning.encoder_revision) for one in with_static]

    if learning.mode == Mode.OFF or learning.is_paused:
        return chosen_by(Appraiser(pipeline.scheme, prepare, Predictor(), label=label))
    with trainer_of(learning) as trainer:
        while not trainer.catch_up(project, pipeline, TURN_SECONDS):
            progress(0, len(sample))
        layers = for_today(trainer.layers.predictor, pipeline.scheme) if trainer.layers else None
        return chosen_by(Appraiser(pipeline.scheme, prepare, trainer.learner.predictor, layers, label))


def _label(pick: Pick) -> Label | None:
    scheme = pick.project.scheme
    label = scheme.by_reference.get(pick.label)
    if pick.label and label not in scheme.active:
        raise InputError("The label that was asked for is no longer in use.")
    return label


def _sample(pick: Pick, documents: list[int]) -> list[int]:
    """A fresh one for each pick, so that in time all of a large pool is looked at."""
    Random(pick.id).shuffle(documents)
    lengths = [len(document.text) + A_DOCUMENT for document in _read(documents[:_A_READ])]
    fitting = CHARACTERS[pick.strategy] * len(lengths) // (sum(lengths) + 1)
    return documents[: min(max(LOOKED_AT * pick.size, fitting), MOST_LOOKED_AT)]


def _read(documents: Sequence[int]) -> Iterator[Document]:
    """Each with its row's id as its own."""
    for some in chunked(documents, _A_READ):
        rows = StoredDocument.objects.filter(id__in=some).order_by("id")
        yield from [Document(str(pk), text) for pk, text in rows.values_list("id", "text")]


def _taken(pick: Pick) -> Iterator[str]:
    others = StoredDocument.objects.of(pick.project).exclude(id__in=pool(pick.project).values("id"))
    latest = list(others.order_by("-batch__number", "-id").values_list("id", flat=True)[:MOST_TAKEN])
    return (document.text for document in _read(latest))


def _under_way(pick: Pick) -> list[Document]:
    learned = TrainingExample.objects.filter(document=OuterRef("document"))
    waiting = targeted(pick.project).filter(~Exists(learned), document__batch__visible=True)
    return list(_read(list(waiting.order_by("-pick", "document")[:MOST_UNDER_WAY])))
