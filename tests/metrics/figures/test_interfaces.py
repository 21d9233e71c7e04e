"""The same figures through the pages, the API, CSV, SVG, the report and the command."""

import csv
import html
import json
import re
import subprocess
import sys
from itertools import count
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import etree

from annotator.actions import schemes
from annotator.text import Document, Span
from forelabel.cli.commands.report import command as report_command
from metrics.counts import backlog
from metrics.figures.catalogue import FAMILIES, all_figures
from tests.metrics.figures.conftest import GOUT, TEXT, suggested
from tests.support import add_batches, finish, give, opened

API = "/api/v1/projects/trial"
QUOTING = ("terms", "missing-terms", "inconsistent-phrases", "label-confusion")
PAGES = [reverse(dashboard.route, args=["trial"]) for family in FAMILIES.values() for dashboard in family]
SCOPES = ["", "batch=1", "batch=2", "round=2", "annotator=lead", "annotator=first&label=Drug", "label=Abbreviation"]


def of_spans():
    return {name: figure for name, figure in all_figures().items() if "spans" in (figure.layers or ["spans"])}


@pytest.fixture
def pages(lead, pages_as):
    return pages_as(lead)


def compared(api, query):
    return [each["id"] for each in api.get(f"{API}/compare/?{query}").json()["results"]]


def test_an_empty_project_has_every_page_and_no_number_made_of_nothing(pages, api):
    assert {pages.get(url).status_code for url in (*PAGES, "/p/trial/compare/", "/p/trial/report.html")} == {200}
    figures = api.get(f"{API}/report/?real_names=true").json()["figures"]
    assert [row["values"]["value"]["value"] for row in figures.pop("headline")["rows"]] == [None] * 4
    assert figures.pop("advice")["rows"][0]["action"]["url"] == "/p/trial/upload/"
    assert [name for name, figure in figures.items() if figure["rows"] or not figure["undefined"]] == []


@pytest.mark.parametrize("scope", [*SCOPES, "group=nursing&match=strict"])
def test_every_figure_can_be_had_in_every_scope(worked, pages, api, scope):
    response = api.get(f"{API}/report/?{scope}")
    assert response.json()["figures"].keys() == of_spans().keys()
    assert b"NaN" not in response.content
    assert {pages.get(f"{url}?{scope}").status_code for url in PAGES} == {200}


def test_every_link_of_every_figure_leads_somewhere(worked, pages, api):
    figures = api.get(f"{API}/report/?real_names=true").json()["figures"]
    rows = [row for figure in figures.values() for row in figure["rows"]]
    links = {row["url"] for row in rows} | {
        r["action"]["url"] for r in rows if r["action"] and not r["action"]["fields"]
    }
    assert len(links) > 20
    assert [url for url in links if url and pages.get(url, follow=True).status_code != 200] == []


def test_page_api_and_csv_give_the_same_figure(worked, pages, api):
    name, scope = "agreement-by-pair", "?batch=2"
    [row] = api.get(f"{API}/figures/{name}/{scope}").json()["results"]
    file = api.get(f"{API}/figures/{name}/csv/{scope}", headers={"Accept": "text/csv"}).content
    [line] = csv.DictReader(file.decode("utf-8-sig").splitlines())
    assert row["values"]["f"]["value"] == float(line["f"]) == pytest.approx(0.8)
    assert (row["values"]["f"]["low"], line["f_note"]) == (float(line["f_low"]), "these texts only")
    assert pages.get(f"/p/trial/figures/{name}.csv{scope}").content == file
    assert "80.0" in pages.get(f"/p/trial/figures/{name}/{scope}").text


