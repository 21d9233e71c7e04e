"""Concept ids as a layer: agreement, confusions and actions, and their names on the lead's pages."""

import json

import pytest
from click.testing import CliRunner
from lxml import etree

from annotator import concept_names
from annotator.text import Document, Span
from annotator.text.edits import Edit
from forelabel.cli.commands.agree import command as agree
from tests.curation.cast import ask_for_ids, built, labelled
from tests.support import add_batches, finish, give, opened, save

TEXT = "severe gout on aspirin, then rash"
GOUT, SEVERE_GOUT, ASPIRIN, RASH = Span(7, 11, "1"), Span(0, 11, "1"), Span(15, 22, "2"), Span(29, 33, "1")
D_GOUT, D_ARTHRITIS, D_RASH = "MESH:D006073", "MESH:D015210", "MESH:D005076"


def coded(span, concept):
    return span.replace(concept=concept)


def words(pages, address):
    response = pages.get(f"/p/trial/{address}")
    assert response.status_code == 200
    return " ".join("".join(etree.HTML(response.content).itertext()).split())


@pytest.fixture
def look_ups(monkeypatch):
    asked, known = [], {D_GOUT: "Gout", D_ARTHRITIS: "Arthritis, <Gouty>"}

    def look_up(project, ids):
        asked.append(set(ids))
        return {one: known[one] for one in ids if one in known}

    monkeypatch.setattr(concept_names, "LOOK_UPS", [look_up])
    return asked


@pytest.fixture
def batch(project, first, second):
    """Of five ids each, two agree on the same span, one on another boundary, one differs, and one is left out."""
    ask_for_ids(project, "optional")
    both = f"{D_GOUT}|{D_RASH}"
    ours = [[coded(GOUT, D_GOUT), coded(RASH, D_RASH), coded(ASPIRIN, "C1")], [coded(GOUT, both), coded(RASH, D_RASH)]]
    theirs = [
        [coded(GOUT, D_ARTHRITIS), coded(RASH, "D005076"), coded(ASPIRIN, "C2")],
        [coded(GOUT, "D005076|D006073"), RASH],
    ]
    work = {first: [*ours, [coded(GOUT, D_GOUT)]], second: [*theirs, [coded(SEVERE_GOUT, D_GOUT)]]}
    return labelled(project, [f"{TEXT} {n}" for n in range(3)], work, condition="scratch")


def test_ids_agree_whatever_their_spelling_and_only_where_the_label_asks_for_them(batch, rows):
    for name in ("concepts-end-to-end", "concepts-by-pair", "concepts-by-batch"):
        row = rows(name, layer="concepts")[0]
        assert (row["f"], row["end_to_end_f"], row["strict_end_to_end_f"]) == pytest.approx((4 / 7, 6 / 9, 4 / 9))
    assert [row["label"] for row in rows("agreement-by-label", layer="concepts")] == ["Disease"]


def test_the_counts_follow_a_label_that_comes_to_ask_for_ids(project, batch, rows):
    assert len(rows("agreement-by-label", layer="concepts")) == 1
    ask_for_ids(project, "optional", "2")
    assert rows("agreement-by-label", layer="concepts")[0] == {"label": "Drug", "scratch_f": 0}


def test_confused_ids_have_names_and_examples_and_lead_to_their_documents(batch, table, lead, pages_as, look_ups):
    found = table("concept-confusion", layer="concepts").rows
    assert [row.cells for row in found] == [
        [D_RASH, "no id", "Disease", 1, "rash"],
        [f"Arthritis, <Gouty> ({D_ARTHRITIS})", f"Gout ({D_GOUT})", "Disease", 1, "gout"],
    ]
    for row, document in zip(found, ("d0-2", "d0-1"), strict=True):
        assert etree.HTML(pages_as(lead).get(row.url).content).xpath("//h2/a/text()") == [document]


def test_a_lead_who_labels_sees_no_confused_id_of_a_document_that_is_still_theirs_to_do(batch, lead, pages_as):
    sheets, pages = opened(*give([batch], lead, condition="scratch")), pages_as(lead)
    finish(sheets[1])
    shown = words(pages, "agreement/causes/")
    assert D_RASH in shown
    assert D_ARTHRITIS not in shown + words(pages, "compare/?show=concepts")


@pytest.mark.parametrize("asked", ["required", ""])
def test_agreement_on_spans_never_stands_alone_when_every_id_differs(project, first, second, table, rows, asked):
    ask_for_ids(project, asked)
    work = {first: [[coded(GOUT, D_GOUT)]] * 2, second: [[coded(GOUT, D_ARTHRITIS)]] * 2}
    labelled(project, [TEXT, f"{TEXT}."], work)
    remark = "agreement on their concept ids is 0.0, slight" if asked else "their concept ids differ in 2 of 2 cases"
    assert rows("headline")[1]["meaning"].startswith(f"almost perfect on spans · {remark}")
    assert all(remark in table(name).finding for name in ("agreement-by-condition", "reliability"))


