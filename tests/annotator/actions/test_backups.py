import io
import sqlite3
import stat
import sys
import threading
import zipfile
from contextlib import closing, contextmanager

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test import Client

from annotator.actions import backups, links
from annotator.errors import InputError
from annotator.models import HistoryEntry, Job, Link, Upload, User, Worksheet
from annotator.text import Annotations, Span
from annotator.text.edits import Edit
from benchmarks.support.installation import Installation
from benchmarks.support.services import program, scratch_database
from forelabel.cli.commands.backup import command as backup_command
from metrics.verifying import verify
from tests.annotator.formats.helpers import zipped
from tests.demo import add_demo
from tests.released.earlier import restoring_from
from tests.support import PASSWORD, add_batches, give, need, opened, run_jobs, save


def backup():
    backups.write_backup(out := io.BytesIO())
    return out


def wipe():
    call_command("flush", interactive=False, verbosity=0)


def everything():
    def plain(row):
        return [bytes(value) if isinstance(value, memoryview) else value for value in row]

    tables = [model for model in backups.own_tables() if model is not HistoryEntry]
    return {
        model.__name__: [plain(row) for row in model._base_manager.order_by("pk").values_list()] for model in tables
    }


@contextmanager
def other_database(tmp_path):
    """An installation on the database that the suite is not running on."""
    if connection.vendor == "postgresql":
        yield Installation(tmp_path / "laptop")
        return
    need(program("initdb"), "install PostgreSQL")
    with scratch_database() as url:
        yield Installation(tmp_path / "server", DATABASE_URL=url)


def test_every_row_survives_the_way_to_the_other_database_and_back(transactional_db, tmp_path):
    add_demo()
    before = everything()
    backups.save_backup(tmp_path / "there.zip")
    with other_database(tmp_path) as other:
        other.run("restore", tmp_path / "there.zip")
        other.run("backup", tmp_path / "back.zip")
        other.run("project", "create", "later")  # so new rows get ids of their own
    with pytest.raises(InputError, match="already has people"):
        backups.restore(io.BytesIO(), "back.zip")
    wipe()
    with (tmp_path / "back.zip").open("rb") as file:
        backups.restore(file, "back.zip")
    assert everything() == before
    assert sum(map(bool, before.values())) > 15
    assert sys.platform == "win32" or stat.S_IMODE((tmp_path / "back.zip").stat().st_mode) == 0o600


def test_a_backup_made_while_someone_works_is_of_one_moment(transactional_db, project, first):
    [sheet] = opened(*give(add_batches(project, ["x" * 100_000]), first))
    started, done = threading.Event(), threading.Event()

    def work():
        while not done.is_set():
            save(sheet, "edit", Edit(None, Span(sheet.revision, sheet.revision + 1, "1")))
            started.set()
        connection.close()

    (working := threading.Thread(target=work)).start()
    started.wait()
    made = backup()
    done.set()
    working.join()
    wipe()
    backups.restore(made, "backup")
    assert verify(lambda *_: None) == (1, [])
    assert 0 < len(Worksheet.objects.get().annotations.spans) <= len(sheet.annotations.spans)


def test_an_admin_moves_an_installation_through_the_browser_and_no_session_goes_along(
    transactional_db, admin, pages_as
):
    client = pages_as(admin)
    content = b"".join(client.post("/admin/data/backup/").streaming_content)
    assert client.session.session_key.encode() not in zipfile.ZipFile(io.BytesIO(content)).read(backups.MEMBER)
    wipe()
    link = links.make_link(Link.Kind.FIRST_ADMIN)
    assert f"{link}restore/" in Client().get(link).text
    assert Client().post("/link/guess/restore/", {"file": SimpleUploadedFile("b.zip", content)}).status_code == 404
    assert Client().post(f"{link}restore/", {"file": SimpleUploadedFile("b.zip", content)}).url == "/sign-in/"
    assert Client().post("/sign-in/", {"username": "admin", "password": PASSWORD}).url == "/"


