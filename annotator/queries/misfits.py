"""How much existing work a change to the scheme leaves outside it. Such work is never deleted. This only reads."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product

from annotator import wording
from annotator.models import Gold, Project
from annotator.queries.label_use import current_work, holding
from annotator.text import Annotations, Category, Label, Relation, Scheme
from annotator.text.annotations import A, End


@dataclass
class Misfit:
    relations: int = 0  # whose label may not join their ends
    documents: int = 0  # in which someone has several categories of a group that takes one


@dataclass
class Misfits:
    work: Misfit = field(default_factory=Misfit)
    gold: Misfit = field(default_factory=Misfit)
    labels: set[str] = field(default_factory=set)  # the ids of those relations' labels

    def in_words(self) -> str:
        """Empty, if everything fits."""
        parts = []
        for where, misfit in (("in people's work", self.work), ("in the gold", self.gold)):
            if misfit.relations:
                parts.append(f"{wording.some(misfit.relations, 'relation')} {where}")
            if misfit.documents:
                parts.append(
                    f"{wording.some(misfit.documents, 'document')} {where} with several categories of a one-of group"
                )
        return wording.listed(parts)


def misfits(project: Project, before: Scheme, after: Scheme) -> Misfits:
    """What fits the first scheme and not the second."""
    found = Misfits()
    if not (labels := _stricter(before, after)):
        return found
    for misfit, rows in ((found.work, current_work(project)), (found.gold, Gold.objects.of(project))):
        documents = set()
        for stored, document in holding(after, labels, rows, "document"):
            links = {after.with_todays_ids(one).key for one in _newly(_unfit_relations, before, after, stored)}
            misfit.relations += len(links)
            found.labels.update(label for _, label in links)
            if _newly(_rival_categories, before, after, stored):
                documents.add(document)
        misfit.documents = len(documents)
    return found


def _stricter(before: Scheme, after: Scheme) -> list[Label]:
    """The labels whose annotations may have stopped fitting, so that most changes read no work at all."""

    def rules(label: Label) -> object:
        ends = [{span_id for _, span_id in ties} for ties in (label.head_ids, label.tail_ids)]
        return ends, label.directed, label.group.one_of and label.group.name

    merges = [{label.id for label in scheme.merged} for scheme in (before, after)]
    return [
        label
        for label in after.active
        if (label.heads or label.tails or label.group.one_of) and label.id in before.by_reference
        if merges[0] != merges[1] or rules(label) != rules(before.by_reference[label.id])
    ]


def _newly(
    faults: Callable[[Scheme, Annotations], Iterator[A]], before: Scheme, after: Scheme, stored: Annotations
) -> set[A]:
    now = set(faults(after, stored))
    return now and now - set(faults(before, stored))


def _unfit_relations(scheme: Scheme, stored: Annotations) -> Iterator[Relation]:
    names: dict[End, set[str]] = defaultdict(set)
    for span in stored.spans:
        ends: list[End] = [span.key, *span.concepts]
        for end in ends:
            names[end].add(scheme.by_reference[span.label].name)
    for relation in stored.relations:
        label, pairs = scheme.by_reference[relation.label], list(product(names[relation.head], names[relation.tail]))
        if pairs and not any(label.joins(*pair) for pair in pairs):
            yield relation


def _rival_categories(scheme: Scheme, stored: Annotations) -> Iterator[Category]:
    labels = {one: scheme.by_reference[one.label] for one in stored.categories}
    groups = Counter(label.group for label in set(labels.values()))
    return (one for one, label in labels.items() if label.group.one_of and groups[label.group] > 1)
