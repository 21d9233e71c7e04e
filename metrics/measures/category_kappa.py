"""Agreement on categories beyond chance: Cohen's kappa for two people, and Fleiss's for more.

Both come from the table `pairs`, which has every shared document, also those to which nobody gave a category.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from annotator.text.scheme import Scheme
from metrics.measures.agreement import NO_SHARED_DOCUMENTS
from metrics.measures.bootstrap import Bootstrap, divide, draw
from metrics.measures.facts import Facts, Groups, group
from metrics.measures.intervals import Estimate, undefined, wilson
from metrics.measures.kappa import ONE_VALUE


class Question(NamedTuple):
    """A group of which a document has one category or none; or a single category, which it has or has not."""

    name: str
    labels: tuple[str, ...]


class Kappa(Struct, frozen=True):
    documents: int
    agreed: float | None  # the share of the documents on which two people gave the same answer
    kappa: Estimate
    method: str


def questions(scheme: Scheme, used: Iterable[str] = ()) -> list[Question]:
    """Those of the scheme, and one for each other label that was used."""
    found = []
    for shared, labels in scheme.groups.items():
        if shared.one_of:
            name = shared.name or " or ".join(label.name for label in labels)
            found.append(Question(name, tuple(label.reference for label in labels)))
        else:
            found += [Question(label.name, (label.reference,)) for label in labels]
    known = {label for question in found for label in question.labels}
    return found + [Question(label, (label,)) for label in used if label and label not in known]


def answers_to(question: Question, pairs: Facts) -> Facts:
    """A row for each two people on a document, with `first_answer` and `second_answer` as numbers.

    Each set of the question's categories is an answer: none, one, or the several that an import may have given.
    """
    compared = pairs.group("document", "first", "second")
    sides = [pairs["exact"] + pairs[alone] for alone in ("only_first", "only_second")]
    chosen = [
        np.concatenate([compared.sum(side * pairs.has("label", label)) > 0 for side in sides])
        for label in question.labels
    ]
    first, second = np.split(group(*chosen).of_row, 2)
    return pairs.take(compared.pick(np.arange(len(pairs)))).plus(first_answer=first, second_answer=second)


def of(answers: Facts) -> Kappa:
    """Every document weighs the same, however many people it had."""
    cohens = answers.group("first", "second").size < 2
    method, documents = "Cohen's" if cohens else "Fleiss's", answers.group("document")
    if not answers:
        return Kappa(0, None, undefined(NO_SHARED_DOCUMENTS), method)
    bootstrap, weights = Bootstrap(answers), 1 / documents.sum()[documents.of_row]
    sides = answers["first_answer"], answers["second_answer"]
    values = int(max(side.max() for side in sides)) + 1

    def shares(cells: np.ndarray, size: int) -> np.ndarray:
        """Of each cell, in the data and in each draw."""
        drawn = draw(bootstrap.by_lot(Groups(cells, size), weights)[0])
        return drawn / drawn.sum(axis=1, keepdims=True)

    agreed = shares((sides[0] == sides[1]).astype(np.intp), 2)[:, 1]
    first, second = (shares(side, values) for side in sides)
    by_chance = (first * second if cohens else ((first + second) / 2) ** 2).sum(axis=1)
    kappas = divide(agreed - by_chance, 1 - by_chance)
    if np.isnan(kappas[0]):
        kappa = undefined(ONE_VALUE)
    elif agreed[0] == 1 and bootstrap.lots > 1:  # every draw agrees too, which would leave the interval no width
        least = ((wilson(1, documents.size).low or 0) - by_chance[0]) / (1 - by_chance[0])
        kappa = Estimate(1.0, max(-1.0, float(least)), 1.0, bootstrap.note)
    else:
        kappa = bootstrap.estimate(kappas, bootstrap.lots)
    return Kappa(documents.size, float(agreed[0]), kappa, method)
