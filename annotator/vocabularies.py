"""What a span label can be tied to. The app that has the vocabularies enters itself here, in its `ready`."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from annotator.errors import InputError
from annotator.models import Project
from annotator.text import Label
from annotator.text.concepts import NO_CONCEPT, canonical, split_ids
from annotator.text.label import DICTIONARY, label_key


class Offered(NamedTuple):
    name: str  # as it stands in `Label.vocabularies`
    title: str
    has_ids: bool = True
    usual_labels: tuple[str, ...] = ()  # what its spans tend to be called
    prefix: str = ""  # what its ids have before the colon, where that is known

    def fits(self, label_name: str) -> bool:
        key = label_key(label_name.replace("_", " "))
        return any(key in (usual, f"{usual}s", f"{usual}es") for usual in map(label_key, self.usual_labels))


LISTS: list[Callable[[Project], Iterable[Offered]]] = []


def offered(project: Project) -> dict[str, Offered]:
    """By name: the project's dictionaries that have ids, and the shipped vocabularies."""
    return {one.name: one for listed in LISTS for one in listed(project)}


def tied_to(project: Project, labels: Iterable[Label]) -> dict[str, list[str]]:
    """By the id of each label that has any, what people call its vocabularies."""
    tied = [label for label in labels if label.vocabularies]
    known = offered(project) if tied else {}
    return {label.id: [title_of(name, known) for name in label.vocabularies] for label in tied}


def title_of(name: str, known: dict[str, Offered]) -> str:
    return known[name].title if name in known else f"{name.removeprefix(DICTIONARY)} (not among the dictionaries now)"


def other_kind_of_ids(project: Project, label: Label, concepts: Iterable[str]) -> str:
    """Says so if most of these ids are of a kind that none of the label's vocabularies gives."""
    known = offered(project) if label.vocabularies and label.concept_ids else {}
    own = {known[name].prefix for name in label.vocabularies if name in known and known[name].has_ids}
    if not own or "" in own:
        return ""
    ids = sorted({one for concept in concepts for one in split_ids(canonical(concept))} - {NO_CONCEPT})
    others = [one for one in ids if one.partition(":")[0] not in own]
    if 2 * len(others) <= len(ids):
        return ""
    [(usual, _)] = Counter(one.rpartition(":")[0] for one in others).most_common(1)
    example = next(one for one in others if one.rpartition(":")[0] == usual)
    return (
        f"“{label.name}” has ids like {example[:60]}, but its vocabulary gives {' and '.join(sorted(own))} ids, "
        "so one concept may get two ids"
    )


def with_checked_ties(project: Project, label: Label, old: Label | None = None) -> Label:
    """The label, which comes to take ids if it is newly tied to a vocabulary that has them.

    A dictionary need not be there: it may be uploaded after the scheme, or be deleted and brought back.
    """
    had, took_ids = (set(old.vocabularies), old.concept_ids) if old else (set(), "")
    if old and set(label.vocabularies) == had:
        return label.replace(vocabularies=old.vocabularies)  # a form sends them in its own order
    if not (new := set(label.vocabularies) - had) or label.kind != "span":
        return label
    known = offered(project)
    for name in sorted(new - known.keys()):
        if not name.startswith(DICTIONARY):
            choices = ", ".join(one for one in known if not one.startswith(DICTIONARY))
            cause = f"There is no vocabulary called “{name[:80]}”. Choose from: {choices}, or {DICTIONARY}NAME."
            raise InputError(cause, field="vocabularies")
    brings_ids = any(name not in known or known[name].has_ids for name in new)
    return label.replace(concept_ids="optional") if brings_ids and not (label.concept_ids or took_ids) else label
