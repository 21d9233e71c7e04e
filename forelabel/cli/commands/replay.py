from functools import partial
from pathlib import Path

import click

from annotator import formats
from annotator.errors import InputError
from annotator.text import Annotations
from annotator.text.divergence import HEADINGS
from forelabel.cli.options.corpora import LabelMap, check_mapping, labels_of, listed, map_option, mapper, read_corpus
from forelabel.cli.options.documents import READABLE
from forelabel.cli.options.pipeline import pipeline_options
from forelabel.cli.terminal import INPUT, json_option, notify, output_option, print_json, print_table, progress
from preannotate.learner.prepared import prepare
from preannotate.learner.replay import METHODS, open_scheme, replay, summary
from preannotate.pipeline import Pipeline


@click.command()
@click.argument("gold", type=INPUT)
@click.option("--method", type=click.Choice(list(METHODS)), default="learner", show_default=True, help="What suggests.")
@partial(output_option, help="Write what was suggested here, as JSON Lines.")
@map_option("Take the pipeline's label X as the corpus's label Y.")
@click.option("--from", "given", type=READABLE, help="The format of GOLD, if it is not recognised by itself.")
@click.option("--annotator", default="", help="Take only this annotator's work.")
@json_option
@pipeline_options
def command(
    gold: Path,
    method: str,
    output: Path | None,
    mapping: LabelMap,
    given: str | None,
    annotator: str,
    as_json: bool,
    pipeline: Pipeline,
) -> None:
    """Play the documents in GOLD, in order, to a perfect annotator, and count the actions that suggestions save.

    A document's spans are learned only once it and the next three have their suggestions, as in the browser.
    "strings" suggests every phrase that was labelled before, and "static" is the pipeline alone.
    """
    notices = formats.Notices()
    documents = read_corpus(gold, formats.ReadOptions(given or "", annotator=annotator), notices)
    labels, offered = labels_of(documents), [label.name for label in pipeline.scheme.span_labels]
    check_mapping(mapping, offered)
    label_for = mapper(mapping, labels) if labels else str
    for old, new in mapping.items():
        if new and not label_for(old):
            raise InputError(f"the corpus has no label “{new}”. Choose from: {listed(labels)}.", place="--map")
    if foreign := [name for name in offered if not label_for(name)]:
        notify([f"Not suggested, since the corpus has no such label (see --map): {listed(foreign)}."])
    played = replay(prepare(documents, pipeline, label_for), open_scheme(labels), METHODS[method]())
    turns = list(progress(played, "Replaying", len(documents)))
    if output:
        shown = (turn.document.annotated(Annotations(turn.shown), annotator="") for turn in turns)
        formats.write_to(output, shown, "jsonl", notices)
    notify(notices.lines())
    figures = summary(turns)
    if as_json:
        print_json(figures | {"method": method})
        return
    rows = [(heading, f"{figures[name]:,}") for name, heading in HEADINGS.items()]
    rows.append(("Actions saved", _percent(figures["actions_saved"])))
    print_table("A replay to a perfect annotator", ("", method), rows)
    print_table(
        "Actions saved along the way",
        ("Up to document", "In this stretch", "So far"),
        ((f"{one.documents:,}", _percent(one.actions_saved), _percent(one.cumulative)) for one in figures["curve"]),
    )


def _percent(share: float | None) -> str:
    return "undefined: no final spans" if share is None else f"{share:.1%}"
