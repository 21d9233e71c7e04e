"""Simulated times of a team with a known saving, for checking the adjusted interval."""

import numpy as np

from metrics.measures.facts import Facts
from metrics.measures.savings import with_practice

COLUMNS = ("document", "batch", "annotator", "condition", "length", "finished_at", "cost")
DESIGNS = ("control share", "shared batches", "alternating")


def simulate(design: str, saving: float, seed: int, people: int = 7, batches: int = 6, size: int = 200) -> Facts:
    """Speeds differ between people, documents and days. Everyone gets faster, each at their own rate, along a curve
    that is not the model's. Assisted times are the more skewed, and `saving` is that of the mean time.
    """
    chance = np.random.default_rng(seed)
    done = batches * size
    order, shared = np.arange(done), design == "shared batches"
    lengths = np.ceil(chance.lognormal(3.2, 0.6, people * done))
    difficulty = lengths**0.5 * chance.lognormal(0, 0.4, people * done)
    control_for_all = chance.random(done) < 0.05
    rows = []
    for person in range(people):
        documents = order if shared else person * done + order
        if design == "alternating":
            assisted = (order // size + person) % 2 == 0
        else:
            assisted = ~(control_for_all & shared) & (chance.random(done) > (0.05 if shared else 0.1))
        practice = 1 + chance.uniform(0.5, 1.1) * np.exp(-order / (done / 3))
        spread = np.where(assisted, 0.7, 0.45)
        noise = chance.lognormal(-(spread**2) / 2, spread) * chance.lognormal(0, 0.1, batches)[order // size]
        cost = 2000 * chance.lognormal(0, 0.3) * difficulty[documents] * practice * noise * (1 - saving * assisted)
        numbers = np.column_stack([documents, documents // size, lengths[documents], order, cost, assisted])
        rows += [
            (document, batch, person + 1, "assisted" if helped else "scratch", length, finished, spent)
            for document, batch, length, finished, spent, helped in numbers.astype(int).tolist()
        ]
    return with_practice(Facts.of(COLUMNS, rows))
