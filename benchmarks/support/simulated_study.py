"""Simulated studies in which people, batches, days and documents all differ, for checking how often a test errs."""

import numpy as np

from annotator.text.study import control_positions
from metrics.measures.facts import Facts
from metrics.measures.savings import with_practice

CONTROL_SHARE = 0.1
PLANS = {  # whether the nth person's mth batch is assisted
    "control share": lambda person, batch: True,
    "all alternate alike": lambda person, batch: batch % 2 == 0,
    "half start from scratch": lambda person, batch: (batch + person) % 2 == 0,
    "half never assisted": lambda person, batch: person % 2 == 0,
}


def simulate(plan: str, people: int, batches: int, shared: int, size: int, seed: int, saving: float = 0) -> Facts:
    """Each person does so many batches, of which the first `shared` are everyone's.

    `cost` is a time, of which assistance saves the share `saving`. `rare` counts the spans of a label that one document
    in ten has, and assistance changes nothing about it.
    """
    chance = np.random.default_rng(seed)
    person, turn, position = np.indices((people, batches, size)).reshape(3, -1)
    batch = np.where(turn < shared, turn, person * batches + turn)
    document = batch * size + position
    assisted = np.broadcast_to(PLANS[plan](person, turn), person.shape).copy().reshape(people, batches, size)
    if plan == "control share":
        for (who, nth), number in np.ndenumerate(batch[::size].reshape(people, batches)):
            control = control_positions(size, CONTROL_SHARE, f"{seed} {number}", who)
            assisted[who, nth, [place - 1 for place in control]] = False

    def differing(each: np.ndarray, spread: float) -> np.ndarray:
        return chance.lognormal(0, spread, each.max() + 1)[each]

    length = np.ceil(25 * differing(document, 0.6))
    difficulty = differing(batch, 0.2) * differing(document, 0.4) * length**0.5
    pace = differing(person, 0.3) * differing(person * batches + turn, 0.1) * chance.lognormal(0, 0.45, len(person))
    present = chance.random(document.max() + 1)[document] < 0.1 * differing(batch, 0.4)
    columns = {
        **{"document": document, "batch": batch, "annotator": person + 1, "length": length},
        "finished_at": turn * size + position,
        "cost": 2000 * difficulty * pace * (1 - saving * assisted.ravel()),
        "rare": present & (chance.random(len(person)) < chance.uniform(0.6, 1, people)[person]),
    }
    conditions = Facts.of(["condition"], [["scratch"], ["assisted"]]).take(assisted.ravel().astype(int))
    return with_practice(conditions.plus(**{name: values.astype(np.int64) for name, values in columns.items()}))
