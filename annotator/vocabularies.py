"""What a span label can be tied to. The app that has the vocabularies enters itself here, in its `ready`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from annotator.errors import InputError
from annotator.models import Project
from annotator.text import Label, Scheme
from annotator.text.label import DICTIONARY, label_key


class Offered(NamedTuple):
    name: str  # as it stands in `Label.vocabularies`
    title: str
    has_ids: bool = True
    usual_labels: tuple[str, ...] = ()  # what its spans tend to be called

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


def with_checked_ties(project: Project, labels: Iterable[Label], before: Scheme) -> list[Label]:
    """The labels, of which each that has a vocabulary with ids takes ids.

    A dictionary need not be there: it may be uploaded after the scheme, or be deleted and brought back.
    """
    labels = list(labels)
    known = offered(project) if any(label.vocabularies for label in labels) else {}

    def checked(label: Label) -> Label:
        old = before.latest(label.id) or Label("")
        for name in set(label.vocabularies) - {*known, *old.vocabularies}:
            if not name.startswith(DICTIONARY):
                choices = ", ".join(one for one in known if not one.startswith(DICTIONARY))
                cause = f"There is no vocabulary called “{name[:80]}”. Choose from: {choices}, or {DICTIONARY}NAME."
                raise InputError(cause, field="vocabularies")
        if label.concept_ids or all(name in known and not known[name].has_ids for name in label.vocabularies):
            return label
        if old.concept_ids and set(old.vocabularies) == set(label.vocabularies):
            raise InputError(f"“{label.name}” takes ids as long as it has a vocabulary with ids.", field="concept_ids")
        return label.replace(concept_ids="optional")

    return [checked(label) if label.vocabularies and label.kind == "span" else label for label in labels]
