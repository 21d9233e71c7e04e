from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.scale import commands
from benchmarks.scale.sizes import SIZES
from benchmarks.support.figures import duration, percentile, say, table
from benchmarks.support.installation import Installation
from benchmarks.support.services import postgres_server, scratch_database

Seconds = dict[str, list[dict[str, float]]]  # by size, then on SQLite and on PostgreSQL, then by what was timed


def measure(name: str) -> tuple[list[dict[str, float]], list[dict[str, float]]]:
    """The seconds of the commands and of the routes, on each database."""
    by_command, by_route = [], []
    with TemporaryDirectory() as scratch:
        files = commands.Files(name, Path(scratch))
        for database in ("SQLite", "PostgreSQL") if postgres_server() else ("SQLite",):
            say(f"{name} on {database}")
            with ExitStack() as stack:
                urls = [stack.enter_context(scratch_database()) if database == "PostgreSQL" else "" for _ in range(2)]
                site, empty = (Installation(Path(scratch, database, str(at)), url) for at, url in enumerate(urls))
                on_files = commands.on_files(files, site) if database == "SQLite" else {}
                on_installation, routes = commands.on_installation(files, site, empty)
            by_command.append(on_files | on_installation)
            by_route.append(routes)
    return by_command, by_route


def rows(seconds: Seconds, titles: Iterable[str]) -> list[list[str]]:
    return [
        [title, *(" / ".join(duration(one[title]) for one in found if title in one) for found in seconds.values())]
        for title in titles
    ]


def with_summary(routes: dict[str, float]) -> dict[str, float]:
    shares = {f"Median of all {len(routes)}": 0.5, "90th percentile": 0.9}
    summary = {title: percentile(routes.values(), share) for title, share in shares.items()}
    return summary | {f"`{route}`": routes[route] for route in sorted(routes, key=routes.__getitem__, reverse=True)}


@click.command()
@click.option("--size", "sizes", multiple=True, type=click.Choice(list(SIZES)), default=list(SIZES))
@click.option("--slowest", default=20, show_default=True, help="How many of the routes to list.")
def main(sizes: Sequence[str], slowest: int) -> None:
    """Times everything on SQLite and, where a server is named, on PostgreSQL."""
    by_command: Seconds = {}
    by_route: Seconds = {}
    for name in sizes:
        by_command[name], routes = measure(name)
        by_route[name] = [with_summary(one) for one in routes]
    every = [one for found in by_route.values() for one in found]
    median, ninetieth, *listed = every[0]
    listed.sort(key=lambda route: max(one.get(route, 0) for one in every), reverse=True)
    click.echo(table(["Command or job", *sizes], rows(by_command, by_command[sizes[0]][0])) + "\n")
    click.echo(table(["Route", *sizes], rows(by_route, [median, ninetieth, *listed[:slowest]])))


main()
