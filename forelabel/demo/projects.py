"""Builds the demo's three projects."""

from collections.abc import Sequence
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse

from annotator import history
from annotator.actions import assigning, links, people, projects
from annotator.actions.assigning import ALTERNATE, Plan
from annotator.actions.guidelines import write_guidelines
from annotator.actions.importing import ImportOptions, import_documents
from annotator.actions.rounds import reopen
from annotator.actions.schemes import change_label
from annotator.errors import InputError
from annotator.formats import read
from annotator.formats.reading.schemes import read_scheme
from annotator.jobs import run_until_done
from annotator.models import UNFINISHED, Assignment, Batch, Condition, Job, Link, Project, Role, User, Via
from annotator.queries.people import find_user
from annotator.text import Annotations, Document
from annotator.text.annotations import NOTHING
from forelabel.demo.gold import add_gold
from forelabel.demo.simulation import SimulatedAnnotator
from preannotate.actions.rules import upload_rules
from preannotate.learning.actions import learn_afresh
from preannotate.learning.hooks import LEARN
from preannotate.sources import label_named

ADMIN, LEAD, ANNOTATOR = "Demo admin", "Demo lead", "Demo annotator"
SIMULATED = [("biology", 0.93, 0.9), ("biology", 0.9, 1.1), ("nursing", 0.8, 1.3), ("nursing", 0.88, 1.0)]
VISITOR_QUERIES, VISITOR_SENTENCES, VISITOR_NOTES = 120, 23, 16
FOLDER = Path(__file__).parent
LABELS = FOLDER / "medication" / "labels.toml"
TIED_LAST = "Drug"  # its vocabulary is large, so a worker indexes it once the demo is being served


def is_built() -> bool:
    """Whether the demo is there already. It is built once, so that a visitor's work survives a restart."""
    return Project.objects.filter(slug="spc-es", memberships__user__username=ANNOTATOR).exists()


@transaction.atomic
def build_demo() -> None:
    if Project.objects.filter(slug__in=("pubmed-queries", "spc-es", "medication")).exists():
        raise InputError("This data folder has a project with a demo project's name. Set FORELABEL_HOME to another.")
    people.create_user(ADMIN, admin=True, simulated=True)
    lead, visitor = people.create_user(LEAD), people.create_user(ANNOTATOR)
    team = [people.create_user(f"Simulated {number}", simulated=True) for number in range(1, len(SIMULATED) + 1)]
    with history.acting(history.Actor.of(lead, Via.COMMAND)):
        _queries(_Sample(_from_preset("pubmed-queries", lead), lead, visitor, team))
        _sentences(_Sample(_from_preset("spc-es", lead), lead, visitor, team[:3]))
        _notes(_Sample(_medication_project(lead), lead, visitor, team[:3]))


def _from_preset(preset: str, lead: User) -> Project:
    return projects.create_project(lead, slug=preset, preset=preset)


def _medication_project(lead: User) -> Project:
    """It is set up as a lead would set up their own: from a file of labels, one of rules, and guidelines."""
    files = FOLDER / "medication"
    labels = [one.replace(vocabularies=()) if one.name == TIED_LAST else one for one in read_scheme(LABELS)]
    project = projects.create_project(lead, name="Medication in notes", slug="medication", labels=labels)
    write_guidelines(project, lead, text=(files / "guidelines.md").read_text(encoding="utf-8"))
    upload_rules(project, lead, file=SimpleUploadedFile("rules.toml", (files / "rules.toml").read_bytes()))
    return project


def sign_in_links() -> dict[str, str]:
    """A new link for each role. Those of an earlier run stop working."""
    Link.objects.filter(kind=Link.Kind.DEMO).delete()
    to_do = Assignment.objects.filter(user__username=ANNOTATOR, batch__visible=True, worksheets__state__in=UNFINISHED)
    next_work = to_do.select_related("batch__project").order_by("id").first()
    pages = {
        "annotator": (
            ANNOTATOR,
            reverse("workspace", args=[next_work.batch.project.slug, next_work.id]) if next_work else "",
        ),
        "lead": (LEAD, reverse("project", args=["pubmed-queries"])),
        "admin": (ADMIN, ""),
    }
    return {
        role: links.make_link(Link.Kind.DEMO, days=30, user=find_user(name), leads_to=page)
        for role, (name, page) in pages.items()
    }


