from collections.abc import Iterator
from pathlib import Path

import click

from annotator import formats
from annotator.formats.registry import Holds
from annotator.formats.writing.documents import BY_ENDING
from annotator.text import Document
from forelabel.cli.options.corpora import settled
from forelabel.cli.options.documents import input_options
from forelabel.cli.terminal import output_option, progress

WRITABLE = click.Choice([name for name, format in formats.FORMATS.items() if format.writes])


@click.command()
@click.option("--to", type=WRITABLE, help="The format to write. JSON Lines, unless the ending of -o names one.")
@output_option
@click.option("--splits", metavar="80/10/10", help="Write train, dev and test sets of these shares.")
@click.option("--seed", default=1, show_default=True, help="For --splits.")
@input_options
def command(
    documents: Iterator[Document],
    notices: formats.Notices,
    to: str | None,
    output: Path | None,
    splits: str | None,
    seed: int,
) -> None:
    """Convert the documents and annotations in IN, a file, a folder or a zip, to another format."""
    sets = formats.Splits.parse(splits, seed) if splits else None
    target = formats.FORMATS[to or BY_ENDING.get(output.suffix.lower() if output else "", "jsonl")]
    if sets or target.name == "spacy" or Holds.META not in target.holds:  # nothing there would heed the mark
        documents = settled(documents, notices)
    formats.write_to(output, progress(documents, "Converting"), to or "", notices, splits=sets)
