"""What merging two labels would do to people's work and to the gold. This only reads, and holds no lock."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotator.models import Gold, Project
from annotator.queries.label_use import current_work, holding
from annotator.queries.misfits import Misfits, misfits
from annotator.text import Annotations, Label, Scheme, Span, scheme_changes
from annotator.text.annotations import LAYERS
from annotator.text.renaming import aside, clashes
from annotator.text.scheme_checks import completed
from annotator.vocabularies import tied_to


class Clash(NamedTuple):
    """Twins that give an attribute different values."""

    attribute: str
    value: str  # the one that stays under that name
    other_value: str
    other_kept_as: str
    spans: int


@dataclass
class Moving:
    """What a merge does to people's work, or to the gold."""

    spans: int = 0  # these three count what changes label, so only that of the label's kind is used
    relations: int = 0
    categories: int = 0
    documents: int = 0
    twins: int = 0  # those in the same place as one of the other label: each pair becomes one
    collapsing: int = 0  # relations on twin spans, that become one with another or whose two ends do
    overlaps: int = 0  # pairs of spans that the other label's overlap rule would newly forbid

    @property
    def annotations(self) -> int:
        return self.spans + self.relations + self.categories


@dataclass
class MergePreview:
    work: Moving = field(default_factory=Moving)
    gold: Moving = field(default_factory=Moving)
    gold_reopened: int = 0  # documents whose gold would go back to adjudication for such overlaps
    clashes: list[Clash] = field(default_factory=list)  # the most frequent first
    misfits: Misfits = field(default_factory=Misfits)
    concepts: list[str] = field(default_factory=list)  # what becomes of ids and vocabularies, in words
    changed_ends: list[Label] = field(
        default_factory=list
    )  # the relation labels that would join others, as they would be


def preview_merge(project: Project, label: Label, target: Label) -> MergePreview:
    """Counts what merging the label into the target would do to people's work and to the gold."""
    scheme, layer = project.scheme, LAYERS[label.kind]
    then = completed(scheme_changes.merged(scheme, label, target))
    preview = MergePreview(changed_ends=[one for one in then.of_kind["relation"] if one != scheme.by_reference[one.id]])
    preview.concepts = list(_of_concepts(project, label, target, then.by_reference[target.id]))
    if label.kind == "category":  # a merge only ever widens what relations may join
        preview.misfits = misfits(project, scheme, then)
    clashing: Counter[tuple[str, str, str]] = Counter()

    def count(stored: Annotations, moving: Moving) -> int:
        now = scheme.resolved(stored)
        own = [one for one in now.layer(label.kind) if one.label == label.id]
        theirs = {one.key[0]: one for one in now.layer(label.kind) if one.label == target.id}
        twins = [(theirs[one.key[0]], one) for one in own if one.key[0] in theirs]
        setattr(moving, layer, getattr(moving, layer) + len(own))
        moving.twins += len(twins)
        if label.kind != "span":
            return 0
        clashing.update(clash for pair in twins for clash in clashes(*pair))
        if twins:
            moving.collapsing += len(now.relations) - len(then.resolved(now).relations)
        broken = _forbidden(then, then.resolved_spans(now.spans), then)
        overlaps = len(broken and broken - _forbidden(scheme, now.spans, then))
        moving.overlaps += overlaps
        return overlaps

    documents = set()
    for stored, document in holding(project, scheme, [label], current_work(project), "document"):
        count(stored, preview.work)
        documents.add(document)
    preview.work.documents = len(documents)
    for stored, origin in holding(project, scheme, [label], Gold.objects.of(project), "origin"):
        preview.gold.documents += 1
        preview.gold_reopened += bool(count(stored, preview.gold)) and origin != Gold.Origin.IMPORTED
    preview.clashes = [Clash(*clash, aside(clash[0], label.name), spans) for clash, spans in clashing.most_common()]
    return preview


def _of_concepts(project: Project, label: Label, target: Label, merged: Label) -> Iterator[str]:
    if merged.concept_ids:
        rules = ((one.name, one.concept_ids or "not used") for one in (label, target))
        now = " and ".join(f"{rule} for “{name}”" for name, rule in rules)
        yield f"Concept ids are now {now}. They will be {merged.concept_ids} for “{target.name}”. Spans keep their ids."
    if label.vocabularies:
        yield f"“{target.name}” will be tied to: {'; '.join(tied_to(project, [merged])[merged.id])}."


def _forbidden(scheme: Scheme, spans: Sequence[Span], then: Scheme) -> set[frozenset[Any]]:
    """The pairs that the scheme's overlap rules forbid, named as they would be after the merge."""
    pairs = scheme.conflicts(spans)
    return {frozenset((span.pieces, then.by_reference[span.label].id) for span in pair) for pair in pairs}
