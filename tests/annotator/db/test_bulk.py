from datetime import UTC, datetime
from itertools import cycle

import pytest
from django.db import connection
from django.utils import timezone

from annotator.db.bulk import FEW_ROWS, MANY_ROWS, insert_rows, update_rows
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


@pytest.mark.parametrize("count", [1, MANY_ROWS + 1])
def test_each_row_is_updated_with_the_last_values_given_for_it(project, count):
    insert_rows(Job, ["key"], [(str(at),) for at in range(count + 1)], project=project, kind="k")
    stored = Job.objects.filter(kind="k").order_by("id")
    *ids, untouched = stored.values_list("id", flat=True)
    names = ["error", "payload", "finished_at", "batch", "priority"]
    rows = [
        (text, {"of": text}, timezone.now(), None, Priority.BACKGROUND, pk) for text, pk in zip(cycle(AWKWARD), ids)
    ]
    update_rows(Job, names, [("earlier", *rows[0][1:]), *rows])
    assert list(stored.exclude(id=untouched).values_list(*names, "id")) == rows
    assert stored.get(id=untouched).finished_at is None
