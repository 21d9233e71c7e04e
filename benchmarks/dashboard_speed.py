"""Times each dashboard, and saves with and without the counts, where 7 simulated people have labelled every query.

python -m benchmarks.dashboard_speed [QUERIES]

It runs on PostgreSQL.
"""

import os
import sys
import threading
import time
import uuid
from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.support.figures import duration, own_clock, say, seconds_of, table
from benchmarks.support.services import scratch_database
from forelabel.cli.installation import load_django, ready_database

ANNOTATORS, SAVES = 7, 300


def main(queries: int = 10_000) -> None:
    from django.db import connection

    from benchmarks.support.simulated_project import build
    from metrics.counts.recounting import catch_up

    say("Building the project")
    project = build("simulated", queries, ANNOTATORS)
    print(f"On {connection.display_name}, counting all {queries * ANNOTATORS:,} worksheets anew took ", end="")
    print(f"{duration(seconds_of(list, catch_up(project), clock=own_clock))}.\n")
    measure(project)


def measure(project: Any) -> None:
    from django.test import Client

    lead = project.memberships.get(role="lead").user
    client = Client(headers={"host": "localhost"})
    client.force_login(lead)

    def visit(address: str) -> None:
        assert client.get(f"/p/{project.slug}/{address}").status_code == 200

    print(
        table(("dashboard", "first visit", "later, median of 3", "its CPU time"), _visits(lead.username, visit)), "\n"
    )
    print(table(("a save", "median", "ratio", "slowest"), _saves(project, lead, lambda: visit("overview/"))))


def _visits(name: str, visit: Callable[[str], None]) -> list[list[str]]:
    from metrics.figures.catalogue import FAMILIES

    addresses = [dashboard.address for family in FAMILIES.values() for dashboard in family]
    addresses += ["batches/1/figures/", "compare/?show=disagreements"]
    rows = []
    for address in (*addresses, "overview/?label=Label+3", f"overview/?annotator={name}"):
        first, began = seconds_of(visit, address, clock=own_clock), time.process_time()
        later = median(seconds_of(visit, address, clock=own_clock) for _ in range(3))
        rows.append([f"`{address}`", *map(duration, (first, later, (time.process_time() - began) / 3))])
    return rows


def _saves(project: Any, user: Any, reload: Callable[[], None]) -> list[list[str]]:
    from django.db import connection

    from annotator.actions.saving import Change, save_changes
    from annotator.signals import changes_saved
    from metrics.counts.marking import after_saves

    sheets = list(user.worksheets.order_by("id").values_list("id", flat=True)[:SAVES])

    def save(sheet: int) -> float:
        return seconds_of(save_changes, project, user, [Change(uuid.uuid4().hex, sheet, "submit")])

    def keep_reloading() -> None:
        while not finished.is_set():
            reload()
        connection.close()

    plain, counted, finished = [], [], threading.Event()
    for sheet in sheets:
        changes_saved.disconnect(after_saves)
        plain.append(save(sheet))
        changes_saved.connect(after_saves)
        counted.append(save(sheet))
    reader = threading.Thread(target=keep_reloading)
    reader.start()
    beside = [save(sheet) for sheet in sheets]
    finished.set()
    reader.join()
    found = {"with no counts kept": plain, "with them": counted, "while a lead reloads nonstop, with no worker": beside}
    return [
        [name, duration(median(times)), f"{median(times) / median(plain):.2f}", duration(max(times))]
        for name, times in found.items()
    ]


if __name__ == "__main__":
    with TemporaryDirectory() as home, scratch_database() as database:
        os.environ.update(FORELABEL_HOME=home, DATABASE_URL=database, REDIS_URL="")
        load_django()
        ready_database()
        main(*map(int, sys.argv[1:]))
