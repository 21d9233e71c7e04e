from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click
from msgspec.structs import replace

from annotator import formats
from annotator.text import Document, Scheme
from annotator.text.annotations import LAYERS
from annotator.text.gold_marks import SINGLE, UNDECIDED
from curation.gold.rules.claims import STANDINGS
from curation.gold.rules.decision import DecisionCounts
from curation.gold.rules.files import decided_documents, undecided_of
from curation.gold.rules.weighing import RuleName, RuleSettings
from forelabel.cli.options.annotators import annotator_inputs
from forelabel.cli.options.layers import scheme_option
from forelabel.cli.options.pipeline import pipeline_options
from forelabel.cli.terminal import notify, output_option, progress
from forelabel.library.files import write_stream
from metrics.measures.files import ById
from preannotate.pipeline import Pipeline

DEFAULTS = RuleSettings()
PERCENT: dict[str, Any] = {"type": float, "metavar": "PERCENT", "show_default": True}


@click.command()
@click.option("--rule", type=click.Choice(get_args(RuleName)), default=DEFAULTS.rule, show_default=True)
@click.option("--f-threshold", default=DEFAULTS.f_threshold, help="For drugsemantics, rule 1.", **PERCENT)
@click.option("--precision-threshold", default=DEFAULTS.precision_threshold, help="For rule 2.", **PERCENT)
@click.option("--drop-undecided", is_flag=True, help="Leave out what the rule cannot decide, and mark no document.")
@click.option("--undecided", "doubts_path", type=click.Path(path_type=Path), help="Write what is undecided here.")
@scheme_option("The labels and their settings, in the place of a preset's.")
@output_option
@pipeline_options
@annotator_inputs
def command(
    annotators: dict[str, ById],
    curated: ById,
    pipeline: Pipeline,
    output: Path | None,
    doubts_path: Path | None,
    scheme: Scheme,
    **settings: Any,
) -> None:
    """Build a gold standard by rule, and write it as JSON Lines. Each annotation says in `reason` why it is in.

    Each input is one annotator, unless it has several people's copies of a document. `majority` keeps what more than
    half of a document's annotators marked. `drugsemantics` keeps what a reliable pair agrees on, and lets the
    dictionaries judge the rest. A relation is voted on by those who marked both of its ends. Only `--scheme` can say
    that it has no direction, or that a group takes one category.

    A document with one annotator, or with anything that the rule cannot decide, says so in `meta.gold`. So does one in
    which more than 200,000 pairs of spans overlap: all of it is left undecided. A document that was curated in
    INCEpTION is taken as it is.
    """
    has_preset = click.get_current_context().params["preset"]
    scheme = pipeline.scheme if has_preset and not scheme.labels else scheme
    counts, notices, doubts = DecisionCounts.empty(), formats.Notices(), []

    def gold() -> Iterator[Document]:
        for document in curated.values():
            yield document.annotated(document.annotations.map(lambda one: replace(one, reason="curated")), annotator="")
        for document, decision in decided_documents(annotators, RuleSettings(**settings), scheme, pipeline):
            if document.id in curated:
                continue
            counts.add(decision)
            if decision.undecided:
                doubts.append(document.annotated(undecided_of(decision)))
            yield document

    write_stream(progress(gold(), "Deciding", len(set().union(*annotators.values()))), output, "", notices)
    if doubts_path:
        formats.write_to(doubts_path, doubts, "", notices)
    notify([*notices.lines(), *_summary(counts)])


def _summary(counts: DecisionCounts) -> Iterator[str]:
    documents = counts.documents
    yield (
        f"Documents: {documents.total():,}; with one annotator: {documents[SINGLE]:,}; "
        f"in need of adjudication: {documents[UNDECIDED]:,}"
    )
    by_reason: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (kind, standing, _, reason), count in counts.annotations.items():
        by_reason[kind, standing][reason] += count
    for kind, layer in LAYERS.items():
        for standing, title in zip(STANDINGS, ("in the gold", "undecided", "left out"), strict=True):
            if own := by_reason[kind, standing]:
                what = title if kind == "span" and standing != "in" else f"{layer} {title}"
                reasons = "; ".join(f"{reason}: {count:,}" for reason, count in own.most_common())
                yield f"{what.capitalize()}: {own.total():,} ({reasons})"
    for cause, count in counts.without_id.most_common():
        yield f"Spans kept without a concept id ({cause}): {count:,}"
