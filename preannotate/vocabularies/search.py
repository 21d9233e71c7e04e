"""Searches a vocabulary as someone types."""

import re
from typing import NamedTuple

from preannotate.vocabularies.concept import Concept
from preannotate.vocabularies.index import Index, Name
from preannotate.vocabularies.names import LONGEST, UNKNOWN_WORD, Words, closed, likeness, unfinished_forms, words_of

_NEAR, _STARTING = 100, 30  # names that get a close look
_LEAST = 0.3
_LIKE_AN_ID = re.compile(
    r"\s*(\w+:\S*|[A-Za-z]\d{3,})\s*"
)  # a slip in one is no slip in a name: D6528 is not hepatitis D
_WHOLE, _COMPLETED = 0.95, 0.9  # a name that was typed in full comes first, then one that is on its way


class Hit(NamedTuple):
    concept: Concept
    name: str  # the one of its names that fits best
    score: float  # 1 for its id or its preferred name


def search(index: Index, query: str, most: int = 10) -> list[Hit]:
    """The best first. It forgives spelling and word order, completes the last word, and takes an id too."""
    if by_id := index.get([query]):
        return [Hit(concept, concept.name, 1.0) for concept in by_id.values()]
    if not (words := words_of(query)[:LONGEST]):
        return []
    openings = unfinished_forms(query)
    names = index.spelled(words) + [
        name for last in openings for name in index.starting((*words[:-1], last), _STARTING)
    ]
    if len(closed(words)) > 2 and not _LIKE_AN_ID.fullmatch(query):
        names += index.near(words, _NEAR, unfinished=True)
    rarities = index.rarities({word for name in names for word in name.words} | set(words))
    best: dict[str, Hit] = {}
    for name in names:
        score = round(_fit(words, openings, name, rarities) * _standing(name), 3)
        if score >= _LEAST and (name.concept.id not in best or score > best[name.concept.id].score):
            best[name.concept.id] = Hit(name.concept, name.text, score)
    return sorted(best.values(), key=lambda hit: (-hit.score, hit.name))[:most]


def _fit(words: Words, openings: tuple[str, ...], name: Name, rarities: dict[str, float]) -> float:
    if closed(words) == closed(name.words):
        return 1.0

    def fit(words: Words) -> float:
        # What was typed counts for more than what the name has besides.
        alike = likeness(words, name.words, lambda word: rarities.get(word, UNKNOWN_WORD))
        return max(alike.overall, 0.7 * alike.covered + 0.3 * alike.covering)

    ending = min((word for word in name.words if word.startswith(openings) and word not in words), key=len, default="")
    typed = len(words[-1]) / max(len(ending), len(words[-1]))
    return max(_WHOLE * fit(words), (_COMPLETED + 0.04 * typed) * fit((*words[:-1], ending)) if ending else 0.0)


def _standing(name: Name) -> float:
    own = 1.0 if name.place == 0 else 0.97 if name.is_borrowed else 0.985
    return own * (0.93 if name.concept.minor else 1.0)
