from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from annotator import formats
from annotator.text import Document
from annotator.text.pick_marks import PICKED
from forelabel.cli.options.documents import counted, input_options
from forelabel.cli.terminal import INPUT, notify, output_option, progress
from preannotate.model_file.model import load
from preannotate.picker import MOST_PICKED, RANDOM_SHARE
from preannotate.picker.with_model import pick_with


@click.command()
@output_option
@click.option("--model", type=INPUT, help="A file from `train`. Without one, the documents are drawn at random.")
@click.option("-n", "size", required=True, type=click.IntRange(1, MOST_PICKED), help="How many documents.")
@click.option("--label", default="", help="Take those likeliest to have this label, not the most instructive.")
@click.option(
    "--random-percent",
    type=click.IntRange(0, 100),
    default=round(100 * RANDOM_SHARE),
    show_default=True,
    help="The share that is drawn at random, so that you can score on it.",
)
@click.option(
    "--except", "taken", multiple=True, type=INPUT, help="Leave out these documents and their near copies. Repeatable."
)
@input_options
def command(
    documents: Iterator[Document],
    notices: formats.Notices,
    output: Path | None,
    model: Path | None,
    size: int,
    label: str,
    random_percent: int,
    taken: tuple[Path, ...],
) -> None:
    """Write the N documents of IN that are most worth labelling next, as JSON Lines.

    No two are nearly the same. Under `meta`, `picked` says how each was chosen: only the `random` ones stand for IN.
    """
    earlier = (document for path in taken for document in formats.read(path, formats.ReadOptions(), notices))
    pool, loaded = progress(documents, "Reading", counted), load(model) if model else None
    picked = pick_with(loaded, pool, size, label=label, random_share=random_percent / 100, taken=earlier)
    formats.write_to(output, picked, "", notices)
    ways = ", ".join(f"{count:,} {way}" for way, count in Counter(one.meta[PICKED] for one in picked).most_common())
    short = f" IN has no more that are new, so these are fewer than {size:,}." if len(picked) < size else ""
    notify([f"Picked: {ways or 'none'}.{short}"])
