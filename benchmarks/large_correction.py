"""Times a correction of 10,000 mentions and its undo, and the saves of simulated annotators meanwhile.

python -m benchmarks.large_correction [postgresql|sqlite]
"""

import sys
import time
from collections.abc import Iterator

from benchmarks.support.corrected_gold import CorrectedGold
from benchmarks.support.crowd import Crowd
from benchmarks.support.figures import duration, percentile, say, table
from benchmarks.support.services import scratch_folder
from benchmarks.support.team_server import embedded_server, team_server

MENTIONS = 10_000  # each in a document of its own, which costs most
ANNOTATORS, PAUSE_SECONDS, QUIET_SECONDS = 10, 0.5, 10
SERVERS = {"sqlite": ("SQLite", embedded_server), "postgresql": ("PostgreSQL", team_server)}


def measure(name: str) -> Iterator[list[object]]:
    title, serving = SERVERS[name]
    with scratch_folder() as folder, serving(folder, folder) as server:
        crowd = Crowd(server.installation, server.address, ANNOTATORS, 400)
        gold = CorrectedGold(crowd, MENTIONS)
        with crowd.working(PAUSE_SECONDS):
            time.sleep(QUIET_SECONDS)
            since = time.monotonic()
            time.sleep(QUIET_SECONDS)
            yield _row(f"{title}, with no correction", crowd, since)
            since = time.monotonic()
            made = gold.finish(gold.start_correction())
            yield _row(f"{title}, correcting", crowd, since)
            since = time.monotonic()
            gold.finish(gold.start_undo(made))
            yield _row(f"{title}, undoing", crowd, since)


def _row(title: str, crowd: Crowd, since: float) -> list[object]:
    took = time.monotonic() - since
    time.sleep(1)  # for the saves that it held up
    saves = crowd.saves(since)
    times = [duration(seconds) for seconds in (percentile(saves, 0.5), percentile(saves, 0.95), max(saves))]
    return [title, duration(took), f"{len(saves):,}", crowd.errors, *times]


if __name__ == "__main__":
    rows: list[list[object]] = []
    for chosen in sys.argv[1:] or SERVERS:
        say(chosen)
        rows += measure(chosen)
    print(table(["while", "took", "saves", "errors", "median", "95th", "slowest"], rows))
