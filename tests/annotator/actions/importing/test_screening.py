"""Screeners' tables: a column means the same in every file, and a no is not a blank."""

import json
from itertools import permutations

import pytest

from annotator.actions.category_groups import add_group, change_group
from annotator.actions.schemes import add_labels
from annotator.models import Gold
from annotator.text import Label
from tests.annotator.actions.importing.cast import API
from tests.annotator.actions.importing.layer_cast import label, said, told
from tests.commands import run
from tests.support import run_jobs

SURE, UNSURE = ["yes", "no", "yes"], ["Yes", "No", "Maybe"]


def table(cells, column="Verdict"):
    return "\n".join([f"id,text,{column}", *(f"d{n},gout number {n},{cell}" for n, cell in enumerate(cells))])


def screened(leading, cells, role="annotations", name="ana", column="Verdict", **options):
    return leading.upload({f"{name}.csv": table(cells, column)}, role, category_columns=[column], **options)


def answers(leading, layer="annotations", who=""):
    return {one["id"]: said(one)["categories"] for one in leading.exported(layer) if one.get("annotator", "") == who}


def groups(project):
    project.refresh_from_db()
    return {group.name: len(labels) for group, labels in project.scheme.groups.items()}


@pytest.mark.parametrize("columns", [*permutations([SURE, UNSURE]), *permutations([["1", "0", "1"], ["1", "0", "2"]])])
def test_a_column_is_one_group_whichever_answers_each_file_has(leading, project, columns):
    for name, cells in zip(("ana", "luis"), columns, strict=True):
        screened(leading, cells, name=name)
    assert groups(project) == {"Verdict": 3}
    ana, luis = (answers(leading, who=name) for name in ("ana", "luis"))
    assert [ana[one] == luis[one] != [] for one in ana] == [True, True, False]


def test_a_yes_answers_only_its_own_column(leading, project):
    screened(leading, UNSURE)
    screened(leading, UNSURE, name="luis", column="Urgent")
    assert groups(project) == {"Verdict": 3, "Urgent": 3}


@pytest.mark.parametrize(("no", "mapping"), [("Not relevant", {}), ("Excluded", {"labels.Relevant: no": "Excluded"})])
def test_a_no_becomes_the_projects_own_category(leading, project, no, mapping):
    add_group(project, name="Relevance", one_of=True, required=True, categories=["Relevant", no])
    screened(leading, ["yes", "no"], "gold", column="Relevant", **mapping)
    assert answers(leading, "gold") == {"d0": ["Relevant"], "d1": [no]}
    assert groups(project) == {"Relevance": 2}


def test_a_no_leaves_off_a_category_that_is_only_ticked(leading, project):
    add_labels(project, [Label("Urgent", kind="category")])
    screened(leading, ["1", "0", ""], "gold", column="Urgent")
    assert answers(leading, "gold") == {"d0": ["Urgent"], "d1": []}


@pytest.mark.parametrize(("role", "who"), [("annotations", "ana"), ("gold", "")])
def test_a_blank_row_is_nobodys_work_and_replaces_none(leading, role, who):
    options = {"annotator": who} if who else {}
    upload = screened(leading, ["yes", "no", ""], role, **options)
    assert upload["outcome"]["documents"] == 3
    screened(leading, ["", "yes", "N/A"], role, **options)
    assert answers(leading, role, who) == {"d0": ["Verdict: yes"], "d1": ["Verdict: yes"]}


def test_imported_gold_is_unsettled_for_as_long_as_it_lacks_what_is_required(leading, project):
    add_group(project, name="Verdict", one_of=True, required=True, categories=["Yes", "No"])
    record = {"id": "d0", "text": "gout number 0", "spans": [{"start": 0, "end": 4, "label": "Disease"}]}
    preview = leading.upload({"spans.jsonl": json.dumps(record)}, "gold", preview=True)
    assert "without a category of “Verdict”, which is required (gold is not settled without it): 1" in told(preview)
    leading.go_on(preview)
    assert not Gold.objects.settled().exists()
    verdicts = screened(leading, ["no"], "gold")
    assert list(map(said, leading.exported("gold"))) == [said(record | {"categories": ["No"]})]
    leading.undo(verdicts)
    assert not Gold.objects.settled().exists()
    screened(leading, ["yes"])
    assert leading.client.post(f"{API}/gold/builds/", {"preview": False}).status_code == 202
    run_jobs()
    change_group(project, label(project, "No", "category").id, required=False)
    assert list(map(said, leading.exported("gold"))) == [said(record)]


def test_two_screeners_tables_are_compared_without_a_project(tmp_path):
    paths = [tmp_path / "ana.csv", tmp_path / "luis.csv"]
    for path, cells in zip(paths, ([*SURE, "no"], [*UNSURE, ""]), strict=True):
        path.write_text(table(cells))
    given = (*paths, "--category-column", "Verdict")
    [pair] = json.loads(run("agree", *given, "--layer", "categories", "--json").stdout)["pairs"]
    assert (pair["documents"], pair["micro_f"]) == (3, pytest.approx(2 / 3))
    assert json.loads(run("diff", *given, "--layer", "categories", "--json").stdout)["documents"] == 3
    gold = [said(json.loads(line))["categories"] for line in run("gold", *given).stdout.splitlines()]
    assert gold == [["Verdict: yes"], ["Verdict: no"], [], ["Verdict: no"]]
