"""How often the adjusted 95% interval of the time saved covers the truth, and how wide it is.

python -m benchmarks.saving_coverage [RUNS]
"""

import sys
from statistics import fmean

from benchmarks.simulated_team import DESIGNS, simulate
from metrics.measures.savings import adjusted

TEAMS = {"7 people, 6 batches of 200": (7, 6, 200), "3 people, 4 batches of 50": (3, 4, 50)}


def main(runs: int) -> None:
    print("| team | design | true saving | mean estimate | covered | mean width, points |\n|---|---|---|---|---|---|")
    for team, sizes in TEAMS.items():
        for design in DESIGNS:
            for place, saving in enumerate((0, 0.2, 0.4)):
                found = [adjusted(simulate(design, saving, place * runs + run, *sizes)) for run in range(runs)]
                covered = fmean(each.low <= saving <= each.high for each in found)
                mean, width = fmean(each.value for each in found), fmean(each.high - each.low for each in found)
                print(f"| {team} | {design} | {saving:.0%} | {mean:.1%} | {covered:.1%} | {100 * width:.1f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
