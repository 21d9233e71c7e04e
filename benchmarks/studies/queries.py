"""The study of Névéol, Islamaj Doğan and Lu (2011), sections 2.5 and 2.6."""

from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path
from random import Random

import forelabel
from benchmarks.studies.team import Person, Team

BATCHES, ADJUDICATORS, ADJUDICATORS_CARE = 50, (4, 7), 0.93
BACKGROUNDS = ("computing", "biology", "biology", "computing", "computing", "biology", "bioinformatics")
CARE = (0.84, 0.78, 0.8, 0.82, 0.83, 0.76, 0.85)
# Each annotator's batches besides the shared one, from their Table 2. All work from scratch came first.
OWN_BATCHES = {"scratch": (4, 4, 4, 3, 4, 3, 4), "assisted": (3, 3, 3, 4, 3, 3, 3)}


def run(team: Team, data: Path) -> None:
    queries = forelabel.read(data / "queries" / "pubmed-500.txt")
    team.take_for_right(queries)
    team.project.upload(queries, batch_size=len(queries) // BATCHES, shuffle=True, seed=1)
    team.project.wait()
    people = [
        team.add(f"Simulated {number}", group, care)
        for number, (group, care) in enumerate(zip(BACKGROUNDS, CARE, strict=True), 1)
    ]
    numbers, shared = count(1), []
    for condition, own in OWN_BATCHES.items():
        shared.append(next(numbers))
        for person, more in zip(people, own, strict=True):
            _label(team, person, [shared[-1], *islice(numbers, more)], condition)
    team.build_gold(batches=[number for number in range(1, BATCHES + 1) if number not in shared])
    _adjudicate(team, [people[number - 1] for number in ADJUDICATORS], shared)
    team.release()


def _label(team: Team, person: Person, batches: Sequence[int], condition: str) -> None:
    plan = {"batches": batches, "people": [person.name], "condition": condition, "per_document": None}
    for assignment in team.request("POST", "assignments/", json=plan)["made"]:
        person.work(assignment)
        if condition == "assisted":
            score = Random(f"{person.name}/{assignment['batch']}").randint(3, 5)
            person.request("POST", f"assignments/{assignment['id']}/satisfaction/", json={"score": score})


def _adjudicate(team: Team, judges: Sequence[Person], batches: Sequence[int]) -> None:
    """Both revise the blind pool alone. Then the first records what they settle on, where they differ."""
    plan = {"adjudicators": [one.name for one in judges], "batches": batches, "documents": "shared", "pool": "blind"}
    team.request("POST", "gold/adjudications/", json=plan)
    steps = [*((one, "adjudication", ADJUDICATORS_CARE) for one in judges), (judges[0], "consensus", 1)]
    for judge, purpose, care in steps:
        for panel in team.request("GET", "gold/adjudications/")["results"]:
            for assignment in panel["assignments"]:
                if (assignment["annotator"], assignment["purpose"]) == (judge.name, purpose):
                    judge.work(assignment, care)
