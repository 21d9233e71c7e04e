from functools import partial
from pathlib import Path

import click

from annotator import formats
from annotator.text import Document
from curation.evaluation import table
from curation.evaluation.scoring import Evaluation
from forelabel.cli.options.corpora import map_option, reading_options
from forelabel.cli.options.pipeline import chosen_encoder, pipeline_options
from forelabel.cli.terminal import INPUT, json_option, notify, output_option, print_json, print_table, progress_bar
from metrics.measures.labelled import read_corpus
from metrics.measures.matches import MatchCriterion
from preannotate.label_map import LabelMap, labels_of
from preannotate.linker.choices import Memory
from preannotate.linker.filling import filled
from preannotate.linker.linker import Linker
from preannotate.linker.of_pipeline import all_indexes, vocabularies_in
from preannotate.pipeline import Pipeline


@click.command()
@click.option("--train", required=True, type=INPUT, help="The corpus to learn from.")
@click.option("--test", required=True, type=INPUT, help="The corpus to score on.")
@map_option("Take the label X, in either corpus, as Y. X= leaves it out. Only the labels of both are then scored.")
@click.option("--given-spans", is_flag=True, help="Take the test spans' offsets as given, and only choose labels.")
@click.option("--match", type=click.Choice(["strict", "lenient"]), default="strict", show_default=True)
@partial(output_option, help="Write the predictions here, as JSON Lines.")
@reading_options("The corpora's format")
@json_option
@pipeline_options
def command(
    train: Path,
    test: Path,
    mapping: LabelMap,
    given_spans: bool,
    match: MatchCriterion,
    output: Path | None,
    reading: formats.ReadOptions,
    as_json: bool,
    pipeline: Pipeline,
) -> None:
    """Train the learner on one corpus, and score it on another: precision, recall and F1."""
    notices = formats.Notices()
    training, testing = read_corpus(train, reading, notices), read_corpus(test, reading, notices)
    evaluation = Evaluation(training, testing, mapping, pipeline, notices)
    notify(table.left_out(evaluation.not_scored))
    encode = chosen_encoder()
    with progress_bar("Learning and testing") as report:
        predictions = evaluation.predictions(given_spans, encode, report)
    if output:
        formats.write_to(output, _with_ids(predictions, evaluation, pipeline), "", notices)
    notify(notices.lines())
    figures = evaluation.figures(predictions, match)
    if as_json:
        print_json(figures)
    else:
        print_table(f"Scores, {match}", table.HEADINGS, table.rows(figures))


def _with_ids(predictions: list[Document], evaluation: Evaluation, pipeline: Pipeline) -> list[Document]:
    if not vocabularies_in(pipeline):
        return predictions
    # The two corpora may use the same ids for other documents, so these are numbered, and a test document has none.
    memory = Memory(one.replace(id=str(number)) for number, one in enumerate(evaluation.training))
    linker = Linker(all_indexes(pipeline, evaluation.label_for, labels_of(evaluation.training)), memory)
    bare = (Document("", one.text, tuple(span.replace(concept="") for span in one.spans)) for one in predictions)
    return [one.replace(spans=filled(linker, own)) for one, own in zip(predictions, bare, strict=True)]
