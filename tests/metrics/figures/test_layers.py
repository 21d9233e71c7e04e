"""Relations, categories and attributes have the figures that spans have, and leave those of spans alone."""

import json

import pytest
from lxml import etree

from annotator.actions import projects, schemes
from annotator.actions.gold import NewGold, store_gold
from annotator.actions.people import add_member
from annotator.actions.suggestions import store_suggestions
from annotator.models import Gold, Project, Worksheet
from annotator.text import Annotations, Category, Label, Relation, Scheme, Span
from annotator.text.edits import Edit
from annotator.text.label import Group
from metrics.figures import report
from metrics.figures.catalogue import FAMILIES
from metrics.figures.opening import open_study
from metrics.models import BlockTable
from tests.metrics.figures.conftest import ASPIRIN, GOUT, TEXT
from tests.support import add_batches, finish, give, lines, opened, save

API = "/api/v1/projects/trial"
TREATS, EARLY, LATE = Relation("4", ASPIRIN.key, GOUT.key), Category("5"), Category("6")
PHASES = [Label(name, kind="category", group=Group("Phase", one_of=True)) for name in ("Early", "Late")]


def add_layers(project):
    schemes.add_labels(project, [Label("Treats", kind="relation"), *PHASES])


def label(sheet, *annotations):
    for annotation in annotations:
        assert save(sheet, "edit", Edit(None, annotation), active_ms=2000).status == "applied"
    finish(sheet)


@pytest.fixture
def batch(project):
    add_layers(project)
    return add_batches(project, [f"{TEXT} {n}" for n in range(4)])[0]


@pytest.fixture
def linked(batch, first, second):
    """They agree on the first document. `second` lacks a span and its link on the next, and draws the third's link
    backwards and gives it another category. Nobody marks anything on the last."""
    both = [GOUT, ASPIRIN]
    ours = [[*both, TREATS, EARLY]] * 3 + [[]]
    theirs = [ours[0], [GOUT, EARLY], [*both, TREATS.reversed(), LATE], []]
    for person, work in ((first, ours), (second, theirs)):
        for sheet, annotations in zip(opened(*give([batch], person, condition="scratch")), work, strict=True):
            label(sheet, *annotations)


def test_relations_are_scored_end_to_end_and_on_shared_ends(linked, rows):
    row = rows("shared-ends", layer="relations")[0]
    assert (row["f"], row["shared_ends_f"]) == (pytest.approx(2 / 5), 0.5)
    assert rows("agreement-by-pair", layer="relations")[0]["documents"] == 4


def test_kappa_counts_the_document_with_nothing_on_it(linked, rows):
    [row] = rows("category-kappa", layer="categories")
    assert (row["question"], row["documents"], row["kappa"]) == ("Phase", 4, pytest.approx((12 - 7) / (16 - 7)))
    assert [(row["label"], row["other_label"]) for row in rows("label-confusion", layer="categories")] == [
        ("Early", "Late")
    ]


def test_a_change_of_direction_is_counted_again(linked, project, rows):
    assert rows("agreement-by-label", layer="relations")[0]["scratch_f"] == pytest.approx(2 / 5)
    labels = tuple(one.replace(directed=False) if one.name == "Treats" else one for one in project.scheme.labels)
    Project.objects.filter(id=project.id).update(scheme=Scheme(labels))
    assert rows("agreement-by-label", layer="relations")[0]["scratch_f"] == pytest.approx(4 / 5)


def test_merged_labels_are_one_in_every_layer(linked, project, rows):
    assert len(rows("layers")) == 4
    schemes.merge_label(project, "6", into="5")
    assert rows("agreement-by-label", layer="categories")[0]["scratch_f"] == 1


def test_time_goes_to_the_gesture_that_it_led_to(batch, first, rows):
    sheet, untouched, *_ = opened(*give([batch], first, condition="scratch"))
    for span in (GOUT, ASPIRIN):
        save(sheet, "edit", Edit(None, span), active_ms=1000)
    save(sheet, "time", active_ms=3000)
    save(sheet, "lookup", verification_ms=4000)
    save(sheet, "edit", Edit(None, TREATS), active_ms=5000)
    save(sheet, "edit", Edit(None, EARLY), active_ms=6000)
    finish(sheet)
    finish(untouched)
    found = {layer: rows("time", layer=layer)[0] for layer in ("spans", "relations", "categories")}
    assert [(row["active_seconds"], row["lookups"]) for row in found.values()] == [(4, 0), (8, 1), (6, 0)]
    assert found["relations"]["seconds_per_document"] == (8 + 4) / 2
    assert rows("progress")[0]["seconds_left"] == 4 + 12 + 6


