"""What the OpenAPI schema tells the author of a script."""

import pytest
from drf_spectacular.generators import SchemaGenerator

from annotator.access import Access
from annotator.api.schema import WHO_MAY


@pytest.fixture(scope="module")
def descriptions():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    return {f"{method} {path}": one["description"] for path, own in paths.items() for method, one in own.items()}


def test_every_operation_says_what_it_does_and_who_may_call_it(descriptions):
    parts = {name: text.rpartition("\n\n") for name, text in descriptions.items()}
    assert [name for name, (what, _, _) in parts.items() if len(what.split()) < 3] == []
    assert {who for _, _, who in parts.values()} == set(WHO_MAY.values())


@pytest.mark.parametrize(
    ("operation", "level"),
    [
        ("get /api/v1/projects/{slug}/labels/", Access.MEMBER),
        ("post /api/v1/projects/{slug}/labels/", Access.LEAD),
        ("get /api/v1/projects/{slug}/jobs/", Access.LEAD),
        ("get /api/v1/jobs/", Access.ADMIN),
    ],
)
def test_who_may_call_it_goes_by_the_method_and_the_address(descriptions, operation, level):
    assert descriptions[operation].endswith(WHO_MAY[level])
