"""Twenty simulated annotators who never pause."""

import time
from concurrent.futures import ThreadPoolExecutor

import requests

from benchmarks.peers.tools.tool import Tool
from benchmarks.support.client import Client
from benchmarks.support.figures import percentile

ANNOTATORS, SECONDS = 20, 10


def measure(tool: Tool) -> dict[str, float]:
    project = tool.projects["W1"]
    team = tool.team(project, [f"simulated{number}" for number in range(ANNOTATORS)])
    finished: set[int] = set()
    waits: list[float] = []
    failures: list[Exception] = []
    started = time.perf_counter()

    def work(person: Client, first_position: int) -> None:
        positions = range(first_position, 10_000, ANNOTATORS)
        steps = tool.work(person, project, positions)
        for left in (positions[done + 1 :] for done in range(len(positions))):
            if (began := time.perf_counter()) > started + SECONDS:
                return
            try:
                finished.add(next(steps))
                waits.append(time.perf_counter() - began)
            except requests.RequestException as error:
                failures.append(error)
                steps = tool.work(person, project, left)
            except StopIteration:
                return

    with ThreadPoolExecutor(ANNOTATORS) as pool:
        list(pool.map(work, team, range(1000, 1000 + ANNOTATORS)))
    rate = len(finished) / (time.perf_counter() - started)
    return {"crowd": rate, "crowd, slow wait": percentile(waits, 0.95), "crowd, failures": len(failures)}