def test_the_spans_figures_do_not_change_when_a_project_gains_layers(worked, project, first, second):
    def of_spans():
        project.refresh_from_db()
        study = open_study(project, layer="spans")
        study.catch_up()
        figures = report.as_json(study)["figures"]
        rows = {name: own["rows"] for name, own in figures.items() if name != "layers"}
        return json.loads(json.dumps(rows), parse_float=lambda digits: round(float(digits), 9))

    before = of_spans()
    add_layers(project)
    for sheet in Worksheet.objects.filter(batch__number=1):
        for annotation in (TREATS, EARLY):
            assert save(sheet, "edit", Edit(None, annotation), active_ms=7000).status == "applied"
    assert of_spans() == before


def test_a_link_that_follows_its_span_is_neither_an_action_nor_an_edit(batch, first, rows):
    shown = Annotations.of([GOUT, ASPIRIN, TREATS.replace(source="rule", entry="for")])
    store_suggestions({batch.documents.get(position=1).id: shown}, "")
    sheet = opened(*give([batch], first))[0]
    save(sheet, "edit", Edit(GOUT, GOUT.replace(end=12)))
    finish(sheet)
    [row] = rows("actions", layer="relations")
    assert (row["edits"], row["gestures"], row["actions"]) == (0, 0, 0)
    assert rows("divergence", layer="relations")[0]["actions_saved"] == 1
    assert [(row["rule"], row["kept"]) for row in rows("rules", layer="relations")] == [("for", 1)]


def test_someone_who_only_drew_links_has_not_rushed(batch, first, rows):
    sheet, glanced_at, *_ = opened(*give([batch], first))
    save(sheet, "edit", Edit(None, EARLY), active_ms=9000)
    finish(sheet, active_ms=100)
    finish(glanced_at, active_ms=100)
    assert rows("rushed")[0]["rushed"] == 1


def test_each_layer_is_scored_against_the_gold(linked, batch, project, rows):
    gold = NewGold(Annotations.of([GOUT, ASPIRIN, TREATS, LATE]), Gold.Origin.IMPORTED)
    store_gold(project, {batch.documents.get(position=3).id: gold})
    scores = {layer: [row["f"] for row in rows("against-gold", layer=layer)] for layer in ("relations", "categories")}
    assert scores == {"relations": [1, 0, 0.5], "categories": [0, 1, 0.5]}
    assert rows("gold-counts", layer="relations")[0] == {"label": "Treats", "gold": 1, "by first": 1, "by second": 1}


@pytest.mark.parametrize("scope", ["", "layer=relations&label=Treats", "layer=categories", "layer=attributes&batch=1"])
def test_every_page_and_link_works_in_every_layer(linked, lead, pages_as, scope):
    pages = pages_as(lead)
    for dashboard in (dashboard for family in FAMILIES.values() for dashboard in family):
        response = pages.get(f"/p/trial/{dashboard.address}?{scope}")
        assert (response.status_code, "$" in response.text) == (200, False)
    whole = pages.get(f"{API}/report/?real_names=true&{scope}").json()
    assert "$" not in json.dumps(whole, allow_nan=False)
    assert list(whole.get("layers", ())) == ([] if scope else ["relations", "categories"])
    assert "Fleiss's" in whole["methods"]
    links = {row["url"] for figure in whole["figures"].values() for row in figure["rows"][:1]} - {""}
    assert {pages.get(url, follow=True).status_code for url in links} <= {200}


def test_the_report_has_chapters_for_each_layer(linked, lead, pages_as):
    page = etree.HTML(pages_as(lead).get("/p/trial/report.html").content)
    assert {"Agreement", "Relations: agreement", "Categories: effort"} <= set(page.xpath("//h2/text()"))
    assert len(ids := page.xpath("//section/@id")) == len(set(ids))


