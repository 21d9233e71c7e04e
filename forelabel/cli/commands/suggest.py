from collections.abc import Iterator
from pathlib import Path

import click

from annotator import formats
from annotator.text import Document
from forelabel.cli.options.documents import input_options
from forelabel.cli.options.pipeline import pipeline_options
from forelabel.cli.terminal import output_option, progress
from preannotate.pipeline import Pipeline


@click.command()
@output_option
@pipeline_options
@input_options
def command(documents: Iterator[Document], notices: formats.Notices, output: Path | None, pipeline: Pipeline) -> None:
    """Pre-annotate the documents in IN, and write them as JSON Lines. Suggestions replace any spans that they have."""
    if not pipeline.sources:
        raise click.UsageError("Say where suggestions come from: --preset, --dictionary, --rules or --metamap.")
    formats.write_to(output, progress(pipeline.annotated(documents), "Suggesting"), "jsonl", notices)
