"""What History keeps, what it leaves out, and how it reads."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from annotator import history, jobs, wording
from annotator.actions import accounts, assigning, backups, deleting, links, people, questions, schemes
from annotator.errors import InputError
from annotator.history.reading import Line, rows_of
from annotator.models import HistoryEntry, Job, Link, Project
from annotator.queries.assignable import check_present
from annotator.queries.links import find_link
from annotator.text import Document, Span
from preannotate.actions import terms
from tests.commands import run
from tests.released.earlier import restore_database
from tests.released.make import RELEASES
from tests.support import PASSWORD, add_batches, finish, give, lines, opened, run_jobs

API, PAGES = "/api/v1/projects/trial", "/p/trial"


@pytest.fixture
def news(project):
    """The sentences that were recorded since it was last called."""
    seen = HistoryEntry.objects.latest("id").id

    def read():
        nonlocal seen
        rows = list(HistoryEntry.objects.filter(id__gt=seen).order_by("id"))
        seen = rows[-1].id if rows else seen
        return [Line.of(row).sentence for row in rows]

    return read


def test_changes_and_downloads_read_as_sentences(project, lead, first, second, pages_as, news):
    add_batches(project, list("abcdef"), batch_size=1)
    client, member = pages_as(lead), project.memberships.get(user=first).id
    news()
    client.post(f"{PAGES}/settings/labels/2/", {"form": "merge", "into": "1"})
    client.post(f"{PAGES}/batches/", {"batches": "1, 3-5", "people": ["first", "second"], "per_document": 2})
    client.post(f"{PAGES}/team/{member}/", {"form": "remove"})
    client.get(f"{PAGES}/settings/labels/scheme.json")
    assert news() == [
        "lead merged the label “Drug” into “Disease”.",
        "lead assigned batches 1 and 3–5 to first and second.",
        "lead removed first from the team.",
        "lead took back 4 unfinished documents from first.",
        "lead downloaded “trial-scheme.json”.",
    ]


def test_a_page_the_api_and_a_command_give_the_same_entry_and_say_how_it_came(
    project, lead, pages_as, api_as, tmp_path, news
):
    def texts(text):
        return SimpleUploadedFile("texts.txt", text)

    pages_as(lead).post(f"{PAGES}/upload/", {"files": texts(b"gout"), "preview": "false"})
    assert run_jobs() == []
    script = Client(headers={"Authorization": f"Token {accounts.new_token(lead, name='script')[1]}"})
    script.post(f"{API}/uploads/", {"files": texts(b"flu"), "preview": "false"})
    assert run_jobs() == []
    (tmp_path / "texts.txt").write_text("acne")
    assert run("import", "trial", tmp_path / "texts.txt").exit_code == 0
    imports = [one for one in script.get(f"{API}/history/").json()["results"] if one["kind"] == "documents-imported"]
    assert [(one["user"], one["via"], one["action"]) for one in imports] == [
        (None, "command", "Imported “texts.txt”: 1 document in batch 3"),
        ("lead", "api", "Imported “texts.txt”: 1 document in batch 2"),
        ("lead", "page", "Imported “texts.txt”: 1 document in batch 1"),
    ]
    assert imports[0]["data"]["batches"] == [3]
    page = pages_as(lead).get(f"{PAGES}/settings/history/").text
    assert (page.count("(by command)"), page.count("(by API)")) == (1, 2)


def test_commands_record_what_they_change_and_take(transactional_db, project, admin, pages_as, tmp_path, news):
    for command in (
        ("project", "create", "new"),
        ("user", "add", "Ana", "--project", "trial", "--role", "lead"),
        ("user", "link", "Ana"),
        ("user", "token", "Ana", "--for", "scripts"),
        ("export", "trial", "--layer", "gold", "-o", tmp_path / "gold.conll"),
        ("backup", tmp_path / "all.zip"),
    ):
        assert run(*command).exit_code == 0
    pages_as(admin).post("/admin/data/backup/").close()
    assert news() == [
        "Someone created the project.",
        "Someone made an account for Ana.",
        "Someone added Ana to the team, as a lead.",
        "Someone made a password link for Ana.",
        "Someone made the API token “scripts” for Ana.",
        "Someone exported the gold of all batches as CoNLL.",
        "Someone took a backup of the whole installation.",
        "admin took a backup of the whole installation.",
    ]


def test_looks_refusals_labelling_and_saves_that_change_nothing_are_not_recorded(
    project, lead, first, pages_as, api_as, news
):
    [sheet] = opened(*give(add_batches(project, ["gout"]), first))
    terms.add_term(project, lead, term="gout", label="1")
    client, api = pages_as(lead), api_as(lead)
    own, member = (project.memberships.get(user=user).id for user in (lead, first))
    news()
    finish(sheet, [Span(0, 4, "1")])
    client.get(f"{PAGES}/team/")
    client.post(f"{PAGES}/team/", {"form": "add", "username": "nobody"})
    client.post(f"{PAGES}/team/{own}/", {"active": "false"})  # the last lead: recorded, and then rolled back
    pages_as(first).post(f"{PAGES}/team/", {"form": "invite"})
    unchanged = [
        api.patch(f"{API}/", {"name": "Trial"}),
        api.put(f"{API}/guidelines/", {"text": ""}),
        api.patch(f"{API}/labels/2/", {"name": "Drug"}),
        api.post(f"{API}/labels/1/move/", {"by": -1}),
        api.post(f"{API}/labels/3/move/", {"by": 1}),
        api.patch(f"{API}/members/{member}/", {"role": "annotator", "active": True}),
        api.post(f"{API}/assignments/", {"batches": [1], "people": ["first"]}),
        api.post(f"{API}/batches/1/cancel/"),
        api.post(f"{API}/added-terms/", {"term": "gout", "label": "1"}),
        api.patch(f"{API}/sources/{project.sources.get().id}/", {"enabled": True}),
        api.put(f"{API}/learner/", {"mode": "on"}),
        api.patch(f"{API}/thresholds/", {"agreement": 60}),
    ]
    assert [response.status_code for response in unchanged if response.status_code >= 300] == []
    assert news() == []


def test_an_action_of_several_transactions_has_one_entry_for_what_it_got_done(project, first, monkeypatch, news):
    batches, check = add_batches(project, list("abcd"), batch_size=1), check_present

    def fails_the_fourth_time(*arguments, **named):
        if first.assignments.count() == 3:
            raise InputError("They have left.")
        check(*arguments, **named)

    monkeypatch.setattr(assigning, "WORKSHEETS_A_TRANSACTION", 1)
    monkeypatch.setattr(assigning, "check_present", fails_the_fourth_time)
    news()
    with pytest.raises(InputError):
        give(batches, first)
    assert news() == ["Forelabel assigned batches 1–3 to first."]


def test_no_secret_link_text_or_span_enters_it(project, admin, first, api_as):
    [sheet] = opened(*give(add_batches(project, ["private gout"]), first))
    question = questions.ask(project, first, worksheet=sheet.id, start=0, end=7, text="A private question?")
    api, model = api_as(admin), {"name": "Chat", "kind": "openai", "model": "m", "key": "private-key"}
    made = api.post(f"{API}/outside-models/", model | {"address": "https://example.org/private", "enabled": False})
    responses = [
        made,
        api.patch(f"{API}/outside-models/{made.data['id']}/", {"key": "private-too"}),
        api.put(f"{API}/guidelines/", {"text": "private words"}),
        api.patch(f"{API}/labels/1/", {"definition": "private words"}),
        api.patch(f"{API}/", {"lookups": [{"name": "Web", "url": "https://example.org/{}?key=private"}]}),
        api.post(f"{API}/questions/{question.id}/answer/", {"answer": "private", "add_to_guidelines": True}),
        api.post(f"{API}/added-terms/", {"term": "long " * 30 + "private", "label": "1"}),
        api.post(f"{API}/invitations/"),
        api.post(f"/api/v1/people/{first.id}/password-link/"),
    ]
    secrets = [response.data["url"].split("/")[-2] for response in responses[-2:]]
    secrets.append(accounts.new_token(first, name="script")[1])
    assert HistoryEntry.objects.filter(user=admin).count() == len(responses)
    kept = json.dumps(list(HistoryEntry.objects.values()), default=str)
    assert [word for word in ("private", *secrets) if word in kept] == []


def test_names_stay_as_they_were_and_stay_text(project, lead, admin, api_as, pages_as):
    api_as(lead).patch(f"{API}/labels/2/", {"name": "<b>{0}</b>", "colour": "slate"})
    schemes.change_label(project, "2", name="Medicine")
    people.change_person(lead, username="<i>Ana</i>")
    entry = api_as(admin).get(f"{API}/history/").data["results"][1]
    assert entry["sentence"] == "lead changed the colour of the label “Drug” and renamed it to “<b>{0}</b>”."
    assert entry["user"] == "<i>Ana</i>"
    for address in (f"{PAGES}/settings/history/", "/admin/history/"):
        page = pages_as(admin).get(address).text
        assert "(now &lt;i&gt;Ana" in page
        assert "<b>{0}" not in page
        assert "<i>Ana" not in page


def test_a_removed_project_s_entries_stay_without_the_words_that_people_chose(project, lead, first, api_as, news):
    project.history.create(project_name="Trial", action="Suggestions › added", details="term: gout")
    api_as(lead).post(f"{API}/added-terms/", {"term": "gout", "label": "1"})
    api_as(lead).post(f"{API}/labels/", {"name": "Gout"})
    api_as(lead).patch(f"{API}/members/{project.memberships.get(user=first).id}/", {"group": "gout clinic"})
    deleting.delete_project(project)
    Job.objects.all().delete()
    Project.objects.update(deleted_at=timezone.now() - timedelta(days=31))
    jobs.enqueue("housekeeping", None)
    assert run_jobs() == []
    assert news() == [
        "on the server: Suggestions › added",
        "lead added the term “…”, to be suggested as “…”.",
        "lead added the label “…”.",
        "lead put first in the group “…”.",
        "Forelabel deleted the project.",
        "Forelabel removed the deleted project for good.",
    ]
    assert {row.project_name for row in rows_of(None)} == {"Trial"}


def test_a_download_goes_out_even_if_it_cannot_be_recorded(project, lead, pages_as, monkeypatch):
    def disk_is_full(row):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(HistoryEntry, "save", disk_is_full)
    assert "Disease" in pages_as(lead).get(f"{PAGES}/settings/labels/scheme.json").text


def test_an_admin_s_change_to_a_project_s_jobs_is_in_that_project_s_history(project, admin, api_as):
    [batch] = add_batches(project, ["gout"])
    job = jobs.enqueue("suggest", project, batch=batch)
    api_as(admin).post(f"/api/v1/jobs/{job.id}/cancel/")
    assert Line.of(rows_of(project)[0]).sentence == "admin cancelled 1 job of batch 1 (Pre-annotation)."


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_entries_of_earlier_releases_show_as_they_were(release, transactional_db, person, api_as, pages_as, tmp_path):
    with closing(sqlite3.connect(zipfile.ZipFile(release).extract(backups.MEMBER, tmp_path))) as old:
        columns = "annotator_historyentry (at, project_name, action, details)"
        old.execute(f"INSERT INTO {columns} VALUES ('2026-01-01', 'Old', 'Team › Bo (by API)', 'role: lead')")
        old.commit()
    restore_database(tmp_path / backups.MEMBER)
    reader = person("reader", admin=True)
    restored, earlier, *_ = api_as(reader).get("/api/v1/history/").data["results"]
    assert restored["action"] == "Restored the backup “old.zip”"
    assert (earlier["action"], earlier["details"], earlier["kind"]) == ("Team › Bo (by API)", "role: lead", "")
    page = pages_as(reader).get("/admin/history/").text
    assert all(words in page for words in ("on the server", "Team › Bo (by API)", "role: lead"))


def test_two_kinds_cannot_share_a_name():
    with pytest.raises(TypeError, match="already"):

        class LabelMerged(history.Entry):
            pass


@pytest.mark.parametrize(
    ("numbers", "said"),
    [
        ([], "all batches"),
        ([2], "batch 2"),
        ([2, 1], "batches 1 and 2"),
        ([3, 4, 5, 9], "batches 3–5 and 9"),
        (range(1, 40, 2), "batches 1, 3, 5, 7, 9, 11, 13, 15 and 12 more"),
    ],
)
def test_batch_numbers_are_said_briefly(numbers, said):
    assert wording.batches(numbers) == said


def test_an_export_says_what_left_and_whether_it_has_only_begun(project, lead, api_as, news):
    add_batches(project, ["gout", "flu"], batch_size=1)
    news()
    lines(api_as(lead).get("/api/v1/projects/trial/export/?batches=2&pseudonyms=true"))
    api_as(lead).post("/api/v1/projects/trial/exports/", {"layer": "gold", "to": "brat"})
    assert news() == [
        "lead exported the annotations of batch 2 as JSON Lines, with pseudonyms.",
        "lead started exporting the gold of all batches as brat standoff.",
    ]


def test_an_import_says_whose_finished_work_it_brought(project, news):
    add_batches(project, [Document("1", "gout", annotator=name) for name in ("Ana", "Bo")], spans_as="annotations")
    assert news()[-1].endswith("1 document in batch 1, with finished work by Ana and Bo.")


def test_the_first_admin_s_arrival_is_recorded(db, news):
    secret = links.make_link(Link.Kind.FIRST_ADMIN).split("/")[-2]
    links.sign_up(find_link(secret), username="Ana", password=PASSWORD)
    assert news() == ["Ana became the first admin, by the link that the server printed."]
