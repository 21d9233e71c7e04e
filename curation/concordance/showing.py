"""Lines, counts and previews in the words and pieces that the page and the API show."""

from typing import NamedTuple

from annotator.text import Label
from curation.concordance.lines import Line
from curation.concordance.query import NO_ID, Query
from curation.concordance.results import Counts
from curation.concordance.search import Search

CONTEXT = 90  # characters
MOST_COUNTS = 6  # of concepts, of values and of wordings
FITS = {
    "longer": "in a longer span",
    "partly": "on part of it",
    "suggested": "only suggested",
    "unmarked": "unmarked",
    "withheld": "yours to label first",
}
PENDING = {
    None: "not labelled yet",
    "gold": "no gold yet",
    "work": "not finished yet",
    "suggestions": "no suggestions yet",
}


class Tally(NamedTuple):
    """One count, with the filters that leave only its lines."""

    name: str
    lines: int
    query: Query
    colour: str = ""
    note: str = ""


def fit_in_words(search: Search, fit: str) -> str:
    if fit == "unmarked" and search.criteria.asks_for_spans:
        return "not marked so"
    if fit == "unmarked" and not search.criteria.find:
        return "no spans"
    return PENDING[search.criteria.layer] if fit == "pending" else FITS.get(fit, "")


def sides_of(line: Line) -> tuple[str, str, str]:
    """The text before the hit, the hit, and the text after it."""
    text = line.document.text
    return (
        text[max(0, line.start - CONTEXT) : line.start],
        text[line.start : line.end],
        text[line.end : line.end + CONTEXT],
    )


def tallies(search: Search, counts: Counts) -> dict[str, list[Tally]]:
    """By how the lines are labelled, and by the commonest concepts, values and wordings."""
    query, labels = search.query, search.project.scheme.by_reference

    def of_label(label: Label | None, fit: str, lines: int) -> Tally:
        filters = {"is": fit} | ({"label": label.name} if label else {})
        words = fit_in_words(search, fit)
        named = (label.name, label.colour, words) if label else (words, "", "")
        return Tally(named[0], counts.scaled(lines), query.having(filters), *named[1:])

    return {
        "labels": [of_label(labels.get(label), fit, lines) for (label, fit), lines in counts.labels.most_common()],
        "concepts": [
            Tally(concept, counts.scaled(lines), query.having({"concept": concept or NO_ID}))
            for concept, lines in (counts.concepts.most_common(MOST_COUNTS) if any(counts.concepts) else ())
        ],
        "attributes": [
            Tally(f"{name}: {value}", counts.scaled(lines), query.having({"attribute": f"{name}={value}"}))
            for (name, value), lines in counts.attributes.most_common(MOST_COUNTS)
        ],
        "wordings": [
            Tally(words, counts.scaled(lines), query.having({"text": words}))
            for words, lines in counts.wordings.most_common(MOST_COUNTS)
            if words
        ],
    }
