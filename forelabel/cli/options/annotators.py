"""A B [C...]: the inputs that `agree` and `gold` share, one for each annotator."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from annotator import formats
from annotator.errors import InputError
from annotator.formats.reading.answers import notices_for
from annotator.text.scheme import Scheme
from forelabel.cli.options.documents import READABLE, category_column_option, labelled
from forelabel.cli.terminal import INPUT, notify
from metrics.measures.files import ById, by_annotator, sharing


def annotator_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command `annotators`: two or more names, each with their documents by id. It needs a `scheme`."""

    @click.argument("inputs", nargs=-1, required=True, type=INPUT)
    @click.option("--annotator", "chosen", multiple=True, help="Take only this annotator. Give it twice or more.")
    @click.option("--from", "given", type=READABLE, help="The inputs' format, if it is not recognised by itself.")
    @category_column_option
    @wraps(command)
    def with_annotators(
        inputs: tuple[Path, ...],
        chosen: tuple[str, ...],
        given: str | None,
        category_columns: tuple[str, ...],
        **options: Any,
    ) -> None:
        annotators = _read(
            inputs, formats.ReadOptions(given or "", category_columns=category_columns), options["scheme"]
        )
        if unknown := set(chosen) - set(annotators):
            raise InputError(f"there is no annotator {min(unknown)}; the inputs have {', '.join(annotators)}")
        annotators = {name: documents for name, documents in annotators.items() if not chosen or name in chosen}
        if len(annotators) < 2:
            raise InputError("this needs two annotators: give an input for each, or one that names several")
        command(annotators=annotators, **options)

    return with_annotators


def _read(inputs: tuple[Path, ...], options: formats.ReadOptions, scheme: Scheme) -> dict[str, ById]:
    notices, firsts = notices_for(scheme), ById()
    annotators = by_annotator([(path, list(sharing(labelled(path, options, notices), firsts))) for path in inputs])
    notify(notices.lines())
    return annotators
