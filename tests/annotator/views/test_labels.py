"""The forms of relations, of categories and their groups, and of attributes' settings."""

import pytest

from annotator.actions import category_groups, schemes
from annotator.models import Worksheet
from annotator.text import Annotations, Attribute, Category, Group, Label
from tests.pages import form_on
from tests.support import add_batches, give, opened

LABELS = "/p/trial/settings/labels/"


@pytest.fixture
def client(lead, pages_as):
    return pages_as(lead)


def stored(project, label_id):
    project.refresh_from_db()
    return project.scheme.by_reference[label_id]


def test_a_line_means_what_it_says_whatever_words_it_holds(project, client):
    client.post(LABELS + "2/", {"name": "Drug", "attributes": "dose (required): low (default), *high"})
    assert stored(project, "2").attributes == (Attribute("dose (required)", ("low (default)", "*high")),)


def test_settings_follow_lines_that_are_retyped_and_can_be_cleared(project, client):
    settings = {"Required: severity": "true", "Default: severity": "mild"}
    client.post(LABELS + "1/", form_on(client.get(LABELS + "1/"), "name") | settings)
    client.post(LABELS + "1/", form_on(client.get(LABELS + "1/"), "name") | {"attributes": "grade: slight, severe"})
    [grade] = stored(project, "1").attributes
    assert (grade.name, grade.required, grade.default) == ("grade", True, "slight")
    form = form_on(client.get(LABELS + "1/"), "name")
    refused = client.post(LABELS + "1/", form | {"attributes": "grade: severe"})
    assert "not among its values" in refused.text
    del form["Required: grade"]
    client.post(LABELS + "1/", form | {"Default: grade": ""})
    [grade] = stored(project, "1").attributes
    assert (grade.required, grade.default) == (False, "")


def test_two_leads_who_change_different_settings_both_keep_theirs(project, client):
    form = form_on(client.get(LABELS + "1/"), "name")
    client.post(LABELS + "1/", form | {"Required: severity": "true"})
    told = client.post(LABELS + "1/", form | {"Default: severity": "severe"})
    assert "lead changed this" in told.text
    client.post(LABELS + "1/", form_on(told, "name"))
    [severity] = stored(project, "1").attributes
    assert (severity.required, severity.default) == (True, "severe")


def test_an_open_relation_form_and_an_earlier_version_follow_a_renamed_end(project, client):
    schemes.add_labels(project, [Label("Treats", kind="relation", heads=("Drug",), tails=("Disease",))])
    form = form_on(client.get(LABELS + "4/"), "name")
    schemes.change_label(project, "2", name="Medicine")
    del form["tails"]
    client.post(LABELS + "4/", form_on(client.post(LABELS + "4/", form), "name"))
    assert (stored(project, "4").heads, stored(project, "4").tails) == (("Medicine",), ())
    earliest = project.versions.filter(key="label 4").earliest("id")
    client.post(LABELS + "4/", form_on(client.get(f"{LABELS}4/?earlier={earliest.id}"), "name"))
    assert (stored(project, "4").heads, stored(project, "4").tails) == (("Medicine",), ("Disease",))


def test_a_preview_saves_nothing(project, client):
    shown = client.post(
        LABELS + "new/relation/", {"name": "Treats", "heads": ["Drug", "Disease"], "only-redraw": "true"}
    )
    assert "Disease or Drug" in shown.text
    project.refresh_from_db()
    assert project.scheme.of_kind["relation"] == ()


def test_making_a_group_one_of_says_how_much_work_no_longer_fits(project, client, first):
    category_groups.add_group(project, name="Design", categories=["Trial", "Cohort"])
    opened(*give(add_batches(project, ["A text"]), first))
    Worksheet.objects.update(annotations=Annotations(categories=(Category("4"), Category("5"))))
    form = form_on(client.get(LABELS + "5/group/"), "name")
    assert (
        "scheme: 1 document in people" in client.post(LABELS + "5/group/", form | {"one_of": "true"}, follow=True).text
    )
    client.post(LABELS + "4/", form_on(client.get(LABELS + "4/"), "name") | {"definition": "Randomised."})
    assert (stored(project, "4").definition, stored(project, "4").group) == ("Randomised.", Group("Design", True))
    client.post(LABELS + "4/", form_on(client.get(LABELS + "4/"), "name") | {"group": ""})
    assert (stored(project, "4").group, stored(project, "5").group) == (Group(), Group("Design", True))
