"""Two people's files never become one person's, and one person's files never two people's."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Worksheet
from tests import commands
from tests.annotator.actions.importing.cast import API, all_at, jsonl, label_studio
from tests.support import run_jobs

GOUT, FLU = all_at(0, 12), all_at(9, 12)


def test_two_files_with_the_same_number_are_two_people_together_or_in_turn(leading):
    leading.upload({"ana.json": label_studio(GOUT), "luis.json": label_studio(FLU)})
    leading.upload({"eva.json": label_studio(GOUT)})
    assert leading.marks() == {"ana": GOUT, "luis": FLU, "eva": GOUT}


@pytest.mark.parametrize("write", [label_studio, jsonl])
def test_two_people_s_files_of_one_name_stay_apart_and_each_one_s_next_file_finds_them(leading, write):
    leading.upload({"export.json": write(GOUT)})
    second = leading.upload({"export.json": write(FLU)})
    assert leading.marks() == {"export": GOUT, "export (2)": FLU}
    assert "kept apart" in second["outcome"]["notices"][0]
    leading.upload({"export.json": write(all_at(0, 14))})
    assert leading.marks() == {"export": all_at(0, 14), "export (2)": FLU}


def test_files_without_names_are_two_people_even_if_they_share_only_late_documents(leading):
    ana, luis = all_at(0, 30), dict.fromkeys(range(30, 60), 9)
    leading.upload({"ana.jsonl": jsonl(ana), "luis.jsonl": jsonl(luis)})
    assert leading.marks() == {"ana": ana, "luis": luis}


def test_the_files_of_a_zip_are_one_person_s_unless_they_differ_on_a_document(leading):
    content, parts = io.BytesIO(), [all_at(0, 30), {31: 0}, dict.fromkeys(range(60, 29, -1), 9)]
    with zipfile.ZipFile(content, "w") as archive:
        for name, marks in zip("abc", parts, strict=True):
            archive.writestr(f"{name}.jsonl", jsonl(marks))
    body = {"files": SimpleUploadedFile("ana.zip", content.getvalue()), "spans_as": "annotations"}
    leading.client.post(f"{API}/uploads/", body, format="multipart")
    assert run_jobs() == []
    assert leading.marks() == {"ana": all_at(0, 31), "ana.zip/c.jsonl": parts[2]}


def test_another_tool_s_number_names_no_account_outside_the_project(leading, person, outsider):
    strangers = [person("1"), outsider]
    leading.upload({"1.json": label_studio(GOUT), "outsider.json": label_studio(FLU)})
    assert not Worksheet.objects.filter(user__in=strangers).exists()
    assert leading.marks() == {"1.json": GOUT, "outsider (2)": FLU}


def test_a_later_export_goes_to_the_person_chosen_before_and_corrects_only_if_named(leading, first):
    name = "project-1-at-2025-03-01-1f3a9c2e.json"
    previewed = leading.upload({name: label_studio(GOUT)}, preview=True)
    [row] = previewed["preview"]["people"]
    assert (row["file"], row["name"], row["documents"], row["is_new"]) == (name, "1", 12, True)
    leading.go_on(previewed, people={row["key"]: "first"})
    leading.upload({"project-1-at-2025-04-02-77b0d1aa.json": label_studio(all_at(0, 15))})
    assert leading.marks() == {"first": all_at(0, 15)}
    later = all_at(0, 15) | {3: 9}
    done = leading.upload({"project-1-at-2025-05-02-77b0d1ab.json": label_studio(later)}, annotator="first")
    assert leading.marks() == {"first": later}
    assert "Documents on which this replaces that annotator's earlier import: 1" in done["outcome"]["notices"]


@pytest.mark.parametrize("names", [("export", "export"), ("project-1-at-03-01-1f3a", "project-1-at-03-02-77b0")])
def test_two_people_who_mostly_agree_both_keep_their_work(leading, names):
    ana, luis = all_at(0, 20), all_at(0, 20) | {3: 9}
    leading.upload({f"{names[0]}.json": label_studio(ana)}, annotator="Ana")
    outcome = leading.upload({f"{names[1]}.json": label_studio(luis)})["outcome"]
    assert leading.marks() == {"Ana": ana, names[1]: luis}
    assert "is not taken for “Ana”; if it is their later work, name them" in outcome["notices"][0]


def test_two_people_stay_apart_on_documents_that_were_given_longer_ids(leading):
    leading.upload({"other.jsonl": jsonl(all_at(None, 12)).replace("case", "earlier case")}, "nothing")
    leading.upload({"export.jsonl": jsonl(GOUT)})
    leading.upload({"export.jsonl": jsonl(FLU)})
    assert leading.marks() == {"export": GOUT, "export (2)": FLU}


@pytest.mark.parametrize("write", [label_studio, jsonl])
def test_two_people_stay_apart_on_texts_that_the_project_numbered_otherwise(leading, write):
    leading.upload({"other.txt": "one\ntwo\nthree"}, "nothing")
    for marks in ({1: 0, 2: 0}, {2: 9, 1: 9}):
        leading.upload({"export.json": write(marks).replace('"id": "d', '"was": "d')})
    assert leading.marks() == {"export": {1: 0, 2: 0}, "export (2)": {1: 9, 2: 9}}


def test_two_people_who_differ_only_late_in_a_long_file_both_keep_their_work(leading, monkeypatch):
    monkeypatch.setattr("annotator.actions.importing.crediting.COMPARED_DOCUMENTS", 4)
    for marks in (GOUT, GOUT | {12: 9}):
        leading.upload({"export.jsonl": jsonl(marks)})
    assert leading.marks() == {"export": GOUT, "export (2)": GOUT | {12: 9}}


def test_two_people_who_differ_only_in_a_span_s_details_both_keep_their_work(leading):
    for concept in ("MESH:D006073", "MESH:D015210"):
        leading.upload({"export.jsonl": jsonl({1: 0}).replace('"label"', f'"concept": "{concept}", "label"')})
    concepts = {one["annotator"]: one["spans"][0]["concept"] for one in leading.exported()}
    assert concepts == {"export": "MESH:D006073", "export (2)": "MESH:D015210"}


def test_a_file_that_comes_again_during_a_merge_replaces_nothing_and_the_merge_can_be_undone(leading, project):
    file = {"ana.jsonl": jsonl({1: 0}).replace("Disease", "Ailment")}
    leading.upload(file)
    project.refresh_from_db()
    merge = f"{API}/labels/{project.scheme.find('Ailment').id}/merge/"
    leading.client.post(merge, {"into": project.scheme.find("Disease").id})
    assert leading.upload(file)["outcome"]["changed"] == 0
    leading.client.delete(merge)
    assert [one["spans"][0]["label"] for one in leading.exported()] == ["Ailment"]


def test_tasks_that_nobody_has_done_are_nobody_s_finished_work(leading):
    leading.upload({"ana.json": label_studio({1: 0, 2: None})}, annotator="Ana")
    assert leading.marks() == {"Ana": {1: 0}}
    assert len(leading.exported("suggestions")) == 2


def test_a_table_s_spans_and_annotator_are_read_under_headings_in_capitals(leading):
    leading.upload({"work.csv": 'ID,Text,Annotator,SPANS\nd1,"gout and flu, case 1",Ana,"[[9,12,""Disease""]]"'})
    assert leading.marks() == {"Ana": {1: 9}}


def test_tasks_that_nobody_has_done_get_no_gold(leading):
    leading.upload({"gold.json": label_studio({1: 0, 2: None})}, "gold")
    assert leading.marks("gold") == {"": {1: 0}}


def test_two_people_s_tasks_meet_on_their_texts_whatever_the_tool_numbered_them(leading):
    leading.upload({"ana.json": label_studio(GOUT)})
    leading.upload({"luis.json": label_studio(FLU).replace('"id": ', '"id": 50')})
    assert len(leading.exported("suggestions")) == 12


def test_the_preview_lists_each_name_in_each_file_and_takes_who_it_is(leading, lead, first, pages_as):
    upload = leading.upload({"a.json": label_studio(GOUT), "b.json": label_studio(FLU)}, spans_as="", preview=True)
    client, address = pages_as(lead), f"/p/trial/upload/{upload['id']}/"
    page = client.get(address).text
    assert 'name="people.a.json: 1"' in page
    assert 'name="people.b.json: 1"' in page
    client.post(address, {"preview": "false", "people.a.json: 1": "First", "people.b.json: 1": ""})
    assert run_jobs() == []
    assert leading.marks() == {"first": GOUT, "b": FLU}
    assert "“b.json: 1” was taken for b." in client.get(address, follow=True).text


def test_the_command_previews_and_takes_who_a_file_is(leading, first, tmp_path, monkeypatch):
    monkeypatch.setattr("forelabel.cli.commands.import_.ready_database", lambda: None)
    for name, marks in (("a.json", GOUT), ("b.json", FLU)):
        (tmp_path / name).write_text(label_studio(marks))
    command = ("import", "trial", tmp_path / "a.json", tmp_path / "b.json", "--spans-as", "annotations")
    previewed = commands.run(*command, "--preview").output
    assert "“b.json: 1” is the work of b, a new name" in previewed
    assert "Would store 12 documents in 1 batch." in previewed
    assert "They have: a.json: 1; b.json: 1" in commands.run(*command, "--person", "c.json=first").output
    assert leading.marks() == {}
    assert commands.run(*command, "--person", "b.json: 1=first").exit_code == 0
    assert leading.marks() == {"a": GOUT, "first": FLU}
