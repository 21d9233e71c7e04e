"""Times the saves of simulated annotators at a human pace: 200 on PostgreSQL, and 20 on SQLite during a large import.

python -m benchmarks.load [postgresql|sqlite]
"""

import sys
import time

from benchmarks.support import workloads
from benchmarks.support.crowd import Crowd
from benchmarks.support.figures import duration, percentile, say, table
from benchmarks.support.processes import wait_for
from benchmarks.support.services import scratch_folder
from benchmarks.support.team_server import embedded_server, team_server

PAUSE_SECONDS = 3  # before each request, on average: a corrected query every 6 s
WARM_UP_SECONDS, MEASURED_SECONDS = 8, 30
LARGE_IMPORT = 100_000


def on_postgresql() -> list[object]:
    with scratch_folder() as folder, team_server(folder, folder) as server:
        crowd = Crowd(server.installation, server.address, 200, 30)
        with crowd.working(PAUSE_SECONDS):
            time.sleep(WARM_UP_SECONDS)
            since = time.monotonic()
            time.sleep(MEASURED_SECONDS)
        return _row("200 on PostgreSQL", crowd, since)


def on_sqlite() -> list[object]:
    documents = list(workloads.pubmed_queries(LARGE_IMPORT))
    with scratch_folder() as folder, embedded_server(folder, folder) as server:
        crowd = Crowd(server.installation, server.address, 20, 200)
        with crowd.working(PAUSE_SECONDS):
            time.sleep(WARM_UP_SECONDS)
            since = time.monotonic()
            upload = crowd.start_import(documents)
            wait_for(lambda: crowd.is_stored(upload))
            time.sleep(max(0, since + MEASURED_SECONDS - time.monotonic()))
        return _row(f"20 on SQLite, while {LARGE_IMPORT:,} queries are imported and pre-annotated", crowd, since)


def _row(title: str, crowd: Crowd, since: float) -> list[object]:
    saves = crowd.saves(since)
    times = [duration(percentile(saves, share)) for share in (0.5, 0.95, 0.99)]
    return [title, f"{len(saves):,}", crowd.errors, sum(crowd.missing_and_doubled()), *times]


if __name__ == "__main__":
    runs, rows = {"postgresql": on_postgresql, "sqlite": on_sqlite}, []
    for name in sys.argv[1:] or runs:
        say(name)
        rows.append(runs[name]())
    print(table(["simulated annotators", "saves", "errors", "missing or doubled", "median", "95th", "99th"], rows))
