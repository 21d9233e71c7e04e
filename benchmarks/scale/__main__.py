"""Times every command, job and route at several sizes, on both databases."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.scale import commands
from benchmarks.scale.commands import Files, Timed
from benchmarks.scale.sizes import SIZES
from benchmarks.support.figures import duration, percentile, table
from benchmarks.support.installation import Installation
from benchmarks.support.services import scratch_folder, scratch_server

Times = dict[str, Timed]
BySize = dict[str, list[Times]]  # on SQLite, then on PostgreSQL


def on_sqlite(files: Files, folder: Path) -> tuple[Times, Times]:
    site, empty = (Installation(folder / f"{name} on SQLite") for name in (files.name, "restored"))
    steps, routes = commands.on_installation(files, site, float)
    return steps | ({} if files.brief else commands.restoring(site, empty, float)), routes


def on_postgresql(files: Files, folder: Path) -> tuple[Times, Times]:
    with scratch_server() as server:
        site = Installation(folder / f"{files.name} on PostgreSQL", DATABASE_URL=server.url)
        steps, routes = commands.on_installation(files, site, server.cpu_seconds)
    if not files.brief:
        with scratch_server() as server:
            empty = Installation(folder / "restored on PostgreSQL", DATABASE_URL=server.url)
            steps |= commands.restoring(site, empty, server.cpu_seconds)
    return steps, routes


def on_files(files: Files, folder: Path) -> tuple[Times, Times]:
    return commands.on_files(files, Installation(folder / f"{files.name} in files", FORELABEL_CACHE=str(folder))), {}


def rows(times: BySize, titles: Iterable[str]) -> list[list[str]]:
    def cell(found: list[Timed]) -> str:
        peak = max((one.megabytes for one in found), default=0)
        return " / ".join(duration(one.seconds) for one in found) + (f"; {peak:,.0f} MB" if peak else "")

    return [[title, *(cell([one[title] for one in own if title in one]) for own in times.values())] for title in titles]


def titles_in(times: BySize) -> list[str]:
    return list(dict.fromkeys(title for found in times.values() for one in found for title in one))


def table_of_routes(times: BySize, slowest: int) -> str:
    def with_summary(routes: Times) -> Times:
        seconds = [one.seconds for one in routes.values()]
        return routes | {title: Timed(percentile(seconds, share)) for title, share in shares.items()}

    shares, titles = {"Median of all routes": 0.5, "90th percentile": 0.9}, titles_in(times)
    every = [one for found in times.values() for one in found]
    titles.sort(key=lambda route: max(one[route].seconds for one in every if route in one), reverse=True)
    summed_up = {name: [with_summary(one) for one in found if one] for name, found in times.items()}
    return table([f"Route, of {len(titles)}", *times], rows(summed_up, [*shares, *titles[:slowest]]))


@click.command()
@click.option("--size", "sizes", multiple=True, type=click.Choice(list(SIZES)), default=list(SIZES))
@click.option("--brief", is_flag=True, help="Take only a project's main steps.")
@click.option("--slowest", default=40, show_default=True, help="How many of the routes to list.")
@click.option("--keep", type=click.Path(exists=True, path_type=Path), help="A folder for the inputs, to use again.")
@click.option("--at-once", default=os.cpu_count(), show_default=True, help="How many runs share the machine.")
def main(sizes: Sequence[str], brief: bool, slowest: int, keep: Path | None, at_once: int) -> None:
    """Times everything on both databases. The figures are CPU time, so waits for a core do not count."""
    with scratch_folder() as scratch, ThreadPoolExecutor(at_once) as pool:
        started = {}
        for name in sizes:
            files = Files(name, (keep or scratch) / name, brief)
            started[name] = [pool.submit(one, files, scratch / name) for one in (on_sqlite, on_postgresql, on_files)]
        steps, routes = ({name: [run.result()[at] for run in runs] for name, runs in started.items()} for at in (0, 1))
    click.echo(table(["Command, job or page", *sizes], rows(steps, titles_in(steps))))
    if not brief:
        click.echo("\n" + table_of_routes(routes, slowest))


if __name__ == "__main__":
    main()
