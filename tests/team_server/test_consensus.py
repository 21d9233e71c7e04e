"""Adjudicators and annotators who act at the same moment, with a worker that keeps the gold up to date."""

import json

DOCUMENTS = 12
GOUT, ASPIRIN = {"start": 0, "end": 4, "label": "1"}, {"start": 8, "end": 15, "label": "2"}


def add(span):
    return {"edits": [{"before": None, "after": span}]}


def remove(span):
    return {"edits": [{"before": span, "after": None}]}


def label(project, *people):
    """Each marks "gout" in every document. Gives each one's assignment and worksheets."""
    batches = project.upload([f"gout on aspirin {number}" for number in range(DOCUMENTS)])
    project.assign(batches, *people, condition="scratch")
    work = [share(project, person, "label") for person in people]
    for person, (assignment, sheets) in zip(people, work, strict=True):
        for sheet in sheets:
            project.save(person, assignment, sheet, "edit", **add(GOUT))
            project.save(person, assignment, sheet)
    return work


def share(project, person, purpose):
    [assignment] = [
        one["id"] for one in person.get(project.api + "assignments/")["results"] if one["purpose"] == purpose
    ]
    return assignment, project.open(person, assignment)


def gold(project):
    lines = project.admin.send("GET", project.api + "export/", params={"layer": "gold"}).text.splitlines()
    return [[span["text"] for span in json.loads(line)["spans"]] for line in lines]


def test_of_two_who_record_a_consensus_together_one_is_told(site, at_once):
    project = site.project()
    one, two = project.member("judge"), project.member("judge")
    label(project, project.member("first"), project.member("second"))
    project.admin.post(
        project.api + "gold/adjudications/", {"adjudicators": [one.name, two.name], "documents": "shared"}
    )
    for judge in (one, two):
        assignment, sheets = share(project, judge, "adjudication")
        for sheet in sheets:
            if judge is two:
                project.save(judge, assignment, sheet, "edit", **add(ASPIRIN))
            project.save(judge, assignment, sheet)

    (mine, my_sheets), (theirs, their_sheets) = (share(project, judge, "consensus") for judge in (one, two))
    expected = []
    for my_sheet, their_sheet in zip(my_sheets, their_sheets, strict=True):
        project.save(one, mine, my_sheet, "edit", **remove(ASPIRIN))
        outcomes = at_once(
            lambda sheet=my_sheet: project.save(one, mine, sheet, note="Only gout."),
            lambda sheet=their_sheet: project.save(two, theirs, sheet, note="Both."),
        )
        assert sorted(outcome["status"] for outcome in outcomes) == ["applied", "refused"]
        expected.append(["gout"] if outcomes[0]["status"] == "applied" else ["gout", "aspirin"])
    project.wait_for_jobs()
    assert gold(project) == expected


def test_corrections_made_while_the_gold_is_built_reach_it(site, at_once):
    project = site.project()
    people = project.member("first"), project.member("second")

    def correct(person, assignment, sheets):
        return lambda: [project.save(person, assignment, sheet, "edit", **add(ASPIRIN)) for sheet in sheets]

    corrections = [correct(person, *own) for person, own in zip(people, label(project, *people), strict=True)]
    at_once(*corrections, lambda: project.admin.post(project.api + "gold/builds/", {"preview": False}))
    project.wait_for_jobs()
    assert gold(project) == [["gout", "aspirin"]] * DOCUMENTS
