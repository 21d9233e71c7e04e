"""What ids are called, and what stands beside a concept that is offered."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from annotator.models import Project
from annotator.text.concepts import split_ids
from preannotate.concepts.answers import OfferedConcept
from preannotate.concepts.building import Missing, ReadOnly, ready
from preannotate.concepts.indexes import Library, distinct, shipped_folder
from preannotate.vocabularies.concept import Concept
from preannotate.vocabularies.index import Index
from preannotate.vocabularies.names import words_of
from preannotate.vocabularies.shipped import vocabularies_for

SYNONYMS = 4
_LONGEST_SYNONYM = 60  # beyond this it is a formula


def names_of(project: Project, ids: Collection[str]) -> dict[str, str]:
    """For `annotator.concept_names`. An index that is not there yet gives no names.

    After the project's own come the shipped ones that the installation happens to have. None is built for this.
    """
    own = ready(project, Library(project).all)[0]
    shipped = (one.index(shipped_folder()) for one in vocabularies_for(ids))
    try:
        return names_in(distinct(own, (ReadOnly(index) for index in shipped if index.is_built)), ids)
    except Missing:
        return {}


def known_among(project: Project, ids: Iterable[str]) -> list[OfferedConcept]:
    """Those of the ids that the project's indexes have, each with its name, synonyms and parents."""
    concepts = [OfferedConcept(one) for one in ids]
    with suppress(Missing):
        describe(ready(project, Library(project).all)[0], concepts)
    return [one for one in concepts if one.name]


def names_in(indexes: Sequence[Index], ids: Iterable[str]) -> dict[str, str]:
    return {id: concept.name for id, concept in _looked_up(indexes, ids).items()}


def describe(indexes: Sequence[Index], offered: Sequence[OfferedConcept]) -> None:
    """Fills in each one's name, synonyms and parents. Several ids have only their names."""
    known = _looked_up(indexes, (part for one in offered for part in split_ids(one.id)))
    above = names_in(indexes, (parent for concept in known.values() for parent in concept.parents))
    for one in offered:
        if concept := known.get(one.id):
            one.name, one.synonyms = concept.name, _telling(concept)
            one.parents = [above[parent] for parent in concept.parents if parent in above]
        elif any(part in known for part in split_ids(one.id)):
            one.name = " + ".join(known[part].name if part in known else part for part in split_ids(one.id))


def _looked_up(indexes: Sequence[Index], ids: Iterable[str]) -> dict[str, Concept]:
    """The first index that has an id has the word."""
    found: dict[str, Concept] = {}
    wanted = set(ids)
    for index in indexes:
        if lacking := wanted - found.keys():
            found |= index.get(lacking)
    return found


def _telling(concept: Concept) -> list[str]:
    """A few synonyms that say something new: no plural, and no "Failure, Renal" beside "Renal Failure"."""
    seen, chosen = {frozenset(words_of(concept.name))}, []
    for name in sorted(concept.synonyms, key=lambda name: ", " in name):
        if len(name) <= _LONGEST_SYNONYM and (words := frozenset(words_of(name))) not in seen:
            seen.add(words)
            chosen.append(name)
        if len(chosen) == SYNONYMS:
            break
    return chosen
