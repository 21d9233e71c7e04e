from collections.abc import Iterator
from pathlib import Path

import click

from annotator import formats
from annotator.text import Document
from forelabel.cli.options.documents import counted, input_options
from forelabel.cli.options.pipeline import encoder_name, pipeline_options
from forelabel.cli.terminal import output_option, progress
from preannotate.linker.of_pipeline import linking
from preannotate.pipeline import Pipeline


@click.command()
@output_option
@click.option("--keep", is_flag=True, help="Keep the documents' own annotations. Rules can then link their spans.")
@click.option(
    "--model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Tag with this file, from `forelabel train` or the Learner page. It needs no other option.",
)
@click.option("--processes", type=click.IntRange(1, 256), help="For --model. By default, one for each core.")
@pipeline_options
@input_options
def command(
    documents: Iterator[Document],
    notices: formats.Notices,
    output: Path | None,
    keep: bool,
    model: Path | None,
    processes: int | None,
    pipeline: Pipeline,
) -> None:
    """Pre-annotate the documents in IN, or tag them with a model, and write them as JSON Lines.

    Suggestions replace any spans, relations and categories that they have, unless you give --keep.
    """
    suggested = (
        _by_model(documents, model, processes, keep, pipeline) if model else _by_sources(documents, keep, pipeline)
    )
    formats.write_to(output, progress(suggested, "Suggesting", counted), "", notices)


def _by_model(
    documents: Iterator[Document], model: Path, processes: int | None, keep: bool, pipeline: Pipeline
) -> Iterator[Document]:
    if pipeline.sources or pipeline.final_rules or not pipeline.background:
        raise click.UsageError("A model has its own dictionaries, rules and word lists. Give yours to `train`.")
    if keep:
        raise click.UsageError("--keep does not go with --model, which tags each text afresh.")
    from preannotate.model_file.parallel import tagged  # it needs numpy

    return tagged(model, documents, processes, encoder_name())


def _by_sources(documents: Iterator[Document], keep: bool, pipeline: Pipeline) -> Iterator[Document]:
    if not pipeline.sources and not pipeline.final_rules:
        raise click.UsageError(
            "Say where suggestions come from: --model, --preset, --vocabulary, --dictionary, --rules or --metamap."
        )
    if not keep and pipeline.needs_spans:
        raise click.UsageError("These rules need spans. Add a source of them, or --keep to use the documents' own.")
    return pipeline.annotated(documents, keep, linking(pipeline))
