import pytest
from django.forms import model_to_dict

from annotator.db.raw import select
from annotator.models import Assignment, Membership, StoredDocument, Worksheet
from annotator.text import Span
from tests.support import add_batches, finish, give, opened


@pytest.fixture(autouse=True)
def _work(project, first):
    [assignment] = give(add_batches(project, ["gout", "asthma"]), first)
    finish(opened(assignment)[0], [Span(0, 4, "1")])


@pytest.mark.parametrize(("model", "along"), [(Worksheet, "document"), (Assignment, "batch"), (Membership, "user")])
def test_it_reads_rows_as_a_queryset_does(model, along):
    def values(rows):
        return [repr((model_to_dict(row), model_to_dict(getattr(row, along)))) for row in rows]

    expected = model.objects.order_by("id")
    found = select(model, "own.id IN ({}) ORDER BY own.id", {row.id for row in expected}, along=along)
    assert values(found) == values(expected) != []


@pytest.mark.parametrize("value", [set(), 10**30, {-(10**30)}])
def test_no_row_has_an_id_from_an_empty_set_or_beyond_any_column(value):
    assert select(StoredDocument, "id IN ({})", value) == []
