"""The report can be attached to a paper as it is."""

import json
import re
from base64 import b64decode

import pytest
from lxml import etree

from annotator.models import Assignment
from annotator.queries.exports import Export, ExportOptions
from annotator.text import Document, Span
from curation.dictionary_check import checking
from curation.releases.releasing import create_release
from preannotate.actions.terms import add_term
from tests.commands import run
from tests.curation.cast import built, figure_rows
from tests.metrics.figures.conftest import ASPIRIN, TEXT, suggested
from tests.support import add_batches, finish, give, opened, run_jobs

API = "/api/v1/projects/trial"
NAMES = re.compile("zuleika|abelard")


@pytest.fixture
def team(project, person, lead):
    """They join against the alphabet. Zuleika rushes, and every figure that names people has rows."""
    people = person("zuleika", project), person("abelard", project)
    add_term(project, lead, term="codeine", label="Drug")
    [batch] = add_batches(project, [suggested(f"d{n}") for n in range(12)])
    for assignment in give([batch], *people):
        for sheet in opened(assignment):
            finish(
                sheet, *([None, 100] if assignment.user == people[0] else [[*sheet.annotations.spans, ASPIRIN], 9000])
            )
    Assignment.objects.update(satisfaction=4)
    built(project, drop_undecided=True)
    checking.start_check(project)
    assert run_jobs() == []
    return people


def with_charts(html):
    return html + "".join(b64decode(chart).decode() for chart in re.findall('base64,([^"]*)"', html))


@pytest.mark.parametrize("only", ["", "zuleika"])
def test_no_report_has_a_real_name_unless_asked(team, lead, pages_as, api_as, only):
    def reports(query="", *options):
        query += f"&annotator={only}" if only else ""
        options += ("--annotator", only) if only else ()
        files = [pages_as(lead).get(f"/p/trial/report.html?{query}"), api_as(lead).get(f"{API}/report/html/?{query}")]
        return [
            *(file["Content-Disposition"] + with_charts(file.text) for file in files),
            api_as(lead).get(f"{API}/report/?{query}").text,
            with_charts(run("report", "trial", *options).stdout),
            run("report", "trial", "--json", *options).stdout,
        ]

    for report in reports():
        assert (NAMES.findall(report), "annotator 2" in report) == ([], True)
    assert all("zuleika" in report for report in reports("real_names=true", "--real-names"))


def test_a_person_has_the_same_pseudonym_and_place_as_in_exports(team, project):
    exported = Export(project, ExportOptions(pseudonyms=True)).documents()
    spans = {document.annotator: 12 * len(document.spans) for document in exported}
    rows = json.loads(run("report", "trial", "--json").stdout)["figures"]["spans"]["rows"][1:]
    assert [(row["values"]["annotator"], row["values"]["spans"]) for row in rows] == list(spans.items())


def test_the_report_has_no_advice_and_no_instructions(team, lead, pages_as, api_as):
    assert "too fast to read" in pages_as(lead).get("/p/trial/overview/").text
    report = pages_as(lead).get("/p/trial/report.html").text
    for words in ("too fast to read", "What to do next", "Team page", "Under Batches", "assign a batch", "go by"):
        assert words not in report
    assert api_as(lead).get(f"{API}/report/").json()["figures"]["advice"]["rows"] == []


def test_no_table_of_the_report_is_cut_short_or_folded_away(project, lead, first, pages_as):
    sentences = [Document(f"d{n}", TEXT + str(n), annotator="first", source=f"text {n}") for n in range(230)]
    add_batches(project, sentences, spans_as="annotations")
    page = etree.HTML(pages_as(lead).get("/p/trial/report.html").content)
    assert len(page.xpath("//section[@id='corpus']//tbody/tr")) == 231
    assert page.xpath("//details[not(@open)]") == []


def test_a_label_filter_leaves_the_shared_documents_as_many_as_they_are(project, lead, first, second, api_as):
    drug = (Span(13, 20, "Drug"),)
    copies = [
        Document(f"d{n}", f"{TEXT} {n}", (Span(0, 4, "Disease"), *drug[: n < 3 + extra]), annotator=name)
        for n in range(20)
        for extra, name in enumerate(("first", "second"))
    ]
    add_batches(project, copies, spans_as="annotations")
    built(project, drop_undecided=True)
    api = api_as(lead)
    for label in ("Drug", "Abbreviation"):
        assert "Two people or more labelled 20 documents" in api.get(f"{API}/report/?label={label}").json()["methods"]
        for name in ("agreement-by-condition", "agreement-by-pair", "agreement-by-round", "against-gold"):
            assert {row["documents"] for row in figure_rows(api, name, label=label)} == {20}
    [filtered] = api.get(f"{API}/figures/agreement-by-label/?label=Drug").json()["results"]
    assert filtered["values"] == api.get(f"{API}/figures/agreement-by-label/").json()["results"][0]["values"]


def test_a_releases_data_sheet_names_nobody(team, project, lead, pages_as):
    release = create_release(project, team[0], name="1.0")
    assert run_jobs() == []
    sheet = pages_as(lead).get(f"/p/trial/gold/releases/{release.id}/data-sheet/").text
    assert ("| Annotators | 2 |" in sheet, NAMES.findall(sheet)) == (True, [])


def test_the_methods_say_whose_work_and_which_documents_are_compared(project, person, lead, api_as):
    add_term(project, lead, term="codeine", label="Drug")
    batches = add_batches(project, [f"{TEXT} {n}" for n in range(10)])
    [assignment] = give(batches, person("zuleika", project), control_share=0.2)
    for sheet in opened(assignment):
        finish(sheet)
    methods = api_as(lead).get(f"{API}/report/?annotator=zuleika").json()["methods"]
    assert "of this annotator's work only" in methods
    assert "control documents against as many assisted ones" in methods
