import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.actions import projects, schemes
from annotator.errors import InputError
from annotator.queries.exports import Export, ExportOptions
from annotator.text import Attribute, Document, Label, Span
from tests.support import add_batches


@pytest.fixture
def labelled(project):
    spans = (Span(0, 3, "Abbreviation"), Span(0, 3, "Disease"), Span(8, 15, "Drug"))
    add_batches(project, [Document("1", "HIV and aspirin", spans, annotator="ana")], spans_as="annotations")
    return lambda: [span.label for span in next(Export(project, ExportOptions()).documents()).spans]


def test_a_renamed_label_keeps_its_spans_and_answers_to_its_old_name(project, labelled):
    schemes.change_label(project, "2", name="Medicine")
    assert labelled() == ["Disease", "Abbreviation", "Medicine"]
    assert project.scheme.find("drug").name == "Medicine"


def test_merged_labels_keep_their_spans_through_a_chain_and_twins_become_one(project, labelled):
    schemes.merge_label(project, "3", into="1")
    assert labelled() == ["Disease", "Drug"]
    schemes.merge_label(project, "1", into="2")
    assert labelled() == ["Drug", "Drug"]
    assert [label.name for label in project.scheme.active] == ["Drug"]
    assert project.scheme.active[0].attributes[0].name == "severity"


def test_a_new_label_with_an_old_name_does_not_take_the_old_spans(project, labelled):
    schemes.merge_label(project, "2", into="1")
    [new] = schemes.add_labels(project, [Label("Drug")])
    assert new.id == "4"
    assert project.scheme.find("Drug") == new
    assert "Drug" not in labelled()


def test_taking_a_key_swaps_it(project):
    schemes.change_label(project, "3", key="1")
    assert [label.key for label in project.scheme.active] == ["3", "2", "1"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "DISEASE"}, "already a label"),
        ({"key": "."}, "one digit or one letter"),
        ({"name": " "}, "needs 1 to"),
    ],
)
def test_a_change_that_would_break_the_scheme_is_refused(project, changes, cause):
    with pytest.raises(InputError, match=cause):
        schemes.change_label(project, "2", **changes)


def test_a_label_is_edited_in_the_page(project, lead, pages_as):
    form = {
        "name": "Drug",
        "examples": "aspirin\r\n\r\nibuprofen",
        "attributes": "route: oral, topical\ndose",
        "overlap": "nest",
    }
    assert pages_as(lead).post("/p/trial/settings/labels/2/", form).status_code == 302
    project.refresh_from_db()
    label = project.scheme.find("Drug")
    assert label.examples == ("aspirin", "ibuprofen")
    assert label.attributes == (Attribute("route", ("oral", "topical")), Attribute("dose"))


def test_a_downloaded_scheme_loads_into_another_project(admin, pages_as):
    original, copy = projects.create_project(admin, preset="spc-es"), projects.create_project(admin, name="Copy")
    client = pages_as(admin)
    file = SimpleUploadedFile("scheme.json", client.get(f"/p/{original.slug}/settings/labels/scheme.json").content)
    client.post("/p/copy/settings/labels/", {"file": file})
    copy.refresh_from_db()
    assert copy.scheme.labels == original.scheme.labels


def test_a_look_up_link_must_be_a_web_address(project, lead, pages_as):
    client, details = pages_as(lead), {"name": "Trial", "language": "en"}
    refused = client.post("/p/trial/settings/details/", {**details, "lookups": "Run javascript:alert({})"})
    assert "not a web address" in refused.text
    client.post("/p/trial/settings/details/", {**details, "lookups": "Our wiki https://example.org/?q={}"})
    project.refresh_from_db()
    assert project.lookups == [{"name": "Our wiki", "url": "https://example.org/?q={}"}]


def test_as_published_starts_the_spanish_study_from_scratch(admin):
    assert projects.create_project(admin, preset="spc-es", as_published=True).default_condition == "scratch"
    assert projects.create_project(admin, preset="spc-es").default_condition == "assisted"


def test_a_merge_keeps_the_values_of_an_attribute_that_both_labels_have(project):
    schemes.change_label(project, "1", attributes=(Attribute("kind", ("a", "b")), Attribute("note")))
    schemes.change_label(project, "2", attributes=(Attribute("kind", ("b", "c")), Attribute("note", ("x",))))
    merged = schemes.merge_label(project, "1", into="2")
    assert merged.attributes == (Attribute("kind", ("b", "c", "a")), Attribute("note"))


def test_saving_a_label_s_page_keeps_attributes_that_hold_commas_colons_and_quotes(project, lead, pages_as):
    attributes = (Attribute("ns:dose", ("1,5 mg", '"high", he said', '2"', "1:2")), Attribute("a:b"), Attribute("c"))
    schemes.change_label(project, "1", attributes=attributes)
    client, address = pages_as(lead), reverse("edit-label", args=["trial", "1"])
    shown = re.search(r'name="attributes"[^>]*>([^<]*)<', client.get(address).text)[1]
    assert client.post(address, {"name": "Illness", "attributes": html.unescape(shown)}).status_code == 302
    project.refresh_from_db()
    assert project.scheme.find("Illness").attributes == attributes
