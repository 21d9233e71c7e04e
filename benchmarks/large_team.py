"""Memory and CPU time where 100 simulated people have all labelled the same 200 abstracts.

python -m benchmarks.large_team CORPUS.jsonl

Each step runs in a process of its own, on SQLite.
"""

import random
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import processes
from benchmarks.support.figures import duration, say, table
from forelabel.cli.installation import load_django, ready_database

PEOPLE, DOCUMENTS, FAULTS, CONTROL_SHARE = 100, 200, 0.15, 0.1
SLUG = "large"
COUNT = "the job that counts"
STEPS = ("overview/", COUNT, "overview/", "agreement/", "agreement/causes/", "agreement/detail/", "report.html")


def build(corpus: Path) -> None:
    from annotator import formats
    from annotator.actions import people, projects
    from annotator.actions.importing import ImportOptions, import_documents
    from annotator.models import Role, Worksheet
    from annotator.text import Label
    from annotator.text.annotations import distinct
    from annotator.text.study import control_positions
    from benchmarks.support.simulated_project import noisy

    chance = random.Random(1)
    documents = list(islice(formats.read(corpus, formats.ReadOptions(), formats.Notices()), DOCUMENTS))
    labels = sorted({span.label for document in documents for span in document.spans})
    project = projects.create_project(None, slug=SLUG, labels=[Label(name, overlap="any") for name in labels])
    team = [people.create_user(f"simulated-{n}") for n in range(PEOPLE)]
    for user in team:
        people.add_member(project, user, role=Role.LEAD)
    copies = (
        document.replace(annotator=user.username, spans=distinct(noisy(document.spans, FAULTS, chance, labels)))
        for document in documents
        for user in team
    )
    import_documents(project, copies, ImportOptions(spans_as="annotations", batch_size=DOCUMENTS), "simulated")
    for place, user in enumerate(team):  # with a control share, every two people are compared in three conditions
        control = control_positions(DOCUMENTS, CONTROL_SHARE, SLUG, place)
        Worksheet.objects.filter(user=user).exclude(position__in=control).update(condition="assisted")


def take(step: str) -> None:
    from django.test import Client

    from annotator.models import Project, User
    from metrics.counts.recounting import catch_up

    if step == COUNT:
        list(catch_up(Project.objects.get()))
    else:
        client = Client(headers={"host": "localhost"})
        client.force_login(User.objects.earliest("id"))
        page = client.get(f"/p/{SLUG}/{step}")
        assert page.status_code == 200
        print(f"`{step}`" + (", which says that it is counting" if "Counting the work" in page.text else ""))


def main(corpus: str) -> None:
    with TemporaryDirectory() as home:
        environment, rows = processes.plain_environment(FORELABEL_HOME=home), []
        for step in (corpus, *STEPS):
            say(step)
            cost = processes.run(sys.executable, "-m", __spec__.name, "--step", step, environment=environment)
            rows.append([cost.output.strip() or step, duration(cost.cpu_seconds), f"{cost.megabytes:.0f} MB"])
    print(table(("step", "CPU time, with start-up", "peak memory"), rows[1:]))


if __name__ == "__main__":
    *is_step, argument = sys.argv[1:]
    if not is_step:
        main(argument)
    else:
        load_django()
        ready_database()
        build(Path(argument)) if Path(argument).is_file() else take(argument)
