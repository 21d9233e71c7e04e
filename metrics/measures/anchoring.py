"""Do people accept what they would not have marked? Compared on documents that were seen in both conditions."""

import numpy as np
from msgspec import Struct

from metrics.measures.bootstrap import Bootstrap, divide, draw
from metrics.measures.counting import ASSISTED
from metrics.measures.facts import Facts, Groups
from metrics.measures.intervals import THESE_PEOPLE, Estimate, undefined
from metrics.measures.jackknife import mostly_apart, widened

NOT_SEEN_BOTH_WAYS = "no document was seen both assisted and from scratch"
# Some 900 words a minute, about three times as fast as people read, after a moment to take in the page.
MS_TO_LOOK, MS_A_WORD = 500, 65


class Contrast(Struct, frozen=True):
    """One measure in each condition, and assisted less scratch."""

    assisted: Estimate
    scratch: Estimate
    difference: Estimate


class Anchoring(Struct, frozen=True):
    documents: int
    suggested: Contrast  # the share of the suggested spans that a person ends with, exactly
    unsuggested: Contrast  # the spans per document that a person ends with and that match no suggestion


def seen_both_ways(sheets: Facts) -> list[int]:
    """The documents that someone labelled assisted, and someone else from scratch."""
    documents = sheets.group("document")
    assisted = documents.sum(sheets.has("condition", ASSISTED))
    return documents.pick(sheets["document"])[(assisted > 0) & (assisted < documents.sum())].tolist()


def anchoring(suggested: Facts, label: str | None = None) -> Anchoring:
    """How often each condition ends with what was suggested, and with other spans, from the table `suggested`.

    A document weighs the same in both groups, however many people were in each.
    """
    suggested = suggested.where(suggested.has("document", *seen_both_ways(suggested)))
    if not suggested:
        nothing = Contrast(*[undefined(NOT_SEEN_BOTH_WAYS)] * 3)
        return Anchoring(0, nothing, nothing)
    sides, sheets = suggested.group("document", "condition"), suggested.group("document", "first")
    weights = 1 / Groups(sheets.pick(sides.of_row), sides.size).sum()[sides.of_row]
    counted = weights if label is None else weights * suggested.has("label", label)
    bootstrap = Bootstrap(suggested)
    people, is_assisted = suggested.group("first"), suggested.has("condition", ASSISTED)
    conditions = Groups((~is_assisted).astype(np.intp), 2)

    def by_person(values: np.ndarray) -> np.ndarray:
        return np.column_stack([people.sum(values * side) for side in (is_assisted, ~is_assisted)])

    def contrast(parts: np.ndarray, wholes: np.ndarray) -> Contrast:
        part, whole = bootstrap.by_lot(conditions, parts, wholes)
        if not (lots := int(whole.all(axis=1).sum())):
            return Contrast(*[undefined("nothing was suggested in these documents")] * 3)
        assisted, scratch = divide(draw(part), draw(whole)).T
        difference = bootstrap.estimate(assisted - scratch, lots)
        if mostly_apart(people, is_assisted):
            # The two groups are other people, and some people mark more than others with no suggestions at all.
            part, whole = (by_person(values) for values in (parts, wholes))
            others = divide(part.sum(axis=0) - part, whole.sum(axis=0) - whole)
            fewest = int(np.count_nonzero(whole, axis=0).min())
            difference = widened(difference, others[:, 0] - others[:, 1], fewest, THESE_PEOPLE)
        return Contrast(bootstrap.estimate(assisted, lots), bootstrap.estimate(scratch, lots), difference)

    offered = suggested["exact"] + suggested["partial"] + suggested["only_second"]
    return Anchoring(
        suggested.group("document").size,
        contrast(counted * suggested["exact"], counted * offered),
        contrast(counted * suggested["only_first"], weights / sheets.sum()[sheets.of_row]),
    )


def rushed(sheets: Facts) -> np.ndarray:
    """Which timed worksheets were finished with no change, in less time than it takes to read them."""
    changes = sum(sheets[name] for name in ("edits", "category", "span", "additions", "removals"))
    spent = sheets["active_ms"] + sheets["verification_ms"]
    return (changes == 0) & (spent > 0) & (spent < MS_TO_LOOK + MS_A_WORD * sheets["words"])
