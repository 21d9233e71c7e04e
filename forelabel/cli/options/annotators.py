"""A B [C...]: the inputs that `agree` and `gold` share, one for each annotator."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from annotator import formats
from annotator.errors import InputError
from forelabel.cli.options.documents import READABLE
from forelabel.cli.terminal import INPUT, notify
from metrics.measures.files import ById, by_annotator, sharing


def annotator_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command `annotators`: two or more names, each with that person's documents by id."""

    @click.argument("inputs", nargs=-1, required=True, type=INPUT)
    @click.option("--annotator", "chosen", multiple=True, help="Take only this annotator. Give it twice or more.")
    @click.option("--from", "given", type=READABLE, help="The inputs' format, if it is not recognised by itself.")
    @wraps(command)
    def with_annotators(inputs: tuple[Path, ...], chosen: tuple[str, ...], given: str | None, **options: Any) -> None:
        annotators = _read(inputs, formats.ReadOptions(given or ""))
        if unknown := set(chosen) - set(annotators):
            raise InputError(f"there is no annotator {min(unknown)}; the inputs have {', '.join(annotators)}")
        annotators = {name: documents for name, documents in annotators.items() if not chosen or name in chosen}
        if len(annotators) < 2:
            raise InputError("this needs two annotators: give an input for each, or one that names several")
        command(annotators=annotators, **options)

    return with_annotators


def _read(inputs: tuple[Path, ...], options: formats.ReadOptions) -> dict[str, ById]:
    notices, firsts = formats.Notices(), ById()
    annotators = by_annotator([(path, list(sharing(formats.read(path, options, notices), firsts))) for path in inputs])
    notify(notices.lines())
    return annotators
