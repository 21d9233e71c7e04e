"""A project part-way through a study: a frozen learner, adjudicated gold, a release, and a browser that is offline."""

from django.urls import reverse

from annotator.actions import people, projects
from annotator.models import Assignment, Role, Worksheet
from benchmarks.scale.furnishing import LEAD
from benchmarks.support import workloads
from benchmarks.support.browser import chromium, new_page
from benchmarks.support.client import Client
from benchmarks.support.installation import PASSWORD
from curation.adjudication import adjudicating
from curation.gold import by_rule
from curation.releases import releasing
from forelabel.demo.simulation import SimulatedAnnotator
from preannotate.actions import terms
from preannotate.learning.actions import set_mode
from preannotate.presets import load_preset
from tests.support import add_batches, finish, give, opened, run_jobs, save

STUDY = "study"
*LABELLED, OFFLINE = workloads.spc_texts(13)
CORRECTED = ("t5", "t6")  # by both annotators, after the first was adjudicated and the second built by rule
UNSEEN = [document.replace(spans=()) for document in workloads.spc_texts(16)][13:]


def fill():
    """Returns the lead's assignment, which has one document left to do."""
    lead = people.create_user(LEAD, admin=True, simulated=True)
    lead.set_password(PASSWORD)
    lead.save()
    project = projects.create_project(None, slug=STUDY, labels=load_preset("spc-es").scheme.labels)
    people.add_member(project, lead, role=Role.LEAD)
    team = [people.create_user(f"simulated {part}", simulated=True) for part in ("A", "B", "judge A", "judge B")]
    for person in team:
        people.add_member(project, person)
    _add_terms(project, lead, LABELLED[0])

    batches = add_batches(project, LABELLED, spans_as="nothing", batch_size=6)
    right = {one.id: one.annotations.relabelled(lambda name: project.scheme.find(name).id) for one in LABELLED}
    for assignment in give(batches, *team[:2]):
        care = 0.95 if assignment.batch == batches[0] else 1
        SimulatedAnnotator(assignment.user, care, pace=1).work(project, assignment, right)
    by_rule.start_build(project, preview=False)
    assert run_jobs() == []
    _adjudicate(project, team[2:], right)
    releasing.create_release(project, lead, name="1.0")
    assert run_jobs() == []

    for sheet in Worksheet.objects.final().filter(document__name__in=CORRECTED):
        finish(sheet, sheet.annotations.spans[1:])
    assert run_jobs() == []
    set_mode(project, mode="frozen")
    assert run_jobs() == []
    _add_terms(project, lead, LABELLED[1])  # a learner that was made anew would know these
    [assignment] = give(add_batches(project, [OFFLINE]), lead)
    return assignment


def _add_terms(project, lead, document):
    for words, label in {span.quote(document.text): span.label for span in document.spans[:8]}.items():
        terms.add_term(project, lead, term=words, label=project.scheme.find(label).id)


def _adjudicate(project, judges, right):
    """They differ on two documents, and reach a consensus on one of those."""
    handed = adjudicating.start_adjudication(project, adjudicators=judges, batches=[1], documents=adjudicating.SHARED)
    for assignment in handed.assignments:
        for sheet in opened(assignment):
            differs = assignment.user == judges[1] and sheet.position <= 2
            finish(sheet, right[sheet.document.name].spans[differs:])
    sheet, _ = opened(Assignment.objects.get(user=judges[0], purpose="consensus"))
    assert save(sheet, "submit", note="Simulated: the first span stays.").status == "applied"


def work_offline(site, assignment):
    """The lead removes a span and finishes the document in Chromium, with no network. Returns the browser's storage."""
    path = reverse("workspace", args=[STUDY, assignment.id])
    with site.server() as server, chromium() as browser:
        client = Client(server.url)
        assert client.fill_in(reverse("sign-in"), username=LEAD, password=PASSWORD)
        with new_page(browser, client) as page:
            page.goto(path)
            page.locator(".save-state.saved").wait_for()
            page.context.set_offline(True)
            for key in ("Tab", "Backspace", "Enter"):
                page.keyboard.press(key)
            return {"path": path, "storage": page.evaluate("({...localStorage})")}
