"""What assisted work saves against work from scratch: 1 - assisted cost / scratch cost, of time or of actions.

The functions take first-round rows of the table `sheets`, with two more columns: `cost`, and `practice`.
"""

from math import exp, inf, sqrt

import numpy as np

from metrics.measures.counting import ASSISTED
from metrics.measures.facts import Facts, Groups
from metrics.measures.intervals import Estimate, t_95, undefined
from metrics.measures.jackknife import Jackknife, mostly_apart

NO_BASELINE = "no work from scratch to compare with"
NO_ASSISTED_WORK = "no assisted work yet"
NOBODY_DID_BOTH = "nobody has worked both assisted and from scratch"
NO_COST = "nothing was recorded for the work from scratch"
TOO_FEW = "too few documents for an interval"
CONFOUNDED = {
    order: f"all assisted work came {order} all work from scratch, so practice and assistance cannot be told apart"
    for order in ("before", "after")
}
FEW_BATCHES = "with so few batches the interval cannot allow for good and bad days"
ONE_BATCH = "one condition has a single batch, so the interval cannot allow for easy and hard batches"
# Below this many documents in a condition, its spread is not known well enough to give an interval.
FEWEST_DOCUMENTS = 3


def with_practice(sheets: Facts) -> Facts:
    """Adds the column `practice`: the number of documents that the person had finished before."""
    # Documents that were saved together have the same time, and the order of the rows is a matter of chance.
    order = sheets.group("finished_at", "document").of_row
    return sheets.plus(practice=sheets.group("annotator").ranks(order))


def by_batch(assisted: Facts, scratch: Facts) -> dict[int, Estimate]:
    """Each batch's assisted cost against what as many documents cost the same people from scratch, on average."""
    found = dict.fromkeys(assisted.distinct("batch"), undefined(NOBODY_DID_BOTH if scratch else NO_BASELINE))
    scratch = scratch.where(scratch.has("annotator", *assisted.distinct("annotator")))
    if not scratch:
        return found
    people, baseline_documents = scratch.group("annotator"), scratch.group("document")
    ids, done = scratch.keys(people, "annotator"), people.sum()
    rates = people.sum(scratch["cost"]) / done
    # A document that is hard for one person is hard for all, so the errors of their rates go together.
    influence = np.zeros((baseline_documents.size, people.size))
    deviations = (scratch["cost"] - rates[people.of_row]) / np.sqrt(done * np.maximum(done - 1, 1))[people.of_row]
    influence[baseline_documents.of_row, people.of_row] = deviations
    covariance = influence.T @ influence

    assisted = assisted.where(assisted.has("annotator", *ids))
    batches, documents = assisted.group("batch"), assisted.group("batch", "document")
    person = np.searchsorted(ids, assisted["annotator"])
    shares = np.bincount(batches.of_row * people.size + person, minlength=batches.size * people.size)
    shares = shares.reshape(batches.size, people.size)
    spent, expected = batches.sum(assisted["cost"]), shares @ rates
    ratios = spent / np.where(expected, expected, 1)
    residuals = documents.sum(assisted["cost"] - ratios[batches.of_row] * rates[person])
    in_batch = Groups(documents.pick(batches.of_row), batches.size)
    sizes, squares = in_batch.sum(), in_batch.sum(residuals**2)
    for place, batch in enumerate(assisted.keys(batches, "batch")):
        share, size, ratio = shares[place], sizes[place], float(ratios[place])
        baseline = min(baseline_documents.size, done[share > 0].sum())
        if not expected[place]:
            found[batch] = undefined(NO_COST)
        elif min(size, baseline) < FEWEST_DOCUMENTS or not ratio:
            found[batch] = Estimate(1 - ratio, note=TOO_FEW)
        else:
            variance = squares[place] * size / (size - 1) / spent[place] ** 2
            variance += share @ covariance @ share / expected[place] ** 2
            found[batch] = _saving(ratio, _margin(variance, min(size, baseline) - 1))
    return found


