from pathlib import Path

import click

from annotator import formats
from annotator.site.pipeline_options import pipeline_options
from annotator.site.terminal import INPUT, notify, output_option, progress
from annotator.text.sentences import split_documents
from preannotate.pipeline import Pipeline

READABLE = click.Choice([name for name, format in formats.FORMATS.items() if format.reads])


@click.command()
@click.argument("source", metavar="IN", type=INPUT)
@output_option
@click.option("--from", "given", type=READABLE, help="The format of IN, if it is not recognised by itself.")
@click.option("--text-column", default="", help="The column or JSON field that holds the text.")
@click.option("--split", type=click.Choice(["sentences"]), help="Make each sentence a document.")
@pipeline_options
def command(
    source: Path, output: Path | None, given: str | None, text_column: str, split: str | None, pipeline: Pipeline
) -> None:
    """Pre-annotate the documents in IN, and write them as JSON Lines. Suggestions replace any spans that they have."""
    if not pipeline.sources:
        raise click.UsageError("Say where suggestions come from: --preset, --dictionary, --rules or --metamap.")
    notices = formats.Notices()
    documents = formats.read(source, formats.ReadOptions(given or "", text_column), notices)
    if split:
        documents = (each for _, sentences in split_documents(documents, "") for each in sentences)
    formats.write_to(output, progress(pipeline.annotated(documents), "Suggesting"), "jsonl", notices)
    notify(notices.lines())
