from pathlib import Path

import click

from annotator import formats
from annotator.formats.reading.answers import notices_for
from annotator.formats.reading.categories import labelled
from annotator.text.divergence import Divergence, headings
from annotator.text.layers import TRAITS, Layer
from annotator.text.scheme import Scheme
from annotator.wording import percent
from forelabel.cli.options.documents import READABLE, category_column_option, encoding_option
from forelabel.cli.options.layers import layer_options
from forelabel.cli.terminal import INPUT, json_option, notify, print_json, print_table, progress
from metrics.measures.files import as_scheme_reads, by_annotator, by_id, check_same_text, curation_apart


@click.command()
@click.argument("suggested", type=INPUT)
@click.argument("final", type=INPUT)
@click.option("--from", "given", type=READABLE, help="The inputs' format, if it is not recognised by itself.")
@encoding_option
@category_column_option
@layer_options
@json_option
def command(
    suggested: Path,
    final: Path,
    given: str | None,
    encoding: str,
    category_columns: tuple[str, ...],
    layer: Layer,
    scheme: Scheme,
    as_json: bool,
) -> None:
    """Count the actions between suggested and final annotations.

    Documents are joined by id. On spans, actions are 2 x category differences + span differences + additions +
    removals. On another layer, they are one for each value to set, change or clear, and for each relation or category
    to add or remove; what follows its span, or goes with it, costs none.
    Where FINAL names several annotators, each one's work counts.
    """
    options, notices = (
        formats.ReadOptions(given or "", category_columns=category_columns, encoding=encoding),
        notices_for(scheme),
    )
    shown = by_id(suggested, formats.read(suggested, options, notices))
    annotators = by_annotator([(final, list(labelled(formats.read(final, options, notices))))])
    curation_apart(annotators, notices)
    finished = [document for documents in annotators.values() for document in documents.values()]
    joined = [document for document in finished if document.id in shown]
    total = Divergence()
    for document in progress(joined, "Comparing"):
        check_same_text(suggested, shown[document.id], final, document)
        before, after = (as_scheme_reads(side, scheme) for side in (shown[document.id], document))
        total += Divergence.in_layer(layer, before, after, scheme)
    notices.add(f"Documents left out because {final} lacks them", count=len(shown.keys() - {d.id for d in joined}))
    notices.add(f"Documents left out because {suggested} lacks them", count=len(finished) - len(joined))
    notify(notices.lines())
    figures = total.figures(layer) | {"documents": len(joined)}
    if as_json:
        print_json(figures)
        return
    reason = f"no final {TRAITS[layer].many}" if joined else "no shared documents"
    saved = percent(total.actions_saved, reason)
    rows = [(heading, f"{figures[name]:,}") for name, heading in headings(layer).items()]
    print_table("From suggested to final", ("", "Count"), [*rows, ("Actions saved", saved)])
