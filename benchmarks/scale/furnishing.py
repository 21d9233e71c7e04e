"""Gives a project with imported work some of everything that its pages can show, through the real actions."""

from collections.abc import Iterator

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from msgspec.json import encode as to_json

from annotator.actions import accounts, assigning, deleting, exporting, links, people, projects, questions, uploads
from annotator.actions.guidelines import write_guidelines
from annotator.actions.importing import ImportOptions, import_documents
from annotator.actions.opening import open_worksheets
from annotator.jobs import run_until_done
from annotator.models import Gold, Job, JobState, Project, Role, User, Worksheet
from annotator.queries.finding import numbered_batches
from annotator.text import Document, Span
from annotator.text.edits import Edit
from benchmarks.scale.sizes import CARE, Size
from benchmarks.support import workloads
from benchmarks.support.installation import PASSWORD
from curation.adjudication import job as handing_out
from curation.concordance import indexing, previews
from curation.concordance.mending import Action
from curation.concordance.query import parse
from curation.concordance.ticks import Ticks
from curation.corrections import correcting
from curation.dictionary_check import checking
from curation.doubts import searching
from curation.evaluation.actions import start_evaluation
from curation.gold import by_rule
from curation.models import Correction
from curation.releases import releasing
from curation.review import verdicts
from curation.review.starting import start_review
from forelabel.demo.simulation import SimulatedAnnotator
from metrics.counts import recounting
from preannotate.actions import rules, terms
from preannotate.actions import uploads as dictionaries
from preannotate.command_pipeline import describe
from preannotate.learning.actions import set_mode, start_replay
from preannotate.model_file.training import train
from preannotate.outside.actions import save_outside_model
from preannotate.picking.actions import ask_for_batch
from preannotate.picking.refilling import start_refilling
from preannotate.saved_models.actions import upload_model
from preannotate.saved_models.tagging import start_tagging
from preannotate.sources.rules import Rule

LEAD = "simulated lead"


def furnish(project: Project, size: Size, each: int) -> Iterator[str]:
    """Adds `each` of every kind of row. Yields the name of a step that people wait for as it ends, and "" before it."""
    lead = User.objects.filter(username=LEAD).first() or people.create_user(LEAD, admin=True, simulated=True)
    lead.set_password(PASSWORD)
    lead.save()
    team = [member.user for member in project.memberships.select_related("user")]
    people.add_member(project, lead, role=Role.LEAD)
    if not size.preset:
        rules.upload_rules(project, lead, file=SimpleUploadedFile("rules.toml", workloads.NOTE_RULES.read_bytes()))
    yield ""
    list(recounting.catch_up(project))
    yield "count all work for the dashboards"
    set_mode(project, mode="off")  # the learner has a benchmark of its own
    _label(project, size, [lead, *team[1:]], each)
    import_documents(project, [Document("spare", "an unassigned text")], ImportOptions(), "spare")
    for number in range(each):
        _add_one_of_each(project, lead, number)
    run_jobs(*project.jobs.all())
    yield ""
    for rule in ("drugsemantics", "majority"):
        run_jobs(by_rule.start_build(project, rule=rule, preview=False))
        yield f"build gold by {rule}"
    add_corrections(project, lead, each)
    yield ""
    list(recounting.catch_up(project))
    yield "count the scores against the new gold"
    run_jobs(checking.start_check(project))
    yield "check the dictionaries against the gold"
    for number in range(each if size.imported < 1000 else 1):
        yield ""
        release = releasing.create_release(project, lead, name=f"1.{number}", description="Simulated work.")
        run_jobs(release.job)
        run_jobs(release.files.get().job)
        yield "release the gold"
    judges = [people.create_user(f"simulated judge of {project.slug}", simulated=True)]
    people.add_member(project, judges[0])
    run_jobs(handing_out.queue(project, adjudicators=judges, batches=range(1, each + 1)))
    run_jobs(*project.jobs.all())
    list(recounting.catch_up(project))
    set_mode(project, mode="on")
    run_jobs(checking.start_check(project))  # or the report would wait for a worker to bring it up to date
    yield from add_searches(project, lead)
    add_picks(project, lead, each)
    yield from add_models(project, lead, each)
    # These stay waiting, for the pages that show work under way.
    start_replay(project, batches=[1])
    dictionaries.receive(project, files=[SimpleUploadedFile("waiting.txt", b"term")])


