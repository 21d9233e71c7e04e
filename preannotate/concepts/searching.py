"""A search for a concept as someone types. It is a look-up: the team's choices play no part."""

from annotator.models import Project
from annotator.text import Label
from annotator.text.concepts import JOINER, canonical
from annotator.text.span import NO_CONCEPT
from preannotate.concepts.answers import Found, OfferedConcept
from preannotate.concepts.building import Missing, ready
from preannotate.concepts.describing import SYNONYMS, describe
from preannotate.concepts.indexes import Library
from preannotate.project_dictionaries import Terms
from preannotate.vocabularies.search import search

MOST = 10
_ELSEWHERE = 0.9  # what a hit counts for in a dictionary that the label's ids do not come from


def find(project: Project, label: Label, query: str) -> Found:
    """The best first. A typed id comes before all, also one that no vocabulary has."""
    typed = [OfferedConcept(id)] if _is_id(id := canonical(query)) else []
    if not label.concept_ids:
        return Found(_distinct([*_in_dictionaries(project, query), *typed]), False)
    wanted = Library(project).of(label)
    (own, own_missing), (others, others_missing) = ready(project, wanted.linking), ready(project, wanted.others)
    try:
        hits = [
            OfferedConcept(hit.concept.id, score=round(hit.score * weight, 3), matched=hit.name)
            for indexes, weight in ((own, 1.0), (others, _ELSEWHERE))
            for index in indexes
            for hit in search(index, query, MOST)
        ]
        results = _distinct([*typed, *sorted(hits, key=lambda one: -one.score)])
        describe([*own, *others], results)
    except Missing:
        return Found(typed, True)
    return Found(results, own_missing or others_missing)


def _is_id(spelled: str) -> bool:
    """Words and numbers are not: "type 2" is sought among the names."""
    parts = (part.partition(":") for part in spelled.split(JOINER))
    return " " not in spelled and all(prefix == NO_CONCEPT or (prefix and code) for prefix, _, code in parts)


def _in_dictionaries(project: Project, query: str) -> list[OfferedConcept]:
    """A label that takes no ids is worth no index."""
    return [
        OfferedConcept(canonical(entry.concept), entry.names[0], list(entry.names[1 : SYNONYMS + 1]), matched=term)
        for term, entry, *_ in Terms(project, query, with_concept=True)[:MOST]
    ]


def _distinct(offered: list[OfferedConcept]) -> list[OfferedConcept]:
    first: dict[str, OfferedConcept] = {}
    for one in offered:
        first.setdefault(one.id, one)
    return list(first.values())[:MOST]