class _Sample:
    """One demo project, with its team and the right annotations that the simulated annotators copy."""

    def __init__(self, project: Project, lead: User, visitor: User, team: Sequence[User]) -> None:
        self.project, self.lead, self.visitor, self.team = project, lead, visitor, team
        self.documents = list(read(FOLDER / f"{project.slug}.jsonl"))
        ids = {label.name: label.id for label in project.scheme.labels}
        self.right = {one.id: Annotations.of(one.annotations.relabelled(ids.__getitem__).all) for one in self.documents}
        people.add_member(self.project, visitor, role=Role.ANNOTATOR)
        self.simulated = {}
        for user, (group, care, pace) in zip(team, SIMULATED, strict=False):
            people.change_member(people.add_member(self.project, user), group=group)
            self.simulated[user.id] = SimulatedAnnotator(user, care, pace)

    def upload(self, documents: Sequence[Document], batch_size: int) -> list[Batch]:
        options = ImportOptions(batch_size=batch_size)
        texts = (document.annotated(NOTHING) for document in documents)
        outcome = import_documents(self.project, texts, options, "model-written texts")
        self._run_jobs(batch__isnull=False)
        return list(Batch.objects.of(self.project).filter(number__in=outcome.batches).order_by("number"))

    def simulate(self, batches: Sequence[Batch], plan: Plan, share: float = 1) -> None:
        self.work(assigning.assign(self.project, batches, self.team, plan), share)

    def work(self, assignments: Sequence[Assignment], share: float = 1) -> None:
        for assignment in assignments:
            self.simulated[assignment.user_id].work(self.project, assignment, self.right, share)

    def leave_for_visitor(self, batches: Sequence[Batch]) -> None:
        assigning.assign(self.project, batches, [self.visitor], Plan(control_share=0))
        self._run_jobs(kind=LEARN)  # new work waits for the learner, and the visitor's first page should not

    def _run_jobs(self, **which: object) -> None:
        for _ in run_until_done(Job.objects.filter(project=self.project, **which)):
            pass


def _queries(sample: _Sample) -> None:
    scratch, assisted, *alternating, last = sample.upload(sample.documents[VISITOR_QUERIES:], 30)
    sample.simulate([scratch], Plan(per_document=None, condition=Condition.SCRATCH))
    sample.simulate([assisted], Plan(per_document=None))
    sample.simulate(alternating, Plan(per_document=None, condition=ALTERNATE))
    sample.simulate([last], Plan(per_document=2), share=0.6)
    add_gold(sample.project, sample.lead, sample.right)
    sample.leave_for_visitor(sample.upload(sample.documents[:VISITOR_QUERIES], VISITOR_QUERIES))


def _sentences(sample: _Sample) -> None:
    """As in the study, everyone labels everything, and goes over some of it again after a session on doubts."""
    batches = sample.upload(sample.documents[VISITOR_SENTENCES:], 30)
    sample.simulate(batches[:1], Plan(per_document=None, condition=Condition.SCRATCH))
    sample.simulate(batches[1:], Plan(per_document=None, control_share=0.2))
    for annotator in sample.simulated.values():
        annotator.care += 0.04
    sample.work(reopen(sample.project, batches[0], note="Revisad los límites de Disease."))
    add_gold(sample.project, sample.lead, sample.right)
    sample.leave_for_visitor(sample.upload(sample.documents[:VISITOR_SENTENCES], VISITOR_SENTENCES))


def _notes(sample: _Sample) -> None:
    """Concept ids, relations, an attribute with a default, and a required category."""
    scratch, *assisted = sample.upload(sample.documents[VISITOR_NOTES:], 10)
    sample.simulate([scratch], Plan(per_document=None, condition=Condition.SCRATCH))
    sample.simulate(assisted, Plan(per_document=None, control_share=0.2))
    add_gold(sample.project, sample.lead, sample.right)
    sample.leave_for_visitor(sample.upload(sample.documents[:VISITOR_NOTES], VISITOR_NOTES))
    [tied] = (one.vocabularies for one in read_scheme(LABELS) if one.name == TIED_LAST)
    change_label(sample.project, label_named(TIED_LAST, sample.project.scheme).id, vocabularies=tied)
    learn_afresh(sample.project)  # or its scores would be those of a learner without that vocabulary
