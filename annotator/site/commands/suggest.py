from collections.abc import Iterator
from pathlib import Path

import click

from annotator import formats
from annotator.site.options.documents import input_options
from annotator.site.options.pipeline import pipeline_options
from annotator.site.terminal import output_option, progress
from annotator.text import Document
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
