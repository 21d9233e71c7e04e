"""Journals from a loaded list. Many titles are ordinary words (Blood, Pain), so those need a citation around them."""

import re
from collections.abc import Iterator, Sequence

from annotator.text import Span
from annotator.text.folding import phrase_key
from preannotate.sources.built_in import BuiltIn, Judge
from preannotate.sources.dictionary import Dictionary
from preannotate.sources.pubmed import short_titles
from preannotate.sources.pubmed.syntax import JOURNAL
from preannotate.sources.pubmed.words import word_lists, word_set

UNMISTAKABLE = frozenset(("lancet", "jama", "bmj", "nejm", "pnas", "jbc", "jci", "jnci", "mmwr", "cmaj"))
_OF_JOURNALS = word_set(
    "journal j annals archives acta bulletin proceedings transactions letters reviews seminars zeitschrift"
    " revista revue am br eur int med res rev sci biol chem clin exp mol dev nat ann arch proc soc lett plos bmc"
)
_STANDS_APART = re.compile(r"(?:^|[.,;(\"\]]|\b(?:AND|and|in|et al|[A-Z]{1,2}|\d{4}))\s*$")


def find(query: str) -> Iterator[Span]:
    """Shortened titles, which need no list."""
    for place in short_titles.find(query):
        yield Span(*place, JOURNAL, reason="looks like a shortened title")


def find_listed(queries: Sequence[str], dictionary: Dictionary) -> Iterator[list[Span]]:
    """For each query, the dictionary's journals that seem to be meant as journals there."""
    journal = dictionary.labelling.scheme.find(JOURNAL)
    undotted = [query.replace(".", " ") for query in queries]  # J. Biol. Chem.
    for query, matches in zip(queries, dictionary.matches(undotted), strict=True):
        yield [
            Span(start, end, JOURNAL, concept=entry.concept, entry=term, reason=f"“{term}” is in {dictionary.name}")
            for start, end, term, entry in matches
            if dictionary.labelling.label(term, entry) == journal and _is_meant(query, start, end, entry.names[0])
        ]


def _is_meant(query: str, start: int, end: int, title: str) -> bool:
    words, lists = phrase_key(query[start:end]).split(), word_lists()
    if short_titles.is_cited(query, end) and _STANDS_APART.search(query, max(0, start - 10), start):
        return True
    if len(words) == 1:
        return words[0] in UNMISTAKABLE or (query.strip(' ."') == title and title in ("Nature", "Science"))
    is_clipped = not set(words) <= set(phrase_key(title).split()) and not query[start:end].endswith("s")
    return is_clipped or any(word in _OF_JOURNALS or not lists.is_known(word) for word in words)


SOURCE = BuiltIn(
    "Untagged journals",
    "Titles from the journal lists, and shortened ones such as Clin Nephrol.",
    find,
    60,
    judge=Judge(JOURNAL, find_listed),
)
