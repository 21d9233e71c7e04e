"""Decides whose work each name in each file is, so that two people never become one, nor one person two."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, count, islice
from typing import NamedTuple

from annotator.actions.importing.matching import Matching
from annotator.actions.importing.reading import Signature
from annotator.actions.importing.staging import Stage
from annotator.errors import InputError
from annotator.formats import Notices
from annotator.models import Project, User, Worksheet
from annotator.models.documents import Credit
from annotator.models.people import name_key
from annotator.queries.people import MAX_NAME, called, clean_name
from annotator.text import Annotations, Span
from annotator.text.concepts import agreement_key
from annotator.text.label_mapping import LabelMapping

COMPARED_DOCUMENTS = 500
ENOUGH_TO_RECOGNISE = 10  # documents with the same annotations, where not even the file's name is the same


class _Likeness(NamedTuple):
    """Of a file's work and someone's earlier imports, on the documents that both have and either marked."""

    same: int
    different: int


def credit_people(project: Project, stage: Stage, mapping: LabelMapping, notices: Notices) -> dict[Signature, str]:
    """The name of each signature's person, who may have no account yet. It is empty for what is nobody's work."""
    chosen = _chosen(stage)
    crediting = _Crediting(project, stage, mapping, notices)
    people = crediting.people = {one: chosen.get(one) or crediting.stated(one) for one in stage.signatures}
    for signature in stage.signatures:
        if not people[signature] and not is_unlabelled_rest(stage, signature):
            people[signature] = crediting.guessed(signature)
    for one, other in _clashes(stage, people):
        if name_key(people[one]) == name_key(people[other]) and not (one in chosen and other in chosen):
            apart = one if other in chosen else other
            people[apart] = crediting.unused(apart.file if not apart.name else f"{people[apart]} in {apart.file}")
            message = f"Files kept apart as two people's, since their {stage.survey.noun} differ"
            notices.add(message, f"{one.key} and {other.key}")
    return {signature: person and _usable(person) for signature, person in people.items()}


def _usable(name: str) -> str:
    try:
        return clean_name(name)
    except InputError as error:
        raise InputError(error.cause, place=f"annotator {name[:60]!r}") from None


def _chosen(stage: Stage) -> dict[Signature, str]:
    """The lead names a signature as “FILE: NAME”, or all those with one name or in one file by that alone."""
    said = {name_key(key): person for key, person in stage.options.people.items() if person}
    ways = {one: [name_key(way) for way in (one.key, one.name, one.file)] for one in stage.signatures}
    if (unknown := said.keys() - {way for own in ways.values() for way in own}) and not stage.options.only_annotator:
        there = "; ".join(one.key for one in stage.signatures)
        raise InputError(f"The files have no name “{min(unknown)}”. They have: {there}.")
    chosen = {}
    for signature, (key, name, file) in ways.items():
        if key == file and is_unlabelled_rest(stage, signature):
            continue
        if person := said.get(key) or said.get(name) or said.get(file):
            chosen[signature] = person
    return chosen


def is_unlabelled_rest(stage: Stage, signature: Signature) -> bool:
    """Beside people's work, a tool's export holds the documents that nobody has done, bare or with predictions."""
    beside_names = any(one.name and one.file == signature.file for one in stage.signatures)
    return not signature.name and beside_names and signature not in stage.marking


def _clashes(stage: Stage, people: dict[Signature, str]) -> list[tuple[Signature, Signature]]:
    """Pairs that would be one person, who would then have two different copies of a document."""
    uses = Counter(map(name_key, people.values()))
    sharing = {one.key: one for one, person in people.items() if person and uses[name_key(person)] > 1}
    pairs = (
        (sharing[one.annotator], sharing[other.annotator])
        for copies in stage.copies_by(list(sharing), at_least=2)
        for one, other in combinations(copies, 2)
        if one.annotator != other.annotator and one.annotations != other.annotations
    )
    return list(dict.fromkeys(pairs)) if sharing else []


def _without_stamps(file: str) -> list[str]:
    """What two exports' names have in common, such as project-1-at-2025-03-01-09-15-1f3a9c2e.json."""
    return [word for word in re.findall(r"[^\W_]+", file.casefold()) if word.isalpha()]


