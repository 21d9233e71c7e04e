"""Two leads, or two tabs, edit one thing."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from annotator.models import Role
from annotator.queries.guidelines import current_guidelines
from tests.pages import form_on

GUIDELINES, DETAILS = "/p/trial/settings/guidelines/", "/p/trial/settings/details/"
LABEL = "/p/trial/settings/labels/1/"
API = "/api/v1/projects/trial/"


@pytest.fixture
def ana(person, project, pages_as):
    return pages_as(person("ana", project, Role.LEAD))


@pytest.fixture
def ben(person, project, pages_as):
    return pages_as(person("ben", project, Role.LEAD))


def test_the_second_lead_to_save_the_guidelines_is_told_keeps_their_text_and_may_save_it(project, ana, ben):
    hers, his = form_on(ana.get(GUIDELINES), "text"), form_on(ben.get(GUIDELINES), "text")
    ana.post(GUIDELINES, hers | {"text": "Mark <b>every</b> illness."})
    told = ben.post(GUIDELINES, his | {"text": "Mark drugs."})
    assert current_guidelines(project).text == "Mark <b>every</b> illness."
    assert "ana changed this" in told.text
    assert "<ins>Mark &lt;b&gt;every&lt;/b&gt; illness.</ins>" in told.text
    assert ben.post(GUIDELINES, form_on(told, "text")).status_code == 302
    assert current_guidelines(project).text == "Mark drugs."


def test_two_leads_who_edit_different_lines_of_the_guidelines_both_keep_their_changes(project, ana, ben):
    ana.post(GUIDELINES, {"text": "One.\nTwo.\nThree.\nFour."})
    hers, his = form_on(ana.get(GUIDELINES), "text"), form_on(ben.get(GUIDELINES), "text")
    ana.post(GUIDELINES, hers | {"text": "Her one.\nTwo.\nHer three.\nFour.\nHer five."})
    told = ben.post(GUIDELINES, his | {"text": "One.\nTwo.\nHis three.\nFour.\nHis five."})
    ben.post(GUIDELINES, form_on(told, "text"))
    assert current_guidelines(project).text == "Her one.\nTwo.\nHis three.\nFour.\nHer five.\nHis five."


def test_saving_again_keeps_what_the_other_lead_changed_in_other_fields(project, ana, ben):
    hers, his = form_on(ana.get(DETAILS), "name"), form_on(ben.get(DETAILS), "name")
    ana.post(DETAILS, hers | {"language": "es"})
    told = ben.post(DETAILS, his | {"name": "Second trial"})
    ben.post(DETAILS, form_on(told, "name"))
    project.refresh_from_db()
    assert (project.name, project.language) == ("Second trial", "es")
    assert "<ins>Spanish</ins>" in told.text


def test_earlier_guidelines_can_be_read_and_brought_back(project, ana, ben):
    ana.post(GUIDELINES, {"text": "First."})
    first = current_guidelines(project)
    ben.post(GUIDELINES, {"text": "Second."})
    assert f'href="?earlier={first.id}"' in ben.get(GUIDELINES).text
    ben.post(GUIDELINES, form_on(ben.get(f"{GUIDELINES}?earlier={first.id}"), "text"))
    assert current_guidelines(project).text == "First."


def test_a_script_that_names_its_version_is_told_and_one_that_names_none_saves(project, lead, admin, api_as):
    read = api_as(lead).get(API + "guidelines/").json()
    assert api_as(admin).put(API + "guidelines/", {"text": "Theirs."}).status_code == 200
    told = api_as(lead).put(API + "guidelines/", {"text": "Mine.", "based_on": read.get("version", "")})
    assert told.status_code == 409
    assert (told.json()["by"], told.json()["changed"]) == (["admin"], {"text": {"was": "", "now": "Theirs."}})
    saved = api_as(lead).put(API + "guidelines/", {"text": "Mine.", "based_on": told.json()["version"]})
    assert saved.json()["text"] == "Mine."


def test_the_second_lead_to_save_a_label_is_told_even_if_it_has_a_new_id(project, ana, ben):
    hers, his = form_on(ana.get(LABEL), "name"), form_on(ben.get(LABEL), "name")
    ana.post(LABEL, hers | {"definition": "Any illness.", "attributes": "grade: mild, severe"})
    told = ben.post(LABEL, his | {"short": "Dis"})
    assert "ana changed this" in told.text
    ben.post(LABEL, form_on(told, "name"))
    project.refresh_from_db()
    label = project.scheme.find("Disease")
    assert (label.short, label.definition, label.attributes[0].name) == ("Dis", "Any illness.", "grade")


def test_a_label_that_was_merged_meanwhile_says_so_and_keeps_what_was_typed(project, ana, ben):
    his = form_on(ben.get(LABEL), "name")
    ana.post(LABEL, {"form": "merge", "into": "2"})
    told = ben.post(LABEL, his | {"definition": "A long definition."})
    assert "has been merged into “Drug”" in told.text
    assert form_on(told, "name")["definition"] == "A long definition."


def test_the_api_lists_earlier_guidelines_and_labels_with_their_authors(project, lead, first, ana, api_as):
    ana.post(GUIDELINES, {"text": "First."})
    ana.post(LABEL, {"name": "Illness", "attributes": "grade: mild, severe"})
    api_as(lead).patch(API + "labels/1/", {"name": "Condition"})

    def listed(thing, field):
        return [(one["author"], one["content"][field]) for one in api_as(lead).get(API + thing).json()["results"]]

    assert listed("guidelines/versions/", "text") == [("ana", "First."), (None, "")]
    assert listed("labels/1/versions/", "name") == [("lead", "Condition"), ("ana", "Illness"), (None, "Disease")]
    assert api_as(first).get(API + "labels/1/versions/").status_code == 403


def test_of_two_leads_who_save_at_the_same_moment_one_is_told(transactional_db, project, ana, ben):
    shown, together = form_on(ana.get(GUIDELINES), "text"), Barrier(2)

    def send(client, text):
        together.wait()
        try:
            return client.post(GUIDELINES, shown | {"text": text}).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(send, [ana, ben], ["Hers.", "His."])) == [200, 302]
    assert project.guidelines.count() == 2