def _label(project: Project, size: Size, team: list[User], batch_count: int) -> None:
    """The lead has work of their own, since they are the one who visits every page. Its last batch is half done."""
    documents = size.to_label()
    options = ImportOptions(batch_size=size.labelled // batch_count, spans_as="nothing")
    batches = numbered_batches(project, import_documents(project, documents, options, "to label").batches)
    run_jobs(*project.jobs.all())
    ids = {label.name: label.id for label in project.scheme.labels}
    right = {one.id: one.annotations.relabelled(ids.__getitem__) for one in documents}
    for assignment in assigning.assign(project, batches, team, assigning.Plan(per_document=None)):
        share = 0.5 if assignment.batch == batches[-1] else 1
        SimulatedAnnotator(assignment.user, CARE, pace=1).work(project, assignment, right, share)
        [sheet] = open_worksheets(assignment, assignment.worksheets.order_by("position"), 1)
        questions.ask(project, assignment.user, worksheet=sheet.id, start=0, end=1, text="Is this right?")


def add_models(project: Project, lead: User, count: int) -> Iterator[str]:
    """Tiny ones, each with a text that it has tagged; and as many tests on another corpus, of which one has run."""
    example = Document("example", "a text", (Span(0, 1, project.scheme.span_labels[0].name),))
    packed = train([example], describe("", (), (), None, background=False)[0]).to_bytes()
    for _ in range(count):
        model = upload_model(project, file=SimpleUploadedFile("tiny", packed), add_labels=False, suggests=False)
        run_jobs(model.job)
        run_jobs(start_tagging(project.saved_models.get(id=model.id), lead, texts=[example.text]))
        test = start_evaluation(project, files=[SimpleUploadedFile("other.jsonl", to_json(example))])
    yield ""
    run_jobs(test)
    yield "train the learner, and test it on another corpus"


def add_searches(project: Project, lead: User) -> Iterator[str]:
    yield ""
    run_jobs(searching.start_search(project, lead, batches=[1]))
    yield "search one batch for doubts"
    indexing.catch_up(project)
    yield "index for the search"
    run_jobs(previews.start(project, lead, query=parse("in:gold batch:1"), ticks=Ticks(), action=Action("clear")).job)


def add_picks(project: Project, lead: User, count: int) -> None:
    """The lead still has work, so their refilling is not yet due."""
    texts = [Document(f"pooled {number}", f"pooled {'x' * (number + 1)}") for number in range(count + 1)]
    pool = import_documents(project, texts, ImportOptions(), "pool").batches
    for _ in range(count):
        run_jobs(ask_for_batch(project, size=1, strategy="random", batches=pool).job)
    start_refilling(project, people=[lead], size=1, batches=pool)
    run_jobs(*project.jobs.filter(kind="suggest"))


def add_corrections(project: Project, lead: User, count: int) -> None:
    """Removes a span from the gold of some documents that have several, and starts as many reviews."""
    person = Worksheet.objects.of(project).final().earliest("id").user
    for _ in range(count):
        review = start_review(project, lead, of=person, order="random", share=50)
        verdicts.decide(review.items.earliest("id"), verdict=verdicts.SKIP, note="Simulated.")
    gold = Gold.objects.of(project).filter(document__batch__number=1).order_by("pk").values_list("pk", "annotations")
    several = [(pk, own.spans) for pk, own in gold if len(own.spans) > 1]
    for pk, spans in several[:count]:
        run_jobs(correcting.start(project, person, {pk: [Edit(spans[-1], None)]}, kind=Correction.Kind.EDIT))


def _add_one_of_each(project: Project, lead: User, number: int) -> None:
    label = project.scheme.labels[0]
    write_guidelines(project, lead, text=f"Version {number}.")
    accounts.new_token(lead, name=f"token {number}")
    deleting.delete_project(projects.create_project(lead, name=f"{project.slug} {number}"))
    unwanted = import_documents(project, [Document(f"unwanted {number}", "a text")], ImportOptions(), "unwanted")
    deleting.delete_batches(project, batches=numbered_batches(project, unwanted.batches))
    links.invite(project, role=Role.ANNOTATOR)
    terms.add_term(project, lead, term=f"added {number}", label=label.id)
    terms.mute_term(project, lead, term=f"muted {number}")
    rules.save_rule(project, rule=Rule(f"rule {number}", label.name, rf"\bcode-{number}\b"))
    dictionaries.receive(project, files=[SimpleUploadedFile(f"{number}.csv", f"term,label\nx,{label.name}".encode())])
    uploads.receive(project, lead, files=[SimpleUploadedFile("texts.txt", b"one text\nanother")], preview=True)
    exporting.start_export(project, batches=[1])
    save_outside_model(project, name=f"model {number}", kind="spacy", model="unused", enabled=False)


def run_jobs(*jobs: Job | None) -> None:
    """Runs them now, even if they were to wait."""
    chosen = Job.objects.filter(id__in=[job.id for job in jobs if job and job.is_active])
    chosen.filter(state=JobState.QUEUED).update(due_at=timezone.now())
    for _ in run_until_done(chosen):
        pass
    if failed := chosen.filter(state=JobState.FAILED).first():
        raise RuntimeError(f"A job ({failed.kind}) failed: {failed.error}")
