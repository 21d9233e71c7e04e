"""Gold by rule for documents from files, whose annotations carry label names."""

from collections.abc import Iterator, Mapping
from itertools import chain

from annotator.text import Annotations, Document, Label, Relation, Scheme
from annotator.text.annotations import Kind, kind_of
from annotator.text.crowding import crowded
from annotator.text.gold_marks import marked
from annotator.text.label import Overlap
from annotator.text.scheme import widen_overlaps
from curation.gold.rules.deciding import Decider
from curation.gold.rules.decision import Decision
from curation.gold.rules.dictionary_judge import DictionaryJudge
from curation.gold.rules.votes import MarkedText
from curation.gold.rules.weighing import RuleSettings
from metrics.measures.files import ById
from preannotate.pipeline import Pipeline
from preannotate.steps import in_steps

Names = Mapping[tuple[Kind, str], str]  # for each label as a file spells it, its name in the scheme


def decided_documents(
    annotators: Mapping[str, ById], settings: RuleSettings, known: Scheme, pipeline: Pipeline
) -> Iterator[tuple[Document, Decision]]:
    """Each document with its gold, in the order in which the inputs first name them."""
    scheme, names = _scheme_of(annotators, known)
    renames = any(name != label for (_, name), label in names.items())
    copies: dict[str, dict[int, Document]] = {}
    for person, documents in enumerate(annotators.values()):
        for id, document in documents.items():
            if renames:
                document = document.annotated(_renamed(document.annotations, names))
            copies.setdefault(id, {})[person] = document
    # The texts may differ in white space at the end.
    longest = [max(own.values(), key=lambda document: len(document.text)) for own in copies.values()]
    labelled = [
        MarkedText.of(document.text, {person: _read(scheme, copy) for person, copy in own.items()}).spell_ids_alike(
            scheme
        )
        for document, own in zip(longest, copies.values(), strict=True)
    ]
    decider = Decider(settings, labelled, scheme, DictionaryJudge(pipeline, scheme))
    for document, decision in zip(longest, chain.from_iterable(map(decider.decide, in_steps(labelled))), strict=True):
        meta = marked(document.meta, decision.origin)
        yield document.annotated(decision.annotations, annotator="", meta=meta), decision


def undecided_of(decision: Decision) -> Annotations:
    """What is undecided, with the spans that its relations stand on."""
    ends = {end for one in decision.undecided if isinstance(one, Relation) for end in one.ends}
    return Annotations.of([*decision.undecided, *(one for one in (*decision.gold, *decision.out) if one.key in ends)])


def _read(scheme: Scheme, document: Document) -> Annotations:
    return scheme.resolved(document.annotations) if document.relations else document.annotations


def _renamed(given: Annotations, names: Names) -> Annotations:
    moved = given.map_spans(lambda span: span.replace(label=names["span", span.label]))
    others = [one.replace(label=names[kind_of(one), one.label]) for one in moved.all[len(moved.spans) :]]
    return Annotations.of([*moved.spans, *others])


def _scheme_of(annotators: Mapping[str, ById], known: Scheme) -> tuple[Scheme, Names]:
    """A scheme with every label in the files, and each one's name in it.

    As in an import, a label that `known` lacks allows what the annotators did with it, and case is ignored.
    """
    used: set[tuple[Kind, str]] = set()
    overlaps: dict[str, Overlap] = {}
    with_ids: set[tuple[Kind, str]] = set()
    for documents in annotators.values():
        for document in documents.values():
            used.update((kind_of(one), one.label) for one in document.annotations.all)
            with_ids.update(("span", span.label) for span in document.spans if span.concept)
            if len(document.spans) > 1 and not crowded(document.spans):
                widen_overlaps(overlaps, document.spans)
    unknown = {
        (kind, name.strip().casefold()): Label(
            name,
            kind=kind,
            overlap=overlaps.get(name, "none"),
            concept_ids="optional" if (kind, name) in with_ids else "",
        )
        for kind, name in sorted(used, reverse=True)
        if not known.find(name, kind)
    }
    scheme = Scheme((*known.labels, *unknown.values()))
    return scheme, {(kind, name): label.name if (label := scheme.find(name, kind)) else name for kind, name in used}
