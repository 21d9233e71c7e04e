"""`agree`, for Python and for the command."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from annotator import formats
from annotator.errors import InputError
from annotator.formats.reading.answers import notices_for
from annotator.formats.reading.categories import labelled
from annotator.text import Document
from annotator.text.layers import TRAITS, Layer
from forelabel.library.documents import AnyPath, Source, choose, documents_in, existing, path_in, warn
from forelabel.library.files import scheme_in, several
from metrics.measures.files import ById, by_annotator, curation_apart, sharing
from metrics.measures.matches import MatchCriterion
from metrics.measures.summary import shared_documents, summarise

MATCHES = ("lenient", "strict")


def agree(
    *inputs: Source,
    layer: Layer = "spans",
    match: MatchCriterion = "lenient",
    by_sentence: bool = False,
    annotators: Sequence[str] = (),
    scheme: AnyPath | None = None,
    format: str = "",
    encoding: str = "",
    category_columns: Sequence[str] = (),
) -> dict[str, Any]:
    """The agreement between annotators, as `forelabel agree --json` prints it.

    `micro_f` is the main figure, from 0 to 1, with its `interval`. Where it is None, `note` says why. `pairs` and
    `labels` have the same for each pair of people and each label.

    Args:
        inputs: One for each annotator, or one that names several: paths, or lists of documents. They are joined by id.
        layer: "spans", "concepts", "attributes", "relations" or "categories".
        match: "lenient" counts an overlap with the same label, and "strict" does not.
        by_sentence: Cuts texts that were labelled whole into sentences, and leaves out an SPC's headings.
        annotators: Compares only these.
        scheme: A file of labels, which says which relations have no direction and which categories exclude each other.
        format, encoding, category_columns: As in `read`, for the inputs that are paths.
    """
    choose("layer", layer, TRAITS)
    choose("match", match, MATCHES)
    labels = scheme_in(None if scheme is None else existing(scheme))
    notices = notices_for(labels)
    options = formats.ReadOptions(format, category_columns=several(category_columns), encoding=encoding)
    named = [
        (path_in(source) or Path(f"input {number}"), documents_in(source, notices, options))
        for number, source in enumerate(inputs, 1)
    ]
    people = work_by_annotator(named)
    curation_apart(people, notices, several(annotators))
    warn(notices.lines())
    people = chosen_annotators(people, several(annotators))
    figures = summarise(list(people), shared_documents(people, layer, labels, by_sentence), layer, labels, match)
    return msgspec.json.decode(msgspec.json.encode(figures))


def work_by_annotator(inputs: Iterable[tuple[Path, Iterable[Document]]]) -> dict[str, ById]:
    """Each name's documents, by id."""
    firsts = ById()
    return by_annotator([(path, list(sharing(labelled(documents), firsts))) for path, documents in inputs])


def chosen_annotators(annotators: dict[str, ById], chosen: Collection[str]) -> dict[str, ById]:
    """Those with these names, or all. There have to be two."""
    if unknown := set(chosen) - set(annotators):
        raise InputError(f"there is no annotator {min(unknown)}; the inputs have {', '.join(annotators)}")
    annotators = {name: documents for name, documents in annotators.items() if not chosen or name in chosen}
    if len(annotators) < 2:
        raise InputError("this needs two annotators: give an input for each, or one that names several")
    return annotators