def test_a_program_restores_with_the_secret_of_the_first_link(transactional_db, admin):
    def restore(link):
        return Client().post(f"/api/v1{link}restore/", {"file": SimpleUploadedFile("b.zip", content)}).status_code

    content = backup().getvalue()
    wipe()
    first = links.make_link(Link.Kind.FIRST_ADMIN)
    assert [restore(link) for link in ("/link/guess/", links.make_link(Link.Kind.DEMO), first)] == [404, 404, 204]
    assert User.objects.get().username == "admin"
    assert restore(first) == 404


def test_what_is_not_a_whole_backup_restores_nothing(transactional_db, admin):
    # Uncompressed, since a changed bit in compressed zeros can unpack to the same zeros.
    with zipfile.ZipFile(backup()) as packed, zipfile.ZipFile(plain := io.BytesIO(), "w") as archive:
        archive.writestr(backups.MEMBER, packed.read(backups.MEMBER))
    whole = plain.getvalue()
    wipe()
    middle = len(whole) // 2
    changed = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for content in (b"", whole[:middle], changed, zipped({"a.txt": "gout"}), zipped({backups.MEMBER: "gout" * 100})):
        with pytest.raises(InputError, match=r"b\.zip: this is not a Forelabel backup, or it is damaged"):
            backups.restore(io.BytesIO(content), "b.zip")
    assert not User.objects.exists()
    backups.restore(io.BytesIO(whole), "b.zip")
    assert User.objects.get().username == admin.username


def test_an_older_database_is_backed_up_and_then_upgraded_and_a_newer_one_is_left_alone(tmp_path):
    laptop = Installation(tmp_path / "home")
    laptop.run("user", "add", "ana")
    with closing(sqlite3.connect(laptop.home / "forelabel.sqlite3", isolation_level=None)) as database:
        assert not (laptop.home / "backups").exists()
        # As before a version that brings another migration.
        database.execute("DELETE FROM django_migrations WHERE app = 'forelabel'")
        assert "A backup of it is at" in laptop.run("verify").stderr
        [made] = (laptop.home / "backups").iterdir()
        assert "People: 1" in Installation(tmp_path / "again").run("restore", made).stdout
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('annotator', '9999_later', '2030-01-01')"
        )
    assert "later version" in laptop.run("verify", check=False).stderr


def test_a_backup_of_the_first_release_is_restored_whole(transactional_db):
    with restoring_from("annotator", "0001_initial") as make:
        project, user = make("Project", slug="old"), make("User", username="ana")
        batch = make("Batch", project=project, upload=make("Upload", project=project, outcome={}), number=1, size=2)
        share = make("Assignment", batch=batch, user=user)
        for position, imported in enumerate((True, False), 1):
            document = make("StoredDocument", batch=batch, position=position, frozen=True)
            place = {"batch": batch, "user": user, "document": document, "position": position}
            make("Worksheet", assignment=share, state="finished", imported=imported, **place)
        make("Job", kind="export", state="done", result={"file": make("StoredFile", project=project).id})
    assert dict(Worksheet.objects.values_list("imported", "document__frozen")) == {True: False, False: True}
    assert Upload.objects.get().is_imported
    assert Job.objects.get().files.count() == 1


def test_a_backup_is_never_empty_and_never_takes_the_place_of_another_kind_of_file(person, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    assert "no people" in str(CliRunner().invoke(backup_command, [str(tmp_path / "b.zip")]).exception)
    person("ana")
    assert "not an earlier backup" in str(CliRunner().invoke(backup_command, [str(notes)]).exception)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_an_admin_s_check_names_a_worksheet_that_differs_from_its_log(project, admin, first, pages_as):
    opened(*give(add_batches(project, ["gout"]), first))
    Worksheet.objects.update(annotations=Annotations((Span(0, 4, "1"),)))
    pages_as(admin).post("/admin/data/verify/")
    assert run_jobs() == []
    assert "1 of 1 annotations differ" in pages_as(admin).get("/admin/data/").text
