from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from time import process_time

import click
import msgspec

from annotator.text import Document, Span
from annotator.text.pairing import pair_for_agreement
from benchmarks.support.figures import table
from preannotate.command_pipeline import assemble

HALVES = ("development", "test")
SUBSTANCES = ("Drug", "Medicament", "Chemical Composition", "Therapeutic Action", "Excipient")
# Each row: the corpus's label, and the preset's labels that count as it.
ROWS = {
    "Substances": ("CHEM", SUBSTANCES),
    "Substances, Drug alone": ("CHEM", ("Drug",)),
    "Diseases": ("DISO", ("Disease",)),
    "Routes": ("Route", ("Route",)),
    "Forms": ("Form", ("Pharmaceutical Form",)),
    "Foods": ("Food", ("Food",)),
}


def count(documents: Sequence[Document], suggested: Iterable[Sequence[Span]], row: str) -> Counter[str]:
    theirs, ours = ROWS[row]
    counts: Counter[str] = Counter()
    for document, spans in zip(documents, suggested, strict=True):
        gold = [span for span in document.spans if span.label == theirs]
        found = [span.replace(label=theirs) for span in spans if span.label in ours]
        pairing = pair_for_agreement(gold, found)
        counts.update(gold=len(gold), found=len(found), exact=len(pairing.identical), partial=len(pairing.boundary))
    return counts


def figures(counts: Mapping[str, int]) -> list[str]:
    matched, both = counts["exact"] + counts["partial"], counts["gold"] + counts["found"]
    ratios = [(matched, counts["found"]), (matched, counts["gold"]), (2 * matched, both), (2 * counts["exact"], both)]
    return [f"{counts['gold']:,}", *(f"{part / whole:.2f}" if whole else "undefined" for part, whole in ratios)]


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--half", type=click.Choice(HALVES), default="test")
def main(corpus: Path, half: str) -> None:
    """Scores the `spc-es` preset against CT-EBM-SP, a corpus of Spanish trial texts that people labelled.

    The documents alternate between two halves. Study errors in the development half only, and quote the test half.
    """
    documents = msgspec.json.Decoder(Document).decode_lines(corpus.read_bytes())[HALVES.index(half) :: 2]
    started = process_time()
    pipeline, _ = assemble("spc-es")
    built = process_time()
    suggested = pipeline.suggest(documents)
    rate = sum(len(document.text) for document in documents) / (process_time() - built)
    if pipeline.failures:
        raise click.ClickException(f"Some sources failed: {pipeline.failures}")
    click.echo(
        f"{len(documents)} documents; {built - started:.1f} s of CPU to start, then {rate:,.0f} characters a second\n"
    )
    header = ["", "Spans", "Precision", "Recall", "Lenient F", "Strict F"]
    click.echo(table(header, [[row, *figures(count(documents, suggested, row))] for row in ROWS]))


if __name__ == "__main__":
    main()