def test_the_api_pages_its_lists(worked, api):
    assert api.get(f"{API}/figures/?limit=2").json()["count"] == len(of_spans())
    page = api.get(f"{API}/figures/batches/?limit=1&offset=1").json()
    assert (page["count"], [row["values"]["batch"] for row in page["results"]]) == (2, [1])


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("label=Gene", "The labels are: Disease; Drug"),
        ("annotator=outsider", "Nobody on this team is called"),
        ("batch=9", "There is no batch 9"),
        ("batch=x", "integer"),
        ("group=vets", "group called"),
        ("match=loose", "lenient, strict"),
    ],
)
def test_a_wrong_scope_is_named(pages, api, outsider, query, message):
    for response in (pages.get(f"/p/trial/overview/?{query}"), api.get(f"{API}/figures/headline/?{query}")):
        assert response.status_code == 400
        assert message in response.text


def test_the_documents_behind_a_figure(worked, api):
    assert compared(api, "show=disagreements") == ["d4", "d5"]
    assert compared(api, "show=disagreements&label=Drug&other_label=Disease") == ["d4"]
    assert compared(api, "show=disagreements&condition=assisted") == []
    assert compared(api, "show=suggestions&phrase=CONTRÓL") == ["d0", "d1", "d2", "d3"]
    [document] = api.get(f"{API}/compare/?show=disagreements&limit=1").json()["results"]
    assert [(list(own["people"]), own["spans"][1]["label"]) for own in document["versions"]] == [
        (["first"], "Drug"),
        (["second"], "Disease"),
    ]


def test_a_lead_is_not_shown_others_spans_on_a_document_that_they_have_yet_to_label(worked, api, lead):
    give([worked.last().batch], lead)
    assert compared(api, "show=disagreements") == []


def test_no_figure_quotes_a_document_that_the_lead_has_yet_to_label(worked, project, api, pages, lead, first, second):
    hidden = [Document(f"h{n}", f"secretone secrettwo {n}", (Span(0, 9, "Disease"),)) for n in range(3)]
    shares = {each.user: each for each in give(add_batches(project, hidden), first, second, lead)}
    for person, label in ((first, "1"), (second, "2")):
        for sheet in opened(shares[person]):
            finish(sheet, [Span(10, 19, label)])

    def shown():
        tables = [api.get(f"{API}/figures/{name}/csv/").text for name in QUOTING]
        return [api.get(f"{API}/report/").text, pages.get("/p/trial/effort/terms/").text, *tables]

    assert "secret" not in "".join(shown())
    figures = api.get(f"{API}/report/").json()["figures"]
    assert {figures[name]["finding"] for name in QUOTING} == {
        "Phrases from 3 documents that you have yet to label are left out."
    }
    assert "control" in str(figures["terms"])
    assert figures["label-confusion"]["rows"][0]["values"]["assisted"] == 3
    for sheet in opened(shares[lead]):
        finish(sheet)
    assert all("secret" in text for text in shown())


def test_a_long_text_is_shown_around_its_disagreements(project, first, second, pages):
    text = "far away " * 200 + "gout" + " and so on" * 200
    for assignment in give(add_batches(project, [text]), first, second):
        finish(opened(assignment)[0], [Span(1800, 1804, "1")] if assignment.user == first else [])
    page = pages.get("/p/trial/compare/?show=disagreements").text
    assert re.search("<mark[^>]*>gout</mark>", page)
    assert page.count("far away") < 50


def test_one_click_mutes_a_costly_term_and_another_adds_a_missing_one(worked, project, pages, api):
    def buttons():
        actions = [row["action"] for row in api.get(f"{API}/figures/advice/").json()["results"]]
        return [action for action in actions if action["fields"]]

    assert [(each["text"], each["fields"]["term"]) for each in buttons()] == [
        ("Stop suggesting", "control"),
        ("Suggest it", "aspirin"),
    ]
    for button in buttons():
        pages.post(button["url"], button["fields"])
    assert (project.muted_terms.get().label, project.added_terms.get().label) == ("1", "2")
    assert buttons() == []


