"""What the commands share: progress and notices on standard error, results on standard output or in a file."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TypeVar

import click
import msgspec

Item = TypeVar("Item")

INPUT = click.Path(exists=True, path_type=Path)
output_option = click.option("-o", "--output", type=click.Path(path_type=Path), help="Write here, not to the screen.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, total=total, console=Console(stderr=True), transient=True)


def notify(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line, err=True)


@contextmanager
def output_stream(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that is replaced only once the command has succeeded."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as stream:
                yield stream
            draft.replace(path)


def print_json(figures: Any) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(figures)))


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, title=title, title_justify="left")
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False).print(table)