def test_ids_that_only_ride_along_bring_no_figure_and_no_remark(project, first, second, rows, lead, pages_as):
    labelled(project, [TEXT], {first: [[coded(GOUT, D_GOUT)]], second: [[GOUT]]})
    for address in ("overview/", "agreement/", "agreement/causes/"):
        assert "concept id" not in words(pages_as(lead), address).lower()


def test_one_choice_for_like_mentions_is_one_gesture(project, first, rows):
    ask_for_ids(project, "optional")
    suggested = (Span(7, 11, "Disease", concept=D_RASH), Span(29, 33, "Disease", concept=D_RASH))
    [sheet] = opened(*give(add_batches(project, [Document("d", TEXT, suggested)]), first))
    save(sheet, "edit", *(Edit(span, coded(span, D_GOUT)) for span in sheet.annotations.spans))
    finish(sheet)
    [row, *_] = rows("actions", layer="concepts")
    assert (row["edits"], row["gestures"], row["actions"]) == (2, 1, 2)


def test_an_id_that_was_offered_for_a_span_drawn_by_hand_saves_its_action(project, first, rows):
    ask_for_ids(project, "optional")
    [sheet] = opened(*give(add_batches(project, [TEXT]), first))
    save(sheet, "edit", Edit(None, GOUT), Edit(None, RASH))
    save(sheet, "edit", Edit(GOUT, GOUT.replace(concept=D_GOUT, offered=D_GOUT)), gesture="fill concept linker")
    save(sheet, "edit", Edit(RASH, RASH.replace(concept=D_GOUT, offered=D_RASH)))
    finish(sheet)
    assert rows("actions", layer="concepts")[0]["gestures"] == 1
    [row, *_] = rows("divergence", layer="concepts")
    assert (row["shown"], row["changed"], row["actions_saved"]) == (2, 1, 0.5)


def test_every_page_with_spans_names_their_ids_in_one_look_up(project, batch, lead, pages_as, look_ups):
    add_batches(project, [Document("d", TEXT, (Span(7, 11, "Disease", concept=D_GOUT),))])
    built(project)
    document = batch.documents.get(position=1).id
    for address in (f"documents/{document}/", "documents/", "batches/2/", "compare/", "gold/documents/"):
        look_ups.clear()
        assert f"Gout ({D_GOUT})" in words(pages_as(lead), address), address
        assert len(look_ups) == 1


def test_the_command_gives_ids_beside_spans_and_end_to_end(tmp_path):
    def run(*options):
        result = CliRunner().invoke(agree, [*(str(tmp_path / f"{name}.jsonl") for name in "ab"), *options])
        assert result.exit_code == 0, result.output
        return result.stdout

    for name, concept, start in (("a", D_GOUT, 29), ("b", D_ARTHRITIS, 24)):
        spans = [
            {"start": 7, "end": 11, "label": "Disease", "concept": concept},
            {"start": start, "end": 33, "label": "Disease", "concept": D_RASH},
        ]
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"id": "d", "text": TEXT, "spans": spans}))
    assert run().startswith("Agreement is 100.0 on spans, 0.0 on their concept ids, and 50.0 on both together.")
    figures = json.loads(run("--layer", "concepts", "--json"))
    assert (figures["micro_f"], figures["end_to_end"]["micro_f"], figures["end_to_end"]["strict_f"]) == (0, 0.5, 0)
    assert json.loads(run("--json"))["concepts"] == figures


def test_a_list_that_hidden_documents_leave_empty_says_only_that(batch, lead, pages_as):
    give([batch], lead, condition="scratch")
    for address, claim in (
        ("agreement/causes/?layer=concepts", "Nobody gave the same span"),
        ("agreement/causes/", "No phrase has been"),
        ("compare/?show=concepts", "No such documents"),
    ):
        shown = words(pages_as(lead), address)
        assert ("that you have yet to label are left out" in shown, claim in shown) == (True, False)
    assert "get mixed up" not in words(pages_as(lead), "report.html").partition("gives no data for")[2].replace(
        "Labels that get mixed up", ""
    )


@pytest.mark.parametrize(("other", "warnings"), [(D_ARTHRITIS, ["Only 0.0 on concept ids"]), (D_GOUT, [])])
def test_ids_far_below_their_spans_stand_out_on_the_overview(project, first, second, lead, pages_as, other, warnings):
    ask_for_ids(project, "optional")
    work = {first: [[coded(GOUT, D_GOUT)]] * 12, second: [[coded(GOUT, other)]] * 12}
    labelled(project, [f"{TEXT} {n}" for n in range(12)], work, condition="scratch")
    page = pages_as(lead).get("/p/trial/overview/").text
    assert etree.HTML(page).xpath("//a[@class='card tile']/b/text()") == warnings
    assert ("which concept to choose" in page, "definition may need work" in page) == (bool(warnings), False)


def test_the_report_has_the_confused_ids_once_and_titles_say_what_is_counted(batch, lead, pages_as):
    assert words(pages_as(lead), "report.html").count("Concept ids that get mixed up") == 1
    assert "Concept ids by label and condition" in words(pages_as(lead), "effort/output/?layer=concepts")
