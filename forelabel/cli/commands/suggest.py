from collections.abc import Iterator
from pathlib import Path

import click

from annotator import formats
from annotator.text import Document
from forelabel.cli.options.documents import input_options
from forelabel.cli.options.pipeline import pipeline_options
from forelabel.cli.terminal import output_option, progress
from preannotate.linker.of_pipeline import linking
from preannotate.pipeline import Pipeline


@click.command()
@output_option
@click.option("--keep", is_flag=True, help="Keep the documents' own annotations. Rules can then link their spans.")
@pipeline_options
@input_options
def command(
    documents: Iterator[Document], notices: formats.Notices, output: Path | None, keep: bool, pipeline: Pipeline
) -> None:
    """Pre-annotate the documents in IN, and write them as JSON Lines.

    Suggestions replace any spans, relations and categories that they have, unless you give --keep.
    """
    if not pipeline.sources and not pipeline.final_rules:
        raise click.UsageError(
            "Say where suggestions come from: --preset, --vocabulary, --dictionary, --rules or --metamap."
        )
    if not pipeline.sources and not keep and all(rule.builds_on for rule in pipeline.final_rules):
        raise click.UsageError("These rules need spans. Add a source of them, or --keep to use the documents' own.")
    suggested = pipeline.annotated(documents, keep, linking(pipeline))
    formats.write_to(output, progress(suggested, "Suggesting"), "jsonl", notices)
