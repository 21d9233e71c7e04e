"""The study of Moreno, Boldrini, Moreda and Romá-Ferri (2017), sections 3.3 to 3.7."""

from collections import defaultdict
from pathlib import Path

import forelabel
from annotator.text.folding import phrase_key
from benchmarks.studies.team import Person, Team

PEOPLE = (("A1", "student", 0.85), ("A2", "student", 0.85), ("A3", "nurse", 0.7))
PAIRED_LABELS = "Disease=DISO\nDrug=CHEM"


def run(team: Team, data: Path) -> None:
    files = sorted((data / "spc").glob("*.pdf"))
    team.take_for_right([document for file in files for document in forelabel.read(file)])
    [batch] = team.project.upload(*files, split="").batches
    team.project.wait()
    people = {f"Simulated {name}": team.add(f"Simulated {name}", group, care) for name, group, care in PEOPLE}
    for assignment in team.project.assign([batch], list(people), per_document=None, condition="scratch"):
        people[assignment["annotator"]].work(assignment)
        _settle_a_doubt(team, people[assignment["annotator"]], assignment)
    team.request("POST", f"batches/{batch}/rounds/", json={"note": "Revisad todo con las respuestas a las dudas."})
    for assignment in team.request("GET", f"batches/{batch}/")["assignments"]:
        if assignment["round"] == 2:
            people[assignment["annotator"]].work(assignment)
    team.request("PATCH", "thresholds/", json={"by_sentence": True})
    _review_misses(team)
    team.build_gold(rule="drugsemantics", drop_undecided=True)
    _test_a_classifier(team, team.release(), data / "corpora" / "trials-es.jsonl")


def _settle_a_doubt(team: Team, person: Person, assignment: dict[str, int]) -> None:
    sheet = person.worksheets(assignment)[0]
    place = {"worksheet": sheet["id"], **{side: sheet["spans"][0][side] for side in ("start", "end")}}
    question = person.request("POST", "questions/", json={**place, "text": "¿Son estos los límites?"})
    team.request(
        "POST",
        f"questions/{question['id']}/answer/",
        json={"answer": "Marca la mención más específica.", "add_to_guidelines": True},
    )


def _review_misses(team: Team) -> None:
    """A miss is a gap in the dictionary if the right spans have that phrase, and else a near miss or an error."""
    team.request("POST", "gold/dictionary-check/")
    team.once_done("gold/dictionary-check/", "job")
    right = {
        (team.scheme.by_reference[span.label].name, phrase_key(span.quote(text)))
        for text, spans in team.right.items()
        for span in spans
    }
    while misses := team.request("GET", "gold/misses/", params={"limit": 200})["results"]:
        verdicts = defaultdict(list)
        for miss in misses:
            is_right = (miss["label"], phrase_key(miss["phrase"])) in right
            verdicts["gap" if is_right else "near" if miss["proposal"] else "error"].append(miss["id"])
        for verdict, phrases in verdicts.items():
            team.request("POST", "gold/misses/", json={"phrases": phrases, "verdict": verdict})
        team.once_done("gold/dictionary-check/", "job")


def _test_a_classifier(team: Team, release: int, corpus: Path) -> None:
    choices = {"release": release, "mapping": PAIRED_LABELS, "given_spans": True}
    job = team.request("POST", "evaluations/", data=choices, files={"files": (corpus.name, corpus.read_bytes())})
    team.once_done(f"evaluations/{job['id']}/")