def adjusted(sheets: Facts) -> Estimate:
    """The saving at equal annotator, practice and text length.

    The model is of the log of the mean cost, not the mean of its log: a mass of quick acceptances must not
    outweigh the few slow documents on which most of the time goes.
    """
    assisted = sheets.has("condition", ASSISTED)
    if assisted.all() or not assisted.any():
        return undefined(NO_BASELINE if assisted.any() else NO_ASSISTED_WORK)
    people = sheets.group("annotator")
    compared = (people.sum(assisted) > 0) & (people.sum(~assisted) > 0)
    if not compared.any():
        return undefined(NOBODY_DID_BOTH)
    sheets = sheets.where((compared & (people.sum(sheets["cost"]) > 0))[people.of_row])
    assisted, people, cost = sheets.has("condition", ASSISTED), sheets.group("annotator"), sheets["cost"]
    if not cost[~assisted].any():
        return undefined(NO_COST)
    if not cost[assisted].any():
        return Estimate(1.0, note="the assisted work cost nothing, which gives no interval")

    practice = sheets["practice"]
    note = confounding(people, practice, assisted)
    documents = min(sheets.where(side).group("document").size for side in (assisted, ~assisted))
    terms = [assisted, np.log1p(sheets["length"])] + ([] if note else [np.log1p(practice), practice / practice.max()])
    if documents < FEWEST_DOCUMENTS or len(sheets) <= 2 * (people.size + len(terms)):
        effect, *_ = _fit(cost, np.array([assisted], float), people)
        return _saving(exp(effect), inf, note or f"{TOO_FEW}, or to adjust for practice and length")

    effect, influence, fitted = _fit(cost, np.array(terms, float), people)
    margin = _margin(np.sum(sheets.group("document").sum(influence) ** 2), documents - 1)
    sittings = sheets.group("annotator", "batch")
    if mostly_apart(sittings, assisted):
        # Whole batches stand against each other, so a person's good or bad day does not cancel out. Nor does an easy or
        # a hard batch, which is the same one for everyone who shares it.
        batches, freedom = sheets.group("batch"), sittings.size - people.size - (len(terms) - 1)
        shared = Jackknife(np.array(terms, float), fitted, people, batches) if batches.size < sittings.size else None
        if shared and shared.possible and freedom > 0:
            margin = max(margin, _margin(shared.variance(cost - fitted), round(shared.freedom)))
        elif freedom > 0:
            variance = np.sum(sittings.sum(influence) ** 2) * sittings.size / freedom
            margin, note = max(margin, _margin(variance, freedom)), note or (ONE_BATCH if shared else "")
        else:
            note = note or FEW_BATCHES
    return _saving(exp(effect), margin, note)


def confounding(people: Groups, practice: np.ndarray, assisted: np.ndarray) -> str:
    """A note, if everyone did all their work in one condition before any in the other."""
    for order, earlier in (("after", ~assisted), ("before", assisted)):
        last_earlier = np.zeros(people.size, np.int64)
        np.maximum.at(last_earlier, people.of_row[earlier], practice[earlier])
        if np.all(practice[~earlier] > last_earlier[people.of_row[~earlier]]):
            return CONFOUNDED[order]
    return ""


def _fit(cost: np.ndarray, terms: np.ndarray, people: Groups) -> tuple[float, np.ndarray, np.ndarray]:
    """Poisson pseudo-likelihood with a level for each person, which has a closed form and so needs no column.

    Returns the first term's coefficient, how far it would move without each row (the HC3 sandwich), and the fit.
    """
    totals, slopes = people.sum(cost), np.zeros(len(terms))
    for _ in range(50):
        relative = np.exp(slopes @ terms)
        fitted = relative * (totals / people.sum(relative))[people.of_row]
        centred = np.array([term - (people.sum(fitted * term) / totals)[people.of_row] for term in terms])
        # A term that does not vary, such as the length of texts that are all alike, drops out here.
        inverse = np.linalg.pinv((centred * fitted) @ centred.T, rcond=1e-10, hermitian=True)
        step = inverse @ (centred @ (cost - fitted))
        slopes += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    pulls = inverse @ centred
    leverage = fitted * (np.einsum("ij,ij->j", pulls, centred) + 1 / totals[people.of_row])
    return float(slopes[0]), pulls[0] * (cost - fitted) / np.maximum(1 - leverage, 0.05), fitted


def _margin(variance: float, freedom: float) -> float:
    return t_95(int(freedom)) * sqrt(max(variance, 0))


def _saving(ratio: float, log_margin: float, note: str = "") -> Estimate:
    # A handful of documents, some of which cost nothing, can drive a fit off towards infinity.
    if ratio > exp(10):
        return undefined("the documents are too few and too uneven")
    if log_margin > 10:
        return Estimate(1 - ratio, note=note or TOO_FEW)
    return Estimate(1 - ratio, 1 - ratio * exp(log_margin), 1 - ratio * exp(-log_margin), note)