def test_users_text_stays_text_in_pages_charts_and_spreadsheets(worked, project, pages):
    name = "=$a$<b>&"
    schemes.change_label(project, "1", name=name)
    page = pages.get("/p/trial/agreement/").text
    assert name not in page
    chart = pages.get(html.unescape(re.search(r'src="([^"]*agreement-by-label\.svg[^"]*)"', page)[1]))
    assert name in etree.fromstring(chart.content).itertext()
    assert "default-src 'none'" in chart["Content-Security-Policy"]
    assert f"'{name}," in pages.get("/p/trial/figures/agreement-by-label.csv").text


def test_a_chart_is_drawn_anew_where_no_page_has_named_it(worked, pages):
    assert b"prefers-color-scheme:dark" in pages.get("/p/trial/figures/time-by-order.svg?drawing=gone").content
    assert pages.get("/p/trial/figures/headline.svg").status_code == 404


def test_a_page_says_that_it_is_counting_rather_than_show_old_figures(worked, pages, monkeypatch):
    monkeypatch.setattr(backlog, "time", SimpleNamespace(monotonic=count(step=10).__next__))
    page = pages.get("/p/trial/overview/").text
    assert "Counting the work" in page
    assert "Time saved" not in page


def test_the_number_of_queries_does_not_grow_with_the_batches(worked, project, first, pages):
    def queries():
        pages.get("/p/trial/overview/")
        with CaptureQueriesContext(connection) as made:
            pages.get("/p/trial/overview/")
        return len(made)

    before = queries()
    for assignment in give(add_batches(project, [suggested(f"e{n}") for n in range(6)], batch_size=1), first):
        finish(opened(assignment)[0])
    assert queries() == before


def test_the_report_is_one_file_with_the_projects_own_methods(worked, pages):
    response = pages.get("/p/trial/report.html")
    assert response["Content-Disposition"] == 'attachment; filename="trial-report.html"'
    page = etree.HTML(response.content)
    assert {address[:19] for address in page.xpath("//@src | //@href")} == {"data:image/svg+xml;"}
    figures = pages.get(f"{API}/report/").json()["figures"]
    results = [name for name, figure in of_spans().items() if figures[name]["rows"] and not figure.to_do]
    assert sorted(page.xpath("//section/@id")) == sorted(results)
    assert "This work gives no data for: Agreement on attributes;" in response.text
    for fact in ("2 annotators (2 nursing) labelled 8 documents", "8 times assisted", "alternated", "told apart"):
        assert fact in response.text


def test_the_methods_name_the_control_share_that_was_really_given(project, first, api):
    for sheet in opened(*give(add_batches(project, [f"{TEXT} {n}" for n in range(10)]), first, control_share=0.2)):
        finish(sheet, [GOUT])
    assert "a random 20% of the documents came without suggestions" in api.get(f"{API}/report/").json()["methods"]


def test_the_command_writes_the_report(worked, tmp_path):
    printed = CliRunner().invoke(report_command, ["trial", "--json", "--batch", "2"])
    assert json.loads(printed.stdout)["figures"]["headline"]["rows"][1]["values"]["value"]["value"] == pytest.approx(
        0.8
    )
    assert CliRunner().invoke(report_command, ["trial", "-o", str(tmp_path / "r.html")]).exit_code == 0
    assert "Trial: study report" in (tmp_path / "r.html").read_text("utf-8")


def test_thresholds_are_set_in_the_page_and_the_api(pages, api):
    pages.post("/p/trial/agreement/thresholds/", {"agreement": 70, "precision": 80, "by_sentence": "on"})
    read = api.get(f"{API}/thresholds/").json()["version"]
    changed = api.patch(f"{API}/thresholds/", {"precision": 85}).json()
    assert (changed["agreement"], changed["precision"], changed["by_sentence"]) == (70, 85, True)
    assert api.patch(f"{API}/thresholds/", {"precision": 50, "based_on": read}).status_code == 409
    assert api.patch(f"{API}/thresholds/", {"agreement": 101}).status_code == 400


def test_no_app_s_routes_import_a_heavy_library():
    script = (
        "import sys, django; django.setup(); import forelabel.urls;"
        "print([name for name in ('numpy', 'scipy', 'matplotlib', 'spacy') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
