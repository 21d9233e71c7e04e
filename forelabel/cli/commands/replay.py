from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from annotator import formats
from annotator.text import Annotations, Document, Scheme
from annotator.text.divergence import headings
from annotator.text.layers import NO_SCHEME, TRAITS, Layer
from annotator.wording import percent
from forelabel.cli.options.corpora import map_option, reading_options
from forelabel.cli.options.pipeline import chosen_encoder, pipeline_options
from forelabel.cli.terminal import INPUT, json_option, notify, output_option, print_json, print_table, progress
from forelabel.library.corpora import pipeline_labels, unused_labels
from metrics.measures.labelled import read_corpus
from preannotate.label_map import LabelMap, labels_of
from preannotate.layer_learner.corpus_scheme import corpus_scheme
from preannotate.layer_learner.topics import LEARNED_LAYERS
from preannotate.layer_replay import LayerMethod, Share, layer_summary, replay_layer
from preannotate.learner.prepared import prepare
from preannotate.learner.replay import METHODS, open_scheme, replay, summary
from preannotate.linker.of_pipeline import LabelFor
from preannotate.linker.replay import Linking
from preannotate.pipeline import Pipeline


def _linking(pipeline: Pipeline, label_for: LabelFor, scheme: Scheme, learns: bool) -> LayerMethod:
    return Linking.of(pipeline, label_for, {label.name for label in scheme.span_labels}, learns)


def _learning(layer: Layer, pipeline: Pipeline, label_for: LabelFor, scheme: Scheme, learns: bool) -> LayerMethod:
    from preannotate.layer_learner.replay import Layered, corpus_rules

    return Layered(layer, scheme, corpus_rules(pipeline, label_for, scheme), learns=learns)


# Each is made of the pipeline, its labels' names in the corpus, the corpus's scheme, and whether it is to learn.
LAYER_METHODS: dict[Layer, Callable[[Pipeline, LabelFor, Scheme, bool], LayerMethod]] = {
    "concepts": _linking,
    **{layer: partial(_learning, layer) for layer in LEARNED_LAYERS},
}
_SHARES = ("precision", "recall", "actions_saved")


class Played(NamedTuple):
    shown: Iterable[Document]
    figures: dict[str, Any]
    shares: list[Share]


@click.command()
@click.argument("gold", type=INPUT)
@click.option("--layer", type=click.Choice(["spans", *LAYER_METHODS]), default="spans", show_default=True)
@click.option("--method", type=click.Choice(list(METHODS)), default="learner", show_default=True, help="What suggests.")
@partial(output_option, help="Write what was suggested here, as JSON Lines.")
@map_option("Take the pipeline's label X as the corpus's label Y.")
@reading_options()
@json_option
@pipeline_options
def command(
    gold: Path,
    layer: Layer,
    method: str,
    output: Path | None,
    mapping: LabelMap,
    reading: formats.ReadOptions,
    as_json: bool,
    pipeline: Pipeline,
) -> None:
    """Play the documents in GOLD, in order, to a perfect annotator, and count the actions that suggestions save.

    A document's spans are learned only once it and the next three have their suggestions, as in the browser.
    "strings" suggests every phrase that was labelled before, and "static" is the pipeline alone.
    For another layer than spans, each document's spans are given, bare; for relations between concepts, with their ids.
    """
    notices = formats.Notices()
    documents = read_corpus(gold, reading, notices)
    label_for = pipeline_labels(mapping, pipeline, labels_of(documents))
    play = _spans if layer == "spans" else partial(_other_layer, layer, notices)
    played = play(documents, pipeline, label_for, method)
    if output:
        formats.write_to(output, played.shown, "", notices)
    notify(notices.lines())
    if as_json:
        print_json(played.figures | {"method": method})
    else:
        _show(played, layer, method)


def _spans(documents: list[Document], pipeline: Pipeline, label_for: LabelFor, method: str) -> Played:
    notify(unused_labels(pipeline, label_for))
    prepared = prepare(documents, pipeline, label_for, chosen_encoder() if method == "learner" else None)
    played = replay(prepared, open_scheme(labels_of(documents)), METHODS[method]())
    turns = list(progress(played, "Replaying", len(documents)))
    return Played(
        (turn.document.annotated(Annotations(turn.shown), annotator="") for turn in turns), summary(turns), []
    )


def _other_layer(
    layer: Layer,
    notices: formats.Notices,
    documents: list[Document],
    pipeline: Pipeline,
    label_for: LabelFor,
    method: str,
) -> Played:
    if method == "strings":
        raise click.UsageError("--method strings is only for spans.")
    scheme = corpus_scheme(documents, notices.labels)
    suggester = LAYER_METHODS[layer](pipeline, label_for, scheme, method == "learner")
    # Where a scheme asks for ids, those of other labels are not counted; a corpus does not say.
    counted_by = NO_SCHEME if layer == "concepts" else scheme
    turns = list(progress(replay_layer(documents, layer, suggester, counted_by), "Replaying", len(documents)))
    return Played((turn.shown for turn in turns), layer_summary(turns, layer, suggester), suggester.shares())


def _show(played: Played, layer: Layer, method: str) -> None:
    saved = partial(percent, why_undefined=f"no final {TRAITS[layer].many}")
    figures = played.figures
    rows = [(heading, f"{figures[name]:,}") for name, heading in headings(layer).items()]
    rows.append(("Actions saved", saved(figures["actions_saved"])))
    rows += [(one.heading, percent(one.value, "there are none")) for one in played.shares]
    print_table("A replay to a perfect annotator", ("", method), rows)
    if figures.get("labels"):
        print_table(
            "By label",
            ("Label", "Final", "Precision", "Recall", "Actions saved"),
            (
                (
                    ": ".join(filter(None, (one["label"], one.get("attribute")))),
                    f"{one['final']:,}",
                    *(percent(one[name]) for name in _SHARES),
                )
                for one in figures["labels"]
            ),
        )
    if "curve" in figures:
        print_table(
            "Actions saved along the way",
            ("Up to document", "In this stretch", "So far"),
            ((f"{one.documents:,}", saved(one.actions_saved), saved(one.cumulative)) for one in figures["curve"]),
        )
