"""The parts of a PubMed query: operators, field tags and the text between them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from annotator.text.folding import phrase_key

AUTHOR, JOURNAL, CITATION = "Author Name", "Journal Name", "Citation Information"
TITLE, ABBREVIATION = "MEDLINE Title", "Abbreviations"
GROUP, TOPIC, FILTER = "group", "topic", "filter"  # a corporate author; searched text; a value that is no topic
HEADING = "heading"  # a topic that is a MeSH record

_TAGS = {
    AUTHOR: "au, aut, auth, author, authors, author name, 1au, au1, fau, lastau, first author, last author, full author"
    ", author first, author last, author full, first author name, last author name, full author name, ed, editor, ir"
    ", fir, investigator, investigator full, full investigator name, ps, personal name as subject"
    ", subject personal name",
    GROUP: "cn, corporate author, author corporate",
    JOURNAL: "ta, jo, jour, journal, journals, journal name, journal title, jt, so, source, jn",
    CITATION: "dp, pdat, ppdat, epdat, publication date, date publication, date, year, yr, py, edat, entrez date"
    ", date entrez, date entry, entry date, mhda, mesh date, date mesh, crdt, create date, date create, dcom, lr"
    ", date completion, date modification, vi, vol, volume, ip, iss, issue, pg, page, pages, pagination"
    ", page number, uid, pmid, ui, pmc, pmcid, doi, aid, lid, location id, article identifier",
    TOPIC: "all, all fields, ti, titl, title, tiab, title abstract, ab, abstract, tw, word, text, text word, text words"
    ", ot, other term, kw, keyword, tt, transliterated title, gene, sym, book",
    HEADING: "mh, mesh, mesh term, mesh terms, majr, mesh major topic, nm, substance, substance name"
    ", supplementary concept, pa, pharmacological action",
    FILTER: "la, lang, language, pt, ptyp, publication type, sb, subset, filter, filt, ad, affl, affiliation, gr"
    ", grant number, grants and funding, pl, place of publication, sh, subheading, mesh subheading, rn, ec rn number"
    ", si, secondary source id, jid, is, issn, isbn, auid, author identifier, pubn, publisher, cois",
}
_FIELDS = {tag: field for field, tags in _TAGS.items() for tag in tags.split(", ")}
_MARK = re.compile(r"(?=[\[AON])(?:\[([^\[\]]{1,40})\]|(?<![^\W_])(?:AND|OR|NOT)(?![^\W_]))")


class Mark(NamedTuple):
    """An operator such as AND, or a field tag such as [au]."""

    start: int
    end: int
    field: str  # empty for an operator


def marks(query: str) -> list[Mark]:
    """Operators and tags. Other square brackets, as in [3H]thymidine, are text."""
    return [
        Mark(*found.span(), field)
        for found in _MARK.finditer(query)
        if (field := _FIELDS.get(phrase_key(found[1].partition(":")[0])) if found[1] else "") is not None
    ]


def stretches(query: str) -> Iterator[tuple[int, int]]:
    """The text between operators and tags."""
    start = 0
    for mark in marks(query):
        yield start, mark.start
        start = mark.end
    yield start, len(query)


def trimmed(query: str, start: int, end: int) -> tuple[int, int]:
    """Without the spaces, quotes and stray signs at either end. Brackets stay where they are paired inside."""
    while start < end:
        value = query[start:end]
        if not value[0].isalnum() and not (value[0] == "(" and ")" in value.rstrip(" )")):
            start += 1
        elif not value[-1].isalnum() and not (value[-1] == ")" and value.count("(") >= value.count(")")):
            end -= 1
        else:
            break
    return start, end