def test_the_filters_list_the_layers_labels(linked, lead, pages_as):
    page = etree.HTML(pages_as(lead).get("/p/trial/agreement/?layer=categories").content)
    assert page.xpath("//select[@name='label']/option/@value") == ["", "Early", "Late"]
    for query, message in (("layer=relations&label=Drug", "are: Treats."), ("layer=concepts", "labels no concepts")):
        assert message in pages_as(lead).get(f"/p/trial/agreement/?{query}").text


@pytest.mark.parametrize(
    ("labels", "marked", "tables"), [([Label("Drug")], Span(0, 4, "1"), {""}), (PHASES, Category("1"), {"", "cat"})]
)
def test_a_project_with_one_layer_meets_no_other(admin, first, second, pages_as, labels, marked, tables):
    project = projects.create_project(None, name="One", slug="one", labels=labels)
    for person in (first, second):
        add_member(project, person)
    for assignment in give(add_batches(project, [TEXT]), first, second, condition="scratch"):
        label(*opened(assignment), marked)
    assert "layer" not in pages_as(admin).get("/p/one/overview/").text.lower()
    figures = pages_as(admin).get("/api/v1/projects/one/report/").json()["figures"]
    assert figures["headline"]["rows"][1]["values"]["value"]["value"] == 1
    assert figures["time"]["rows"][0]["values"]["seconds_per_document"] == 3
    assert {name.rpartition(".")[0] for name in BlockTable.objects.values_list("name", flat=True)} == tables


def disagreements(client, query=""):
    return [each["id"] for each in client.get(f"{API}/compare/?show=disagreements&{query}").json()["results"]]


def test_the_documents_that_differ_in_any_layer_are_listed(linked, lead, pages_as):
    pages = pages_as(lead)
    assert disagreements(pages) == ["d0-2", "d0-3"]
    assert (disagreements(pages, "layer=spans"), disagreements(pages, "layer=categories")) == (["d0-2"], ["d0-3"])
    [document] = pages.get(f"{API}/compare/?show=disagreements&layer=categories").json()["results"]
    assert document["versions"][0]["relations"] == [{"label": "Treats", "head": 1, "tail": 0}]
    card = etree.HTML(pages.get("/p/trial/compare/?show=disagreements").content).xpath("//section")[-1]
    assert [" ".join(item.xpath("string()").split()) for item in card.xpath(".//li[@class='differs']")] == [
        "gout Treats → aspirin 1 of 2: second",
        "aspirin Treats → gout 1 of 2: first",
    ]


def test_attributes_and_concept_ids_that_differ_are_listed_and_marked(project, first, second, lead, pages_as):
    batches = add_batches(project, [f"{TEXT} {n}" for n in range(3)])
    ours = [GOUT.replace(attributes={"severity": "mild"}), GOUT.replace(concept="D1"), GOUT.replace(concept="D1")]
    for person, spans in ((first, ours), (second, [GOUT, GOUT.replace(concept="D2"), GOUT])):
        for sheet, span in zip(opened(*give(batches, person)), spans, strict=True):
            label(sheet, span)
    assert disagreements(pages_as(lead)) == ["d0-1", "d0-2"]
    marks = etree.HTML(pages_as(lead).get("/p/trial/compare/").content).xpath("//small[@class='differs']/text()")
    assert marks == [": severity = mild", ": no severity", ": concept = D1", ": concept = D2"]


def test_a_lead_who_labels_sees_no_layer_of_a_document_that_is_still_theirs_to_do(linked, batch, lead, pages_as):
    sheets, pages = opened(*give([batch], lead, condition="scratch")), pages_as(lead)
    assert [disagreements(pages, f"layer={layer}") for layer in ("", "relations", "categories")] == [[], [], []]
    finish(sheets[2])
    assert disagreements(pages, "layer=relations") == ["d0-3"]


def test_the_log_says_what_a_relation_joins(linked, lead, api_as):
    added = lines(api_as(lead).get(f"{API}/export/?layer=log"))[2]["after"]
    assert (added["of"], added["label"], added["text"]) == ("relation", "Treats", "aspirin → gout")
    assert added["head"] == {"start": 13, "end": 20, "label": "Drug", "text": "aspirin"}
