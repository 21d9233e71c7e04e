from itertools import product
from statistics import fmean

import click

from benchmarks.support.figures import table
from benchmarks.support.simulated_team import DESIGNS, simulate
from metrics.measures.savings import adjusted

TEAMS = {"7 people, 6 batches of 200": (7, 6, 200), "3 people, 4 batches of 50": (3, 4, 50)}
SAVINGS = (0, 0.2, 0.4)


def row(team: str, design: str, saving: float, runs: int) -> list[str]:
    first_seed = SAVINGS.index(saving) * runs
    found = [adjusted(simulate(design, saving, first_seed + run, *TEAMS[team])) for run in range(runs)]
    covered = fmean(each.low <= saving <= each.high for each in found)
    mean, width = fmean(each.value for each in found), fmean(each.high - each.low for each in found)
    return [team, design, f"{saving:.0%}", f"{mean:.1%}", f"{covered:.1%}", f"{100 * width:.1f}"]


@click.command()
@click.argument("runs", default=200)
def main(runs: int) -> None:
    """How often the adjusted 95% interval of the time saved covers the truth, and how wide it is."""
    header = ["team", "design", "true saving", "mean estimate", "covered", "mean width, points"]
    click.echo(table(header, [row(*case, runs) for case in product(TEAMS, DESIGNS, SAVINGS)]))


if __name__ == "__main__":
    main()
