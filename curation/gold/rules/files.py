"""Gold by rule for documents from files, whose spans carry label names."""

from collections.abc import Iterator, Mapping
from itertools import chain

from annotator.text import Document, Label, Scheme
from annotator.text.crowding import crowded
from annotator.text.gold_marks import marked
from annotator.text.label import Overlap
from annotator.text.scheme import widen_overlaps
from curation.gold.rules.deciding import Decider, Decision
from curation.gold.rules.dictionary_judge import DictionaryJudge
from curation.gold.rules.votes import MarkedText
from curation.gold.rules.weighing import RuleSettings
from metrics.measures.files import ById
from preannotate.pipeline import Pipeline, in_steps


def decided_documents(
    annotators: Mapping[str, ById], settings: RuleSettings, known: Scheme, pipeline: Pipeline
) -> Iterator[tuple[Document, Decision]]:
    """Each document with its gold, in the order in which the inputs first name them."""
    scheme, names = _scheme_of(annotators, known)
    renames = any(name != label for name, label in names.items())
    copies: dict[str, dict[int, Document]] = {}
    for person, documents in enumerate(annotators.values()):
        for id, document in documents.items():
            if renames:
                document = document.replace(spans=tuple(s.replace(label=names[s.label]) for s in document.spans))
            copies.setdefault(id, {})[person] = document
    # The texts may differ in white space at the end.
    longest = [max(own.values(), key=lambda document: len(document.text)) for own in copies.values()]
    labelled = [
        MarkedText(document.text, {person: copy.spans for person, copy in own.items()})
        for document, own in zip(longest, copies.values(), strict=True)
    ]
    decider = Decider(settings, labelled, scheme, DictionaryJudge(pipeline, scheme))
    for document, decision in zip(longest, chain.from_iterable(map(decider.decide, in_steps(labelled))), strict=True):
        meta = marked(document.meta, decision.origin)
        yield document.replace(spans=tuple(decision.gold), annotator="", meta=meta), decision


def _scheme_of(annotators: Mapping[str, ById], known: Scheme) -> tuple[Scheme, dict[str, str]]:
    """A scheme with every label in the files, and each one's name in it.

    As in an import, a label that `known` lacks allows what the annotators did with it, and case is ignored.
    """
    used: set[str] = set()
    overlaps: dict[str, Overlap] = {}
    for documents in annotators.values():
        for document in documents.values():
            used.update(span.label for span in document.spans)
            if len(document.spans) > 1 and not crowded(document.spans):
                widen_overlaps(overlaps, document.spans)
    unknown = {name.strip().casefold(): name for name in sorted(used, reverse=True) if not known.find(name)}
    scheme = Scheme((*known.labels, *(Label(name, overlap=overlaps.get(name, "none")) for name in unknown.values())))
    return scheme, {name: label.name if (label := scheme.find(name)) else name for name in used}
