"""Queries, or parts of them, that read like the title of an article."""

import re
from collections.abc import Iterator

from annotator.text import Span
from annotator.text.folding import WORD
from preannotate.sources import NOTHING
from preannotate.sources.built_in import BuiltIn, authors, citations
from preannotate.sources.pubmed.syntax import TITLE, stretches, trimmed
from preannotate.sources.pubmed.words import word_set

# People who type keywords leave these out.
_LINKS = word_set(
    "a an the of in on for with by to from as at into is are was were its their that during after before between"
    " among through via versus against following using within without under does do can not induces inhibits"
    " regulates promotes mediates enhances increases reduces requires causes prevents activates"
)
_ENOUGH = 8  # points: one a word, and more for a capital, small words and punctuation
_LONGEST_QUERY = 600  # characters; beyond that it is an abstract
_MOST_WORDS = 45
_FULL_STOP = re.compile(r"(?<=[\w)]{2})[.?!]\s+(?=[A-Z\d])")
_WORD = re.compile(r"[^\s]*\w[^\s]*")


def find(query: str) -> Iterator[Span]:
    if query.count(" ") < 4 or len(query) > _LONGEST_QUERY or _LINKS.isdisjoint(WORD.findall(query.lower())):
        return
    for stretch in stretches(query):
        for start, end in _pieces(query, *stretch):
            if _reads_like_title(query[start:end]):
                since, to = trimmed(query, start, end)
                to += query[to : to + 1] == "?"
                yield Span(since, to, TITLE, reason="reads like a title")
                yield Span(since, to, NOTHING)


def _pieces(query: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The text without the authors before it and the reference after it, as in a pasted citation."""
    text = query[start:end]
    since, to = 0, len(text)
    for author in authors.found_in(text):
        before = text[since : authors.start_with_particles(text, author)]
        if author.has_initials and not _WORD.search(before.replace("and", "")):
            since = author.end
    if et_al := re.compile(r".{0,40}?\bet al\b").match(text, since):
        since = et_al.end()
    for citation in reversed(list(citations.found_in(text))):
        if not _WORD.search(text, since, citation.start):
            since = citation.end
        elif not citation.is_date or not _WORD.search(text, citation.end, to):
            is_in_title = text[: citation.start].lower().endswith((" in ", " to ", " of ", " and "))
            to = to if is_in_title else citation.start
    is_pasted = since > 0 or to < len(text)
    for stop in _FULL_STOP.finditer(text, since, to) if is_pasted else ():
        yield start + since, start + stop.end()
        since = stop.end()
    yield start + since, start + to


def _reads_like_title(text: str) -> bool:
    words = [word.strip('"(),.:;') for word in _WORD.findall(text)]
    lower = [word.lower() for word in words]
    links = sum(word in _LINKS and (word != "a" or at == 0 or words[at] == "a") for at, word in enumerate(lower[:-1]))
    if (
        not links
        or not 5 <= len(words) <= _MOST_WORDS
        or lower.count("and") + lower.count("or") > links + 1
        or "journal" in lower
    ):
        return False
    if "*" in text or text.count('"') > 2:
        return False
    is_punctuated = text.rstrip('" ').endswith((".", "?")) or ": " in text
    return len(words) + words[0].istitle() + (links > 1) + 2 * is_punctuated >= _ENOUGH


SOURCE = BuiltIn("Titles", "A query that reads like a title becomes one span.", find, 80)
