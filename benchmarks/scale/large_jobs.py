"""The jobs that go over a whole furnished project. Each step yields its name as it ends, and "" before it."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

from annotator.actions import people
from annotator.actions.importing import ImportOptions, import_documents
from annotator.models import Job, Project, User
from annotator.queries.people import find_user
from annotator.text.annotations import NOTHING
from benchmarks.scale.furnishing import LEAD, run_jobs
from benchmarks.scale.sizes import Size
from curation.adjudication import job as handing_out
from curation.concordance import indexing, previews
from curation.concordance.mending import Action
from curation.concordance.query import Query
from curation.concordance.ticks import Ticks
from curation.corrections import undoing
from curation.dictionary_check import checking
from curation.doubts import searching
from metrics.counts import recounting
from preannotate.learning.hooks import LEARN, wake
from preannotate.picking.actions import ask_for_batch
from preannotate.saved_models.actions import make_model


def run_large_jobs(project: Project, size: Size) -> Iterator[str]:
    lead = find_user(LEAD)
    yield from _correct(project, lead)
    yield from _learn(project, lead, size)
    judge = people.create_user(f"simulated judge of all {project.slug}", simulated=True)
    people.add_member(project, judge)
    yield ""
    run_jobs(handing_out.queue(project, adjudicators=[judge]))
    yield "hand out all that is disputed for adjudication"
    # So that the routes find nothing left to do.
    run_jobs(*project.jobs.filter(kind="recheck-gold"))
    list(recounting.catch_up(project))
    indexing.catch_up(project)
    run_jobs(checking.start_check(project))


def _correct(project: Project, lead: User) -> Iterator[str]:
    query = Query(filters={"in": "gold", "label": project.scheme.span_labels[0].name})
    yield ""
    preview = previews.start(project, lead, query=query, ticks=Ticks(), action=Action("clear"))
    run_jobs(preview.job)
    yield "preview the removal of one label's spans from all gold"
    preview.refresh_from_db()
    previews.apply(preview)
    preview.refresh_from_db()
    run_jobs(preview.job)
    yield "correct the gold so"
    undone = undoing.submit(project.corrections.get(token=preview.token), lead)
    run_jobs(undone if isinstance(undone, Job) else None)
    yield "undo that correction"


def _learn(project: Project, lead: User, size: Size) -> Iterator[str]:
    wake(project)
    yield ""
    while learning := list(project.jobs.active().filter(kind=LEARN)):
        run_jobs(*learning)
    yield "learn from the latest 5,000 documents"
    run_jobs(searching.start_search(project, lead, batches=range(1, ceil(size.tenth / ImportOptions().batch_size) + 1)))
    yield "search a tenth of the work for doubts"
    run_jobs(make_model(project).job)
    yield "train a model on the latest 20,000"
    further = islice(size.texts(size.imported + size.labelled + size.tenth), size.imported + size.labelled, None)
    pool = import_documents(project, (one.annotated(NOTHING) for one in further), ImportOptions(), "pool").batches
    run_jobs(*project.jobs.filter(kind="suggest"))
    yield ""
    run_jobs(ask_for_batch(project, size=50, batches=pool).job)
    yield "pick 50 from a pool of a tenth"