class _Crediting:
    def __init__(self, project: Project, stage: Stage, mapping: LabelMapping, notices: Notices) -> None:
        self.project, self.stage, self.mapping, self.notices = project, stage, mapping, notices
        self.people: dict[Signature, str] = {}
        earlier = Credit.objects.filter(upload__project=project, upload__undone_at=None)
        self._earlier = list(earlier.select_related("user").order_by("-id"))

    def stated(self, signature: Signature) -> str:
        """Who the file or the option says that it is, if either does."""
        if signature.name and not signature.is_number:
            before = (credit.user.username for credit in self._earlier if credit.name == signature.name)
            return next(before, signature.name)
        is_one_persons = not signature.is_number or self._is_only_name(signature)
        return self.stage.options.annotator if is_one_persons and not is_unlabelled_rest(self.stage, signature) else ""

    def guessed(self, signature: Signature) -> str:
        """Someone whose earlier work this only adds to, or else a new name after the file's.

        A guess replaces nothing: one person's corrections look just like two people who mostly agree.
        """
        name = signature.file if signature.fallback.isdecimal() else signature.fallback
        if signature.is_number and not self._is_only_name(signature):
            name = f"{name} #{signature.name}"
        compared = [(user, least, self._likeness(signature, user)) for user, least in self._candidates(signature, name)]
        alike = {user: like for user, least, like in compared if like.same >= least}
        closest = sorted(alike, key=lambda user: -alike[user].same)
        if fitting := [user for user in closest if not alike[user].different]:
            return fitting[0].username
        if compared or signature.is_number:
            name = self.unused(name)
        if closest:
            message = f"Work kept apart from an earlier import, since their {self.stage.survey.noun} differ"
            self.notices.add(message, f"“{name}” is not taken for “{closest[0]}”; if it is their later work, name them")
        return name

    def unused(self, name: str) -> str:
        name = name[-(MAX_NAME - 10) :]
        taken = set(map(name_key, self.people.values()))
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        return next(one for one in names if name_key(one) not in taken and not called(one))

    def _is_only_name(self, signature: Signature) -> bool:
        return not any(one.name and one.file == signature.file and one != signature for one in self.stage.signatures)

    def _candidates(self, signature: Signature, name: str) -> Iterator[tuple[User, int]]:
        """Who it might be, each with how many documents must be the same to believe it."""
        found = []
        for credit in (credit for credit in self._earlier if credit.name == signature.name):
            if credit.file == signature.file:
                found.append((credit.user, 0))
            elif signature.is_number and _without_stamps(credit.file) == _without_stamps(signature.file):
                found.append((credit.user, ENOUGH_TO_RECOGNISE))
        members = User.objects.filter(memberships__project=self.project)
        if signature.is_number:  # before version 0.3, the number became the name
            found += [(user, ENOUGH_TO_RECOGNISE) for user in members.filter(username=signature.name)]
        found += [
            (user, 0) for user in (members if signature.is_number else User.objects).filter(name_key=name_key(name))
        ]
        taken = set(map(name_key, self.people.values())) if signature.is_number else set()
        return ((user, least) for user, least in dict.fromkeys(found) if user.name_key not in taken)

    def _likeness(self, signature: Signature, user: User) -> _Likeness:
        earlier = Worksheet.objects.of(self.project).filter(user=user, imported=True)
        if not earlier.exists():
            return _Likeness(0, 0)
        incoming, verdicts = self.stage.copies_by([signature.key]), Counter[bool]()
        matching = Matching(self.project, Notices())
        # That nothing differs takes the whole file to show.
        while verdicts.total() < COMPARED_DOCUMENTS or not verdicts[False]:
            if not (some := list(islice(incoming, COMPARED_DOCUMENTS))):
                break
            now = {stored.id: copies[0].annotations for stored, copies in matching.sort(some)[1]}
            for document, before in earlier.filter(document__in=now).values_list("document", "shown"):
                if now[document] or before:
                    ours = self.mapping.scheme.resolved(self.mapping.stored(now[document]))
                    theirs = self.project.scheme.resolved(before)
                    verdicts[_compared(ours) == _compared(theirs)] += 1
        return _Likeness(verdicts[True], verdicts[False])


def _compared(work: Annotations) -> Annotations:
    """An earlier release stored ids as the file spelled them, and a mention's parts as its note."""
    work = work.bare()
    return Annotations(tuple(map(_compared_span, work.spans)), work.relations, work.categories)


def _compared_span(span: Span) -> Span:
    attributes = {name: value for name, value in span.attributes.items() if name != "note" or "|" not in value}
    return span.replace(attributes=attributes, concept=agreement_key(span.concept))
