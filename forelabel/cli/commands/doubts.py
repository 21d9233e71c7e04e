from functools import partial
from pathlib import Path
from typing import Any

import click
import msgspec

from annotator import formats
from annotator.formats.writing.outputs import output_stream
from annotator.text import Scheme
from annotator.wording import some
from curation.doubts.finding.doubt import Doubt, edit_records, fix_of
from curation.doubts.finding.fixes import scheme_shown_by
from curation.doubts.finding.ranking import find_doubts
from forelabel.cli.options.corpora import map_option, reading_options
from forelabel.cli.options.pipeline import chosen_encoder, pipeline_options
from forelabel.cli.terminal import INPUT, notify, output_option, progress_bar
from forelabel.library.corpora import pipeline_labels
from metrics.measures.labelled import read_corpus
from preannotate.encoder.remembering import Remembering
from preannotate.label_map import LabelMap, labels_of
from preannotate.learner.prepared import prepare
from preannotate.pipeline import Pipeline


@click.command()
@click.argument("gold", type=INPUT)
@output_option
@map_option("Take the pipeline's label X as the corpus's label Y.")
@reading_options()
@pipeline_options
def command(
    gold: Path,
    output: Path | None,
    mapping: LabelMap,
    reading: formats.ReadOptions,
    pipeline: Pipeline,
) -> None:
    """List the likely errors in GOLD as JSON Lines, the likeliest first, each with its reason and a proposed fix.

    A place is in doubt if the corpus mostly labels its words otherwise, or a learner that has not seen its document
    would. GOLD is not changed.
    """
    notices = formats.Notices()
    documents = read_corpus(gold, reading, notices)
    label_for, scheme = pipeline_labels(mapping, pipeline, labels_of(documents)), scheme_shown_by(documents)
    encode = chosen_encoder()
    prepared = partial(prepare, pipeline=pipeline, label_for=label_for, encode=encode and Remembering(encode))
    with progress_bar("Looking for errors") as report:
        doubts = find_doubts(documents, scheme, prepared, report)
    texts = {document.id: document.text for document in documents}
    with output_stream(output) as stream:
        stream.writelines(msgspec.json.encode(_record(one, texts[one.document], scheme)) + b"\n" for one in doubts)
    found = f"Doubts: {len(doubts):,}" if scheme.labels else "There are no spans to check"
    notify([*notices.lines(), f"{found}, in {some(len(documents), 'document')}."])


def _record(doubt: Doubt, text: str, scheme: Scheme) -> dict[str, Any]:
    """To join or split spans takes further edits, which are in `also`."""
    first, *also = edit_records(doubt.edits, text, scheme)
    place = {"id": doubt.document, "start": doubt.start, "end": doubt.end, "text": text[doubt.start : doubt.end]}
    words = {"kind": doubt.kind, "fix": fix_of(doubt.kind, doubt.edits, text, scheme), "reason": doubt.reason}
    return {**place, "score": doubt.score, **words, **first, "also": also, "case": doubt.case}
