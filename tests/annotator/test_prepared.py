from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotator.models import StoredDocument
from annotator.models.prepared import LONGEST_KEPT, prepared
from tests.support import add_batches


def documents(project, positions, name):
    found = StoredDocument.objects.of(project).filter(position__in=positions).exclude(name=name)
    return found.select_related("batch").order_by("position")


@pytest.mark.parametrize("count", [0, 1, 3, LONGEST_KEPT - 2, LONGEST_KEPT - 1])
def test_it_gives_the_rows_of_the_plain_queryset(project, outsider, count):
    other = outsider.memberships.get().project
    for owner in (project, other):
        add_batches(owner, [f"text {number} of {owner.slug}" for number in range(40)])
    quick = prepared(documents)
    for arguments in [(project, range(1, count + 1), "d0-2"), (other, set(range(5, count + 5)), "100%s'")]:
        assert [(row.id, row.text, row.meta, row.batch.visible) for row in quick(*arguments)] == [
            (row.id, row.text, row.meta, row.batch.visible) for row in documents(*arguments)
        ]


def test_it_builds_the_queryset_once_and_reads_afresh_each_time(project):
    built = []
    texts = prepared(lambda at: built.append(at) or StoredDocument.objects.filter(position=at).values_list("text"))
    assert texts(1) == []
    add_batches(project, ["one", "two"])
    assert (texts(1), texts(2), texts(10**30), len(built)) == ([("one",)], [("two",)], [], 1)


def test_threads_keep_their_own_values_and_connections(transactional_db, project):
    add_batches(project, list("abcd"))
    text_at = prepared(lambda at: StoredDocument.objects.filter(position=at).values_list("text", flat=True))

    def read(position):
        found = {text for _ in range(200) for text in text_at(position)}
        connection.close()
        return found

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, [1, 2, 3, 4])) == [{"a"}, {"b"}, {"c"}, {"d"}]
