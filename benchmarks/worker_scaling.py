import os
import time
from pathlib import Path

import click

from benchmarks.support import workloads
from benchmarks.support.crowd import PROJECT, Crowd
from benchmarks.support.figures import duration, table
from benchmarks.support.services import scratch_folder
from benchmarks.support.team_server import team_server


def pre_annotate(crowd: Crowd, upload: int) -> tuple[float, float]:
    """The seconds that it takes, and how many of the machine's cores were busy meanwhile."""
    started, idle = time.monotonic(), _idle_seconds()
    crowd.lead.post(PROJECT + "pre-annotation/", {})
    crowd.finish_import(upload)
    seconds = time.monotonic() - started
    return seconds, (os.cpu_count() or 1) - (_idle_seconds() - idle) / seconds


def _idle_seconds() -> float:
    return sum(map(int, Path("/proc/stat").read_text().split()[4:6])) / os.sysconf("SC_CLK_TCK")


@click.command()
@click.argument("size", default=50_000)
def main(size: int) -> None:
    """Times the pre-annotation of one batch of SIZE queries by one Celery worker and by two, of one process each."""
    with scratch_folder() as folder, team_server(folder, folder, "--concurrency=1") as server:
        crowd = Crowd(server.installation, server.address, 0)
        crowd.finish_import(upload := crowd.start_import(workloads.pubmed_queries(size), size))
        one = pre_annotate(crowd, upload)
        with server.installation.worker("--concurrency=1"):
            pre_annotate(crowd, upload)  # so that the second has loaded its dictionaries, as the first had
            two = pre_annotate(crowd, upload)
    rows = [
        [workers, duration(seconds), f"{one[0] / seconds:.2f}x", f"{cores:.1f} of {os.cpu_count()}"]
        for workers, (seconds, cores) in enumerate((one, two), 1)
    ]
    click.echo(table(["workers", f"one batch of {size:,} queries", "speed", "cores busy"], rows))


if __name__ == "__main__":
    main()
