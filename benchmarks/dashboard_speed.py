"""Times each dashboard, and saves with and without the counts, where everyone has labelled every query.

python -m benchmarks.dashboard_speed [QUERIES] [ANNOTATORS]

It works in a temporary folder. With FORELABEL_HOME or DATABASE_URL set, it builds the project there once.
"""

import os
import sys
import threading
import time
import uuid
from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory

from annotator.site.installation import load_django, ready_database


def timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def main(queries: int = 10_000, annotators: int = 7) -> None:
    from django.db import connection
    from django.test import Client
    from django.urls import reverse

    from annotator import signals
    from annotator.actions.labelling import Change, save_changes
    from annotator.models import Project, User
    from benchmarks.simulated_project import build
    from metrics.counts import marking, recounting
    from metrics.figures.catalogue import FAMILIES

    slug = f"simulated-{queries}"
    project = Project.objects.filter(slug=slug).first() or build(slug, queries, annotators)
    print(f"{queries:,} queries, {annotators} annotators, {connection.vendor}")
    print(
        "Counting what was not counted: {:.1f} s, {:.1f} s of CPU".format(
            *timed(lambda: list(recounting.catch_up(project)))
        )
    )

    lead = User.objects.get(username=f"{slug}-0")
    client = Client(headers={"host": "localhost"})
    client.force_login(lead)

    def visit(url: str) -> None:
        assert client.get(url).status_code == 200

    overview = reverse("overview", args=[slug])
    pages = [reverse(section.route, args=[slug]) for family in FAMILIES.values() for section in family]
    pages += [
        reverse("batch-figures", args=[slug, 1]),
        reverse("figure-documents", args=[slug]) + "?show=disagreements",
    ]
    pages += [f"{overview}?label=Label+3", f"{overview}?annotator={slug}-1"]
    print("| page | first visit | later, median of 3 | of which CPU |\n|---|---|---|---|")
    for url in pages:
        first, *later = (timed(lambda url=url: visit(url)) for _ in range(4))
        print("| {} | {:.2f} s | {:.2f} s | {:.2f} s |".format(url, first[0], *map(median, zip(*later, strict=True))))

    sheets = list(lead.worksheets.order_by("id").values_list("id", flat=True)[:200])

    def saves() -> list[float]:
        changes = [Change(uuid.uuid4().hex, pk, "submit", active_ms=1) for pk in sheets]
        return [timed(lambda change=change: save_changes(project, lead, [change]))[0] for change in changes]

    plain, counted = [], []
    for _ in range(3):
        signals.changes_saved.disconnect(marking.after_saves)
        plain += saves()
        signals.changes_saved.connect(marking.after_saves)
        counted += saves()
    print(f"Overview just after those saves, with no worker: {timed(lambda: visit(overview))[0]:.2f} s")
    finished = threading.Event()

    def reload() -> None:
        while not finished.is_set():
            visit(overview)

    reader = threading.Thread(target=reload)
    reader.start()
    beside = saves() + saves()
    finished.set()
    reader.join()
    print("| a save | median | ratio | slowest |\n|---|---|---|---|")
    for name, times in (("without counts", plain), ("with them", counted), ("beside nonstop reloads", beside)):
        print(
            f"| {name} | {1000 * median(times):.1f} ms | {median(times) / median(plain):.2f} | {1000 * max(times):.0f} ms |"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ.setdefault("FORELABEL_HOME", home)
        load_django()
        ready_database()
        main(*map(int, sys.argv[1:]))
