import pytest
from rest_framework import serializers

from annotator.actions import deleting
from annotator.errors import InputError
from annotator.serializers import checked
from annotator.serializers.fields import BatchNumbers
from tests.support import add_batches


class Chosen(serializers.Serializer):
    batches = BatchNumbers()


@pytest.fixture
def numbers(project):
    """The project has the batches 1 to 6, but for 4."""
    batches = [add_batches(project, [f"text {number}"])[0] for number in range(6)]
    deleting.delete_batches(project, batches=[batches[3]])
    return lambda given: checked(Chosen, {"batches": given}, project=project)["batches"]


def test_a_list_and_what_people_write_give_the_same_batches(numbers):
    for given in ([5, 2, 3], "2,3,5", " 5; 3 2 ", "2-5", "5 – 2", ["2, 3", "5", "5"]):
        assert numbers(given) == [2, 3, 5]
    assert numbers("") == numbers(None) == []
    assert numbers("5-999999999") == [5, 6]


def test_a_batch_that_is_not_there_is_named(numbers):
    for given, message in (("1, 4", "no batch 4"), ("7-9", "no batch 7-9"), ("one", "such as 3"), ([-1], "such as 3")):
        with pytest.raises(InputError, match=message):
            numbers(given)
