from typing import Any

import click

from forelabel.cli.options.annotators import annotator_inputs
from forelabel.cli.terminal import json_option, print_json, print_table, progress
from metrics.measures.counting import count
from metrics.measures.files import ById
from metrics.measures.matches import MatchCriterion
from metrics.measures.summary import shared_documents, summarise


@click.command()
@click.option("--match", type=click.Choice(["lenient", "strict"]), default="lenient", show_default=True)
@json_option
@annotator_inputs
def command(annotators: dict[str, ById], match: MatchCriterion, as_json: bool) -> None:
    """Measure the agreement between annotators.

    Each input is one annotator, unless it has several people's copies of a document. Documents are joined by id, and
    each pair is compared on the documents that both have. Lenient F counts an overlap with the same label; strict F
    does not.
    """
    facts = count(progress(shared_documents(annotators), "Comparing", len(set().union(*annotators.values()))))
    (print_json if as_json else _print)(summarise(list(annotators), facts, match))


def _print(figures: dict[str, Any]) -> None:
    if figures["micro_f"] is None:
        click.echo(f"Agreement is undefined: {figures['note']}.")
        return
    match = figures["match"].capitalize()
    pairs = [(" and ".join(pair["annotators"]), pair) for pair in figures["pairs"]]
    print_table(
        f"{match} F by pair",
        ("Pair", "Documents", "Micro F", "95% interval", "Macro F", "Band"),
        (
            (name, row["documents"], _score(row["micro_f"]), _interval(row), _score(row["macro_f"]), _band(row))
            for name, row in (*pairs, ("Mean over pairs", figures))
        ),
    )
    print_table(
        f"{match} F by label",
        ("Label", "Spans", "F", "95% interval", "Alpha", "Band"),
        (
            (label, row["annotations"], _score(row["f"]), _interval(row), _coefficient(row["alpha"]), _band(row))
            for label, row in figures["labels"].items()
        ),
    )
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
    click.echo(f"Unitizing alpha: {_coefficient(figures['alpha'])}")
    if merged := figures["alpha_merged_spans"]:
        click.echo(f"Spans merged for alpha into another that they overlap, of the same person and label: {merged}")
    if figures["note"]:
        click.echo(f"Intervals: {figures['note']}.")


def _score(value: float | None) -> str:
    return "undefined" if value is None else f"{100 * value:.1f}"


def _coefficient(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.4f}"


def _interval(row: dict[str, Any]) -> str:
    return " to ".join(map(_score, row["interval"] or ())) or "none"


def _band(row: dict[str, Any]) -> str:
    return row["band"] or row["note"]
