"""The linker of a command, whose vocabularies are those of its pipeline."""

from collections import defaultdict
from collections.abc import Callable, Collection

from annotator.text import Document, Span
from preannotate.linker.filling import filled
from preannotate.linker.linker import Linker
from preannotate.pipeline import Link, Pipeline
from preannotate.sources import label_named
from preannotate.sources.entries import Entry
from preannotate.vocabularies.as_source import VocabularySource
from preannotate.vocabularies.index import Index

LabelFor = Callable[[str], str | None]  # from the pipeline's labels to the corpus's


def vocabularies_in(pipeline: Pipeline) -> list[VocabularySource]:
    return [one for one in pipeline.dictionaries if isinstance(one, VocabularySource) and one.vocabulary.has_ids]


def shipped_indexes(
    pipeline: Pipeline, label_for: LabelFor = str, labels: Collection[str] = ()
) -> dict[str, list[Index]]:
    """By label. A vocabulary that was given without one, and whose usual one the corpus lacks, serves all `labels`."""
    indexes = defaultdict(list)
    for source in vocabularies_in(pipeline):
        own = label_for(label_named(source.label, pipeline.scheme).reference)
        for label in [own] if own else labels if source.is_for_any_label else ():
            indexes[label].append(source.vocabulary.index())
    return dict(indexes)


def all_indexes(pipeline: Pipeline, label_for: LabelFor, labels: Collection[str]) -> dict[str, list[Index]]:
    """The shipped ones, and one more for each label that gets ids from dictionaries."""
    entries = defaultdict[str, list[Entry]](list)
    for dictionary in (one for one in pipeline.dictionaries if not isinstance(one, VocabularySource)):
        for entry in (one for one in dictionary.index.entries if one.concept):
            if (label := dictionary.labelling.label(entry.names[0], entry)) and (name := label_for(label.reference)):
                entries[name].append(entry)
    indexes = shipped_indexes(pipeline, label_for, labels)
    return indexes | {label: [*indexes.get(label, ()), Index.of(own)] for label, own in entries.items()}


def linking(pipeline: Pipeline) -> Link | None:
    """For `Pipeline.annotated`. A vocabulary's match has the id of any concept with that name, so it is linked anew."""
    if not (names := {source.name for source in vocabularies_in(pipeline)}):
        return None
    linker = Linker(indexes := shipped_indexes(pipeline))

    def link(document: Document, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        kept = {span.key for span in document.spans}
        spans = tuple(one.replace(concept="") if one.source in names and one.key not in kept else one for one in spans)
        linked = filled(linker, document.replace(spans=spans))
        return tuple(new if new.label in indexes else old for old, new in zip(spans, linked, strict=True))

    return link
