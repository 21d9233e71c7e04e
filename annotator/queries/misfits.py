"""How much existing work a change to the scheme leaves outside it. Such work is never deleted. This only reads."""

from dataclasses import dataclass, field

from annotator import wording
from annotator.models import Gold, Project
from annotator.queries.label_use import current_work, holding
from annotator.text import Annotations, Label, Scheme
from annotator.text.label_mapping import forbidden_relations, overfull_groups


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
    gold = Gold.objects.of(project)
    if len(before.merged) != len(after.merged):  # the gold that was made here is then made again, from the work
        gold = gold.filter(made_from=None)
    for misfit, rows in ((found.work, current_work(project)), (found.gold, gold)):
        documents = set()
        for stored, document in holding(project, after, labels, rows, "document"):
            unfit = set(forbidden_relations(after, stored))
            links = {
                after.with_todays_ids(one).key for one in unfit and unfit - set(forbidden_relations(before, stored))
            }
            misfit.relations += len(links)
            found.labels.update(label for _, label in links)
            if _overfull(after, stored) > _overfull(before, stored):
                documents.add(document)
        misfit.documents = len(documents)
    return found


def _overfull(scheme: Scheme, stored: Annotations) -> int:
    return len(overfull_groups(scheme, scheme.resolved(Annotations(categories=stored.categories))))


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
