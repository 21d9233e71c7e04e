"""A short way through a project, from its imported work to an adjudication, for `--brief`."""

from collections.abc import Iterator

from django.test import Client

from annotator.actions import people
from annotator.models import Project, Role
from benchmarks.scale.furnishing import LEAD, run_jobs
from curation.adjudication import job as handing_out
from curation.gold import by_rule
from metrics.counts import recounting


def take_main_steps(project: Project) -> Iterator[str]:
    """Each step yields its name as it ends, and "" before it."""
    people.add_member(project, lead := people.create_user(LEAD, simulated=True), role=Role.LEAD)
    (client := Client(headers={"host": "localhost"})).force_login(lead)

    def visit(page: str) -> None:
        answer = client.get(f"/p/{project.slug}/{page}")
        if answer.status_code != 200 or 'id="counting"' in answer.text:
            raise RuntimeError(f"The page {page} has no figures.")

    client.get(f"/p/{project.slug}/batches/")  # loads the code of the pages
    yield ""
    list(recounting.catch_up(project))
    yield "job: count all work for the dashboards"
    run_jobs(by_rule.start_build(project, rule="majority", preview=False))
    yield "job: build gold by majority"
    visit("overview/")
    yield "page: Overview, right after that"
    visit("agreement/")
    yield "page: Agreement"
    list(recounting.catch_up(project))
    yield "job: count the scores against the new gold"
    visit("gold/scores/")
    yield "page: Scores against the gold"
    client.post(
        f"/p/{project.slug}/gold/adjudication/", {"adjudicators": LEAD, "documents": "differing", "pool": "blind"}
    )
    yield "page: hand out an adjudication"
    run_jobs(*handing_out.jobs_of(project))
    yield "job: hand it out"
