"""A search for a concept as someone types. It is a look-up: the team's choices play no part."""

from annotator.models import Project
from annotator.text import Label
from annotator.text.concepts import canonical, has_prefixes
from annotator.text.folding import phrase_key
from preannotate.concepts.answers import Found, OfferedConcept
from preannotate.concepts.building import Missing, ready
from preannotate.concepts.describing import SYNONYMS, describe
from preannotate.concepts.indexes import Indexes, Library
from preannotate.project_dictionaries import Terms
from preannotate.sources.entries import Entry
from preannotate.vocabularies.search import search

MOST = 10
_ELSEWHERE = 0.9  # what a hit counts for in a dictionary that the label's ids do not come from
_ELSEWHERE_IN_PART = 0.6


def find(project: Project, label: Label, query: str) -> Found:
    """The best first. A typed id comes before all, also one that no vocabulary has."""
    spelled = canonical(query)
    typed = [OfferedConcept(spelled)] if has_prefixes(spelled) else []
    # The dictionaries of a label that takes no ids are worth no index.
    plain = [] if label.concept_ids else _in_dictionaries(project, query)
    wanted = Library(project).of(label) if label.concept_ids or label.vocabularies else Indexes([], [])
    own, own_missing = ready(project, wanted.linking)
    others, others_missing = ready(project, wanted.others if label.concept_ids else ())
    try:
        hits = [
            OfferedConcept(hit.concept.id, score=round(hit.score * weight, 3), matched=hit.name)
            for indexes, weight in ((own, 1.0), (others, _ELSEWHERE))
            for index in indexes
            for hit in search(index, query, MOST)
        ]
        named = [one for one in plain if one.id == spelled]
        results = _distinct([*named, *typed, *sorted([*hits, *plain], key=lambda one: -one.score)])
        describe([*own, *others], results)
    except Missing:
        return Found(_distinct([*typed, *plain]), True)
    return Found(results, own_missing or others_missing)


def _in_dictionaries(project: Project, query: str) -> list[OfferedConcept]:
    """Those with a name that is the query, starts with it or has such a word. They keep their order."""

    def offered(term: str, entry: Entry) -> OfferedConcept:
        name, *synonyms = entry.names[: SYNONYMS + 1]
        score = _ELSEWHERE if phrase_key(term) == phrase_key(query) else _ELSEWHERE_IN_PART
        return OfferedConcept(canonical(entry.concept), name, synonyms, score=score, matched=term)

    return [offered(one.term, one.entry) for one in Terms(project, query, with_concept=True)[:MOST]]


def _distinct(offered: list[OfferedConcept]) -> list[OfferedConcept]:
    first: dict[str, OfferedConcept] = {}
    for one in offered:
        first.setdefault(one.id, one)
    return list(first.values())[:MOST]
