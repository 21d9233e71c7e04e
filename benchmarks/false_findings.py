from itertools import product

import click
import numpy as np

from benchmarks.support.figures import table
from benchmarks.support.simulated_study import PLANS, simulate
from metrics.measures.savings import adjusted
from metrics.measures.significance import designs

TEAMS = ((4, 6, 6), (7, 8, 2), (7, 8, 8), (20, 12, 12))  # people, batches each, and how many of those all share
SIZE, SAVING = 50, 0.3


def findings(plan: str, team: tuple[int, int, int], seed: int, saving: float) -> list[bool]:
    """Ours and the paper's for time, the same for a rare label, and whether time saved's interval leaves out 0."""
    sheets = simulate(plan, *team, SIZE, seed, saving)
    [design], saved = designs(sheets), adjusted(sheets)
    outcomes = [design.test(sheets[name]) for name in ("cost", "rare")]
    tests = [p.value is not None and p.value < 0.05 for outcome in outcomes for p in (outcome.p, outcome.papers.p)]
    return [*tests, saved.low is not None and saved.high is not None and not saved.low <= 0 <= saved.high]


def row(plan: str, team: tuple[int, int, int], runs: int) -> list[str]:
    false = 100 * np.mean([findings(plan, team, seed, 0) for seed in range(runs)], axis=0)
    true = 100 * np.mean([findings(plan, team, runs + seed, SAVING) for seed in range(runs // 4)], axis=0)
    saved = "none" if plan == "half never assisted" else f"{false[4]:.1f}"
    pairs = ["{:.1f} / {:.1f}".format(*false[:2]), "{:.1f} / {:.1f}".format(*false[2:4])]
    return [plan, "{}, {}, {}".format(*team), *pairs, saved, "{:.0f} / {:.0f}".format(*true[:2])]


@click.command()
@click.argument("runs", default=200)
def main(runs: int) -> None:
    """How often, in per cent, our test and the paper's find a difference that is not there, and one that is."""
    header = ["plan", "people, batches, shared", "time", "a rare label", "time saved", f"found, of {SAVING:.0%} saved"]
    click.echo(table(header, [row(*case, runs) for case in product(PLANS, TEAMS)]))


if __name__ == "__main__":
    main()
