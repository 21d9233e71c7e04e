"""What the commands share: progress and notices on standard error, results on standard output or in a file."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from annotator.errors import InputError
from annotator.progress import ProgressCallback, no_progress

Item = TypeVar("Item")

INPUT = click.Path(exists=True, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")


def output_option(command: Callable[..., None], help: str = "Write here, not to the screen.") -> Callable[..., None]:
    """Hands the command its `output`, which is none of the files that it reads."""

    @click.option("-o", "--output", type=click.Path(path_type=Path), help=help)
    @wraps(command)
    def with_output(*args: Any, output: Path | None, **options: Any) -> None:
        if output and output.is_file():
            given = [value for name, value in click.get_current_context().params.items() if name != "output"]
            places = (output, *output.resolve().parents)
            if any(read.exists() and read.samefile(place) for read in _paths(given) for place in places):
                raise InputError("this is an input, and would be lost. Give -o another file.", place=str(output))
        command(*args, output=output, **options)

    return with_output


def _paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    for one in value if isinstance(value, list | tuple) else ():
        yield from _paths(one)


def progress(
    items: Iterable[Item], description: str, total: int | Callable[[], int | None] | None = None
) -> Iterable[Item]:
    """The same items, with a progress bar while they are gone through, if standard error is a terminal."""
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    def tracked() -> Iterator[Item]:
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total() if callable(total) else total, description=description)

    return tracked()


@contextmanager
def progress_bar(description: str) -> Iterator[ProgressCallback]:
    """A progress bar for work that reports (done, total) itself, to the function that this yields."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def notify(lines: Iterable[str]) -> None:
    """Prints notices on standard error, so that they stay out of the results."""
    for line in lines:
        click.echo(line, err=True)


def print_json(figures: Any) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(figures)))


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, title=title, title_justify="left")
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False).print(table)
