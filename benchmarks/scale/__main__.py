import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.scale import commands
from benchmarks.scale.sizes import SIZES
from benchmarks.support.figures import duration, percentile, table
from benchmarks.support.installation import Installation
from benchmarks.support.services import scratch_database, scratch_folder

Seconds = dict[str, float]
BySize = dict[str, list[Seconds]]  # on SQLite, then on PostgreSQL


def on_sqlite(files: commands.Files, folder: Path) -> tuple[Seconds, Seconds]:
    site, empty = (Installation(folder / f"{name} on SQLite") for name in (files.name, "restored"))
    by_command, by_route = commands.on_installation(files, site, empty)
    return commands.on_files(files, site) | by_command, by_route


def on_postgresql(files: commands.Files, folder: Path) -> tuple[Seconds, Seconds]:
    with scratch_database() as own, scratch_database() as other:
        site = Installation(folder / f"{files.name} on PostgreSQL", DATABASE_URL=own)
        return commands.on_installation(files, site, Installation(folder / "restored", DATABASE_URL=other))


def rows(seconds: BySize, titles: Iterable[str]) -> list[list[str]]:
    return [
        [title, *(" / ".join(duration(one[title]) for one in found if title in one) for found in seconds.values())]
        for title in titles
    ]


def with_summary(routes: Seconds) -> Seconds:
    shares = {"Median of all routes": 0.5, "90th percentile": 0.9}
    summary = {title: percentile(routes.values(), share) for title, share in shares.items()}
    return summary | {f"`{route}`": seconds for route, seconds in routes.items()}


@click.command()
@click.option("--size", "sizes", multiple=True, type=click.Choice(list(SIZES)), default=list(SIZES))
@click.option("--slowest", default=20, show_default=True, help="How many of the routes to list.")
def main(sizes: Sequence[str], slowest: int) -> None:
    """Times everything on both databases. There is a run on each core, and waiting for one does not count."""
    with scratch_folder() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        started = {}
        for name in sizes:
            files = commands.Files(name, scratch / name)
            started[name] = [pool.submit(measure, files, scratch / name) for measure in (on_sqlite, on_postgresql)]
        by_command = {name: [run.result()[0] for run in runs] for name, runs in started.items()}
        by_route = {name: [with_summary(run.result()[1]) for run in runs] for name, runs in started.items()}
    every = [one for found in by_route.values() for one in found]
    median, ninetieth, *routes = every[0]
    routes.sort(key=lambda route: max(one.get(route, 0) for one in every), reverse=True)
    click.echo(table(["Command or job", *sizes], rows(by_command, by_command[sizes[0]][0])) + "\n")
    click.echo(table([f"Route, of {len(routes)}", *sizes], rows(by_route, [median, ninetieth, *routes[:slowest]])))


main()
