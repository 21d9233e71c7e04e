"""The demo's gold standard, made through the real actions by simulated adjudicators and a simulated trainee."""

import uuid
from collections import defaultdict
from collections.abc import Mapping

from annotator.actions import assigning, people
from annotator.actions.opening import open_worksheets
from annotator.actions.saving import Change, save_changes
from annotator.jobs import run_until_done
from annotator.models import UNFINISHED, Assignment, Gold, Job, Project, Purpose, User
from annotator.queries.finding import numbered_batches
from annotator.text import Annotations
from curation.adjudication import adjudicating
from curation.dictionary_check import checking, reviewing
from curation.gold import by_rule
from curation.models import MissedPhrase
from curation.releases import releasing
from forelabel.demo.simulation import SimulatedAnnotator, noisy_copy, replacing

Right = Mapping[str, Annotations]
RULES = {"spc-es": "drugsemantics"}
CARE, MISSES_REVIEWED = 0.93, 12


def add_gold(project: Project, lead: User, right: Right) -> None:
    """Builds gold by rule, has the first two batches adjudicated, and leaves the rest of the doubts to the lead.

    `right` has each document's annotations, by its imported id.
    """
    first, second, trainee = (_member(project, name) for name in ("adjudicator 1", "adjudicator 2", "trainee"))
    _run(by_rule.start_build(project, rule=RULES.get(project.preset, "majority"), preview=False))
    adjudicating.start_adjudication(project, adjudicators=[first, second], batches=[1, 2])
    for purpose, judges in ((Purpose.ADJUDICATION, [first, second]), (Purpose.CONSENSUS, [first])):
        for assignment in Assignment.objects.of(project).filter(purpose=purpose, user__in=judges):
            _adjudicate(project, assignment, right)

    doubtful = Gold.objects.of(project).filter(origin=Gold.Origin.UNDECIDED).order_by("pk")
    if number := doubtful.values_list("document__batch__number", flat=True).first():
        adjudicating.start_adjudication(project, adjudicators=[lead], batches=[number], blind=False)
    training = assigning.Plan(purpose=Purpose.TRAINING, condition="scratch")
    for assignment in assigning.assign(project, numbered_batches(project, [1]), [trainee], training):
        SimulatedAnnotator(trainee, care=0.7, pace=1.5).work(project, assignment, right)
    _review(project, right)
    description = "Model-written texts, labelled and adjudicated by simulated people."
    release = releasing.create_release(project, lead, name="0.1", description=description)
    _run(release.job)
    _run(release.files.get().job)


def _member(project: Project, part: str) -> User:
    name = f"Simulated {part}"
    user = User.objects.filter(username=name).first() or people.create_user(name, simulated=True)
    people.add_member(project, user)
    return user


def _run(job: Job | None) -> None:
    assert job is not None
    for _ in run_until_done(Job.objects.filter(id=job.id)):
        pass


def _review(project: Project, right: Right) -> None:
    """The most frequent misses are gaps if the demo's own labels have them, and otherwise errors."""
    _run(checking.start_check(project))
    misses = list(project.missed_phrases.order_by("by_rule", "-spans", "id")[:MISSES_REVIEWED])
    verdicts: dict[str, list[MissedPhrase]] = defaultdict(list)
    for miss, [(document, span), *_] in zip(misses, reviewing.examples_of(project, misses).values(), strict=True):
        is_right = any(span.key == own.key for own in right[document.name].spans)
        verdicts["gap" if is_right else "error"].append(miss)
    for verdict, phrases in verdicts.items():
        reviewing.review(project, None, phrases=phrases, verdict=verdict)
    _run(checking.start_check(project))


def _adjudicate(project: Project, assignment: Assignment, right: Right) -> None:
    together, changes = assignment.purpose == Purpose.CONSENSUS, []
    waiting = assignment.worksheets.filter(state__in=UNFINISHED).order_by("position")
    for sheet in open_worksheets(assignment, waiting, waiting.count()):
        document, seed = sheet.document, f"{assignment.user}/{sheet.document.name}"
        wanted = noisy_copy(document.text, right[document.name], project.scheme, 1 if together else CARE, seed)
        # All links are drawn afresh, since a span that goes takes its links along.
        pool = sheet.annotations
        edits = replacing(pool.relations, ()) + replacing(pool.spans, wanted.spans) + replacing((), wanted.relations)
        edits += replacing(pool.categories, wanted.categories)
        changes.append(Change(uuid.uuid4().hex, sheet.id, "edit", edits=tuple(edits), gesture="keep keys"))
        note = "Simulated: we went by the guidelines." if together else ""
        changes.append(Change(uuid.uuid4().hex, sheet.id, "submit", 1, note=note))
    save_changes(project, assignment.user, changes)
