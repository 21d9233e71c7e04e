from datetime import UTC, datetime

import pytest
from django.db import connection

from annotator.db.bulk import FEW_ROWS, insert_rows
from annotator.models import Job, JobState, Priority
from annotator.models.files import FileChunk

COUNTS = pytest.mark.parametrize("count", [0, 1, FEW_ROWS, 3 * FEW_ROWS])
AWKWARD = ["a\tb", "\\N", "", "\\.\n", "\r\n", "%s 100%", "\\x41 \\", "naïve 𝛼 “'\""]


@COUNTS
def test_rows_come_back_as_they_were_given(project, count):
    moment = datetime(2020, 2, 29, 1, 2, 3, 456, UTC)
    rows = [(text, {"of": text}, moment if at % 2 else None, Priority.NORMAL) for at, text in enumerate(AWKWARD * 2)]
    names = ["error", "payload", "finished_at", "priority"]
    insert_rows(Job, names, rows[:count], project=project, kind="a\\b")
    stored = Job.objects.filter(kind="a\\b", project=project, state=JobState.QUEUED, batch=None).order_by("id")
    assert list(stored.values_list(*names)) == rows[:count]


@COUNTS
def test_bytes_come_back_as_they_were_given(project, count):
    file, contents = project.files.create(name="f"), [bytes(range(256)) * at for at in range(count)]
    insert_rows(FileChunk, ["data"], [(content,) for content in contents], file=file)
    assert list(file.read()) == contents


def test_a_percent_sign_in_sql_is_no_placeholder(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT '%%s', %s", ["%s"])
        assert cursor.fetchone() == ("%s", "%s")
