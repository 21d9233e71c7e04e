"""Labels of all kinds, and groups of categories, through the API."""

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator

from annotator.actions.versions import version_of
from tests.annotator.cast import API

SEVERITY = {"name": "severity", "values": ["mild", "severe"]}


def test_each_label_is_given_with_only_the_fields_of_its_kind_and_can_be_sent_back(api):
    api.post(API + "labels/", {"name": "Drug", "kind": "relation", "heads": ["drug"], "directed": False})
    api.post(API + "labels/", {"name": "Drug", "kind": "category", "group": {"name": "Topic", "one_of": True}})
    span, _, _, relation, category = labels = api.get(API + "labels/").json()["results"]
    assert (relation["heads"], relation["tails"], relation["directed"]) == (["Drug"], [], False)
    assert category["group"] == {"name": "Topic", "one_of": True, "required": False}
    assert span.keys() - category.keys() == {
        "attributes",
        "overlap",
        "exact_agreement",
        "dictionary_check",
        "concept_ids",
        "vocabularies",
    }
    assert relation.keys() - span.keys() == {"directed", "between", "heads", "tails"}
    for label in labels:
        assert api.patch(f"{API}labels/{label['id']}/", label).json()["version"] == label["version"]
    assert api.get(API + "labels/?kind=relation").json()["results"] == [relation]


@pytest.mark.parametrize("kind", ["span", "relation", "category"])
def test_a_label_can_be_sent_as_a_form(api, kind):
    made = api.post(API + "labels/", {"name": "New", "kind": kind}, format="multipart")
    assert (made.status_code, made.data.get("directed", True)) == (201, True)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"heads": ["Drug"]}, "heads"),
        ({"group": "Topic"}, "group"),
        ({"kind": "relation", "attributes": [SEVERITY]}, "attributes"),
        ({"kind": "category", "between": "concepts"}, "between"),
        ({"kind": "relation", "tails": ["Dose"]}, "tails"),
        ({"kind": "category", "key": "1"}, "key"),
        ({"kind": "category", "group": {"name": "", "one_of": True}}, "group"),
        ({"attributes": [SEVERITY | {"default": "fatal"}]}, "attributes"),
    ],
)
def test_a_label_that_does_not_fit_the_scheme_is_refused_at_its_field(api, body, field):
    refused = api.post(API + "labels/", {"name": "New", **body})
    assert (refused.status_code, list(refused.data)) == (400, [field])


def test_a_label_s_kind_never_changes(api):
    assert "cannot change" in api.patch(API + "labels/2/", {"kind": "category"}).data["kind"][0]


def test_a_call_that_knows_nothing_of_settings_keeps_them_through_a_renaming(api):
    api.patch(API + "labels/1/", {"attributes": [SEVERITY | {"required": True, "default": "MILD"}]})
    changed = api.patch(API + "labels/1/", {"attributes": [{"name": "grade", "values": ["slight", "severe"]}]}).json()
    assert changed["attributes"] == [
        {"name": "grade", "values": ["slight", "severe"], "required": True, "default": "slight"}
    ]
    cleared = api.patch(API + "labels/1/", {"attributes": [changed["attributes"][0] | {"default": ""}]}).json()
    assert (cleared["attributes"][0]["default"], cleared["attributes"][0]["required"]) == ("", True)
    assert cleared["version"] != changed["version"]


def test_a_plain_span_label_has_the_version_that_earlier_releases_gave_it(api):
    content = {"name": "Disease", "short": "", "key": "1", "colour": "red", "definition": "", "examples": ""}
    content |= {"attributes": "severity: mild, severe", "overlap": "none"}
    content |= {"exact_agreement": False, "dictionary_check": True}
    assert api.get(API + "labels/").data["results"][0]["version"] == version_of(content)


def test_a_group_is_made_in_one_step_and_changed_as_a_whole(api):
    made = api.post(
        API + "category-groups/", {"name": "Design", "one_of": True, "categories": ["Trial", "Cohort"]}
    ).data
    api.post(API + "labels/", {"name": "Review", "kind": "category", "group": "design"})
    address = f"{API}category-groups/{made['categories'][1]['id']}/"
    changed = api.patch(address, {"name": "Study", "required": True, "based_on": made["version"]}).data
    assert [one["group"] for one in changed["categories"]] == [{"name": "Study", "one_of": True, "required": True}] * 3
    assert api.patch(address, {"one_of": False, "based_on": made["version"]}).status_code == 409
    assert [group["name"] for group in api.get(API + "category-groups/").data["results"]] == ["Study"]


def test_one_group_name_has_one_setting(api):
    api.post(API + "category-groups/", {"name": "Design", "one_of": True, "categories": ["Trial", "Cohort"]})
    other = {"name": "Review", "kind": "category", "group": {"name": "design", "one_of": False}}
    assert "is “one of”" in api.post(API + "labels/", other).data["group"][0]
    api.patch(API + "labels/4/", {"group": other["group"]})
    [group] = api.get(API + "category-groups/").data["results"]
    assert (group["one_of"], len(group["categories"])) == (False, 2)


def test_the_schema_names_each_enum_without_a_clash():
    GENERATOR_STATS.reset()
    schemas = SchemaGenerator().get_schema(public=True)["components"]["schemas"]
    assert schemas["LabelKindEnum"]["enum"] == ["span", "relation", "category"]
    assert not [warning for warning in GENERATOR_STATS._warn_cache if "enum" in warning]
