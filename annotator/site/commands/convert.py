from pathlib import Path

import click

from annotator import formats
from annotator.site.terminal import INPUT, notify, output_option, progress
from annotator.text.sentences import split_documents

READABLE = click.Choice([name for name, format in formats.FORMATS.items() if format.reads])
WRITABLE = click.Choice([name for name, format in formats.FORMATS.items() if format.writes])


@click.command()
@click.argument("source", metavar="IN", type=INPUT)
@click.option(
    "--to", "target", type=WRITABLE, help="The format to write. JSON Lines, unless the ending of -o names one."
)
@output_option
@click.option("--from", "given", type=READABLE, help="The format of IN, if it is not recognised by itself.")
@click.option("--text-column", default="", help="The column or JSON field that holds the text.")
@click.option("--id-column", default="", help="The one that holds the id, or - to number the documents.")
@click.option("--only-annotator", "annotator", default="", help="Take only this annotator's work.")
@click.option("--skip-bad", is_flag=True, help="Report and leave out what cannot be read.")
@click.option("--split", type=click.Choice(["sentences"]), help="Make each sentence a document.")
@click.option("--language", type=click.Choice(["en", "es"]), help="For --split. Guessed if not given.")
@click.option("--splits", metavar="80/10/10", help="Write train, dev and test sets of these shares.")
@click.option("--seed", default=1, show_default=True, help="For --splits.")
def command(
    source: Path,
    target: str | None,
    output: Path | None,
    given: str | None,
    text_column: str,
    id_column: str,
    annotator: str,
    skip_bad: bool,
    split: str | None,
    language: str | None,
    splits: str | None,
    seed: int,
) -> None:
    """Convert the documents and spans in IN, a file, a folder or a zip, to another format."""
    notices = formats.Notices()
    documents = formats.read(
        source, formats.ReadOptions(given or "", text_column, id_column, annotator, skip_bad), notices
    )
    if split:
        documents = (each for _, sentences in split_documents(documents, language or "") for each in sentences)
    sets = formats.Splits.parse(splits, seed) if splits else None
    formats.write_to(output, progress(documents, "Converting"), target or "", notices, splits=sets)
    notify(notices.lines())
