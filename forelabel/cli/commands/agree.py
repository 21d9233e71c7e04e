from typing import Any

import click

from annotator.text.layers import TRAITS, Layer
from annotator.text.scheme import Scheme
from annotator.wording import some
from forelabel.cli.options.annotators import annotator_inputs
from forelabel.cli.options.layers import layer_options
from forelabel.cli.terminal import json_option, print_json, print_table, progress
from forelabel.library.agreement import MATCHES
from metrics.measures.files import ById
from metrics.measures.matches import MatchCriterion
from metrics.measures.summary import shared_documents, summarise


@click.command()
@click.option("--match", type=click.Choice(MATCHES), default="lenient", show_default=True)
@click.option("--by-sentence", is_flag=True, help="Compare each sentence of a long text, without an SPC's headings.")
@layer_options
@json_option
@annotator_inputs
def command(
    annotators: dict[str, ById],
    curated: ById,
    match: MatchCriterion,
    by_sentence: bool,
    layer: Layer,
    scheme: Scheme,
    as_json: bool,
) -> None:
    """Measure the agreement between annotators.

    Each input is one annotator, unless it has several people's copies of a document. Documents are joined by id, and
    each pair is compared on the documents that both have. Lenient F counts an overlap with the same label; strict F
    does not. Attributes and concepts are compared on the spans that both have exactly, and concepts also end
    to end. Where spans have concept ids, the agreement on those follows that on the spans.
    """
    documents = shared_documents(annotators, layer, scheme, by_sentence)
    shared = progress(documents, "Comparing", len(set().union(*annotators.values())))
    (print_json if as_json else _print)(summarise(list(annotators), shared, layer, scheme, match))


def _print(figures: dict[str, Any]) -> None:
    if figures["micro_f"] is None and figures.get("end_to_end", figures)["micro_f"] is None:
        click.echo(f"Agreement is undefined: {figures['note']}.")
        return
    layer, title = figures["layer"], f"{figures['match'].capitalize()} F"
    on_shared_spans = "Concept ids, on the spans that both have: F"
    if layer == "spans" and "concepts" in figures:
        ids = figures["concepts"]
        click.echo(
            f"Agreement is {_score(figures['micro_f'])} on spans, {_score(ids['micro_f'])} on their concept ids, and "
            f"{_score(ids['end_to_end']['micro_f'])} on both together. For more on the ids, add --layer concepts."
        )
        title = f"Spans, whatever their ids: {title}"
    _print_scores(figures, layer, {"spans": title, "relations": title, "concepts": on_shared_spans}.get(layer, "F"))
    if layer == "spans":
        _print_span_measures(figures)
        if "concepts" in figures:
            _print_scores(figures["concepts"], "concepts", on_shared_spans)
    elif layer == "concepts":
        _print_scores(figures["end_to_end"], layer, f"End to end, span and id both: {title}")
    elif layer == "relations":
        _print_scores(figures["shared_ends"], layer, f"On the ends that both marked: {title}")
    elif layer == "categories":
        print_table(
            "Beyond chance",
            ("Group or category", "Documents", "Same answer", "Kappa", "95% interval", "Whose"),
            (
                (
                    *(row["question"], row["documents"], _score(row["agreed"]), _coefficient(row["kappa"])),
                    *(" to ".join(map(_coefficient, row["interval"] or ())) or row["note"], row["method"]),
                )
                for row in figures["kappa"]
            ),
        )
    if figures["note"]:
        click.echo(f"Intervals: {figures['note']}.")


def _print_scores(figures: dict[str, Any], layer: Layer, title: str) -> None:
    units = "sentences" if "sentences" in figures else "documents"
    pairs = [(" and ".join(pair["annotators"]), pair) for pair in figures["pairs"] if pair["documents"]]
    print_table(
        f"{title} by pair",
        ("Pair", units.capitalize(), "Micro F", "95% interval", "Macro F", "Band"),
        (
            (name, row[units], _score(row["micro_f"]), _interval(row), _score(row["macro_f"]), _band(row))
            for name, row in (*pairs, ("Mean over pairs", figures))
        ),
    )
    if apart := len(figures["pairs"]) - len(pairs):
        click.echo(f"Not listed: {some(apart, 'pair')} with no document in common.")
    alpha = ["Alpha"] if layer == "spans" else []
    print_table(
        f"{title} by label",
        ("Label", TRAITS[layer].many.capitalize(), "F", "95% interval", *alpha, "Band"),
        (
            (
                *(label, row["annotations"], _score(row["f"]), _interval(row)),
                *([_coefficient(row["alpha"])] if alpha else []),
                _band(row),
            )
            for label, row in figures["labels"].items()
        ),
    )


def _print_span_measures(figures: dict[str, Any]) -> None:
    print_table(
        "Matched annotations, as Knowtator counts them",
        ("", "Annotations", "Strict", "Lenient", "Offsets only"),
        ((name.replace("_", "-"), *counts.values()) for name, counts in figures["knowtator"].items()),
    )
    if figures["attributes"]:
        print_table(
            "Attributes of the spans that both have",
            ("Label", "Attribute", "Compared", "Agreed", "Cohen's kappa"),
            (
                (row["label"], row["attribute"], row["compared"], row["agreed"], _coefficient(row["kappa"]))
                for row in figures["attributes"]
            ),
        )
    if left_out := figures.get("spans_left_out"):
        click.echo(f"Not compared: {some(left_out, 'span')} on headings, page headers and footers.")
    click.echo(f"Unitizing alpha: {_coefficient(figures['alpha'])}")
    if merged := figures["alpha_merged_spans"]:
        click.echo(f"Spans merged for alpha into another that they overlap, of the same person and label: {merged}")


def _score(value: float | None) -> str:
    return "undefined" if value is None else f"{100 * value:.1f}"


def _coefficient(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.4f}"


def _interval(row: dict[str, Any]) -> str:
    return " to ".join(map(_score, row["interval"] or ())) or "none"


def _band(row: dict[str, Any]) -> str:
    return row["band"] or row["note"]
