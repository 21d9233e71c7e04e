"""Each figure of the small project in conftest.py, worked out by hand."""

import pytest
from pytest import approx

from annotator.models import Assignment, Batch, Gold
from annotator.text import Annotations, Document, Span
from curation.releases.releasing import create_release
from metrics import thresholds
from tests.curation.cast import built
from tests.metrics.figures.conftest import ASPIRIN, GOUT, TEXT, suggested
from tests.support import add_batches, finish, give, opened, save


def picked(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def test_the_headline(worked, rows):
    assert [row["value"] for row in rows("headline")] == approx([1, 12 / 15, 0, 0.4], abs=0.01)


def test_agreement_is_by_condition_with_each_persons_f_against_the_suggestions(worked, rows):
    assert [row["lenient_f"] for row in rows("agreement-by-condition")] == approx([0.8, 1, 0.2])
    assert rows("agreement-by-annotator")[0] == {
        "annotator": "first",
        "scratch_colleagues": approx(0.8),
        "scratch_suggestions": 0.5,
        "assisted_colleagues": 1,
        "assisted_suggestions": 0.5,
    }
    assert picked(rows("agreement-by-label"), "label", "scratch_f") == [("Disease", 0.75), ("Drug", approx(6 / 7))]
    assert picked(rows("agreement-by-group"), "groups", "f") == [("Within nursing", approx(0.8)), ("Within nursing", 1)]


def test_there_is_no_verdict_without_enough_scratch_work(worked, table):
    assert table("agreement-by-condition").finding.startswith("No verdict yet")


@pytest.mark.parametrize(("threshold", "verdict"), [(60, "is reliable"), (90, "Too close"), (99, "not reliable yet")])
def test_the_verdict_rests_on_scratch_work_and_the_projects_threshold(
    project, first, second, table, threshold, verdict
):
    texts = [f"{TEXT} {n}" for n in range(30)]
    for assignment in give(add_batches(project, texts), first, second, condition="scratch"):
        for sheet in opened(assignment):
            finish(sheet, [GOUT] if assignment.user == first and sheet.position % 3 == 0 else [GOUT, ASPIRIN])
    thresholds.change(project, agreement=threshold)
    assert verdict in table("agreement-by-condition").finding


def test_the_papers_table_and_knowtators(worked, rows):
    micro = rows("reliability")[0]
    assert (micro["annotations"], micro["margin"], micro["z"]) == approx((15, 0.2024, 1.9365), abs=1e-4)
    assert micro["passed"] == "yes"
    assert picked(rows("knowtator"), "strict", "offsets")[0] == approx((12 / 15, 14 / 15))
    assert rows("alpha")[0]["assisted_alpha"] == 1


def test_what_people_disagree_on(worked, rows):
    assert picked(rows("label-confusion"), "label", "other_label", "scratch", "example") == [
        ("Disease", "Drug", 1, "aspirin")
    ]
    assert picked(rows("label-confusion", label="Drug"), "scratch") == [(1,)]
    assert picked(rows("divergence-between-annotators"), "category", "span", "additions")[0] == (25, 0, 12.5)
    assert sorted(picked(rows("inconsistent-phrases"), "phrase", "labels", "unmarked")) == [
        ("aspirin", "Drug 15; Disease 1", 0),
        ("gout", "Disease 15", 1),
    ]


def test_an_abbreviation_on_another_span_is_no_inconsistency(project, first, rows):
    finish(opened(*give(add_batches(project, [TEXT]), first))[0], [GOUT, GOUT.replace(label="3")])
    assert rows("inconsistent-phrases") == []


def test_kappa_on_attributes(project, first, second, rows):
    choices = {first: ["mild", "mild", "severe", "severe", "mild"], second: ["mild", "severe", "severe", "severe", ""]}
    for assignment in give(add_batches(project, [f"{TEXT} {n}" for n in range(5)]), first, second):
        for sheet, value in zip(opened(assignment), choices[assignment.user], strict=True):
            finish(sheet, [GOUT.replace(attributes={"severity": value} if value else {})])
    assert picked(rows("kappa"), "attribute", "compared", "agreed", "kappa", "blank") == [("severity", 4, 0.75, 0.5, 1)]


def test_actions_by_the_formula_stand_beside_those_that_were_logged(worked, rows):
    sheet = worked.first()
    finish(sheet, [*sheet.annotations.spans, Span(21, 26, "2")], active_ms=0)
    finish(sheet, sheet.annotations.spans[:2], active_ms=0)
    assisted = rows("actions")[1]
    assert picked([assisted], "add", "remove", "edits", "gestures", "actions") == [(9, 9, 18, 18, 16)]
    assert picked(rows("divergence"), "shown", "unchanged", "removals", "additions", "actions_saved")[0] == (
        16,
        8,
        8,
        8,
        0,
    )
    assert picked(rows("actions", label="Drug"), "edits", "actions")[1] == (10, 8)


def test_time_is_active_plus_verification_time(worked, rows):
    save(worked.first(), "lookup", verification_ms=8000)
    keys = ("documents", "active_seconds", "verification_seconds", "lookups", "seconds_per_document")
    assert picked(rows("time"), *keys)[:2] == [(8, 80, 0, 0, 10), (8, 48, 8, 1, 7)]
    assert picked(rows("time-by-order", annotator="second"), "batch", "order", "seconds_per_document") == [
        (1, 1, 6),
        (2, 2, 10),
    ]


def test_a_batch_is_set_against_scratch_work_in_other_batches(worked, rows, table):
    assert picked(rows("batches"), "batch", "finished", "time_saved") == [(2, 8, None), (1, 8, approx(0.4))]
    saving = table("savings", batch=1).rows[0].cells[-1]
    assert saving.low < saving.value == approx(0.4)
    assert "practice and assistance cannot be told apart" in table("savings").finding


def test_with_no_baseline_time_saved_is_undefined_and_the_lead_is_told_what_to_do(project, first, rows, table):
    finish(opened(*give(add_batches(project, [suggested("d")]), first))[0])
    assert rows("headline")[3]["value"] is None
    assert "no work from scratch" in table("savings").finding
    assert any("Keep a control share" in row["advice"] for row in rows("advice"))


def test_one_document_from_scratch_gives_no_headline_of_time_saved(project, first, rows, table):
    for name, condition, ms in (("d", "assisted", 3000), ("e", "scratch", 1000)):
        finish(opened(*give(add_batches(project, [suggested(name)]), first, condition=condition))[0], active_ms=ms)
    assert rows("headline")[3]["value"] is None
    assert "So far, assisted work took 200" in table("savings").finding


def test_terms_and_sources_show_their_net_actions(worked, rows):
    assert picked(rows("terms"), "term", "documents", "shown", "kept", "removed", "net_saved") == [
        ("control", 4, 8, 0, 8, -8),
        ("gout", 4, 8, 8, 0, 8),
    ]
    assert picked(rows("missing-terms"), "term", "label", "documents", "people") == [("aspirin", "Drug", 4, 2)]
    assert picked(rows("sources"), "shown", "net_saved") == [(16, 0)]


def test_anchoring_and_rushing_are_found_and_named(project, first, second, person, rows, table):
    batches = add_batches(project, [suggested(f"d{n}") for n in range(12)])
    for sheet in opened(*give(batches, first)):
        finish(sheet, active_ms=300)
    for sheet in opened(*give(batches, second, condition="scratch")):
        finish(sheet, [GOUT, ASPIRIN], active_ms=9000)
    assert picked(rows("anchoring"), "assisted", "scratch") == [(1, 0.5), (0, 1)]
    assert picked(rows("anchoring", annotator="first"), "documents") == [(12,), (12,)]
    assert picked(rows("rushed"), "annotator", "rushed") == [("first", 12), ("second", 0)]
    advice = " ".join(row["advice"] for row in rows("advice"))
    assert "first finished 12 of 12 documents unchanged" in advice
    assert "People keep" not in advice + table("anchoring").finding, "one person against another shows no anchoring"
    for name, condition, spans in (("third", "assisted", None), ("fourth", "scratch", [GOUT, ASPIRIN])):
        for sheet in opened(*give(batches, person(name, project), condition=condition)):
            finish(sheet, spans)
    assert "People keep 100% of the suggestions, where those who never saw them mark 50%" in str(rows("advice"))


def test_spans_labels_tests_and_satisfaction(worked, rows, first):
    assert picked(rows("spans"), "spans", "empty")[:2] == [(15, 0), (16, 0)]
    assert picked(rows("label-distribution"), "label", "scratch", "assisted") == [("Disease", 8, 8), ("Drug", 7, 8)]
    assert picked(rows("rank-tests"), "measure", "paper_test", "scratch", "assisted")[0] == (
        "Time",
        "Mann-Whitney",
        10,
        6,
    )
    assert picked(rows("label-tests"), "label", "scratch", "assisted") == [("Disease", 100, 100), ("Drug", 87.5, 100)]
    Assignment.objects.filter(batch__number=1).update(satisfaction=5)
    Assignment.objects.filter(batch__number=1, user=first).update(satisfaction=2)
    assert picked(rows("satisfaction"), "annotator", "mean") == [
        *(("Everyone", 3.5), ("Group nursing", 3.5), ("first", 2), ("second", 5))
    ]


def test_work_on_suggestions_of_known_quality_has_its_own_figure_only(worked, project, first, rows):
    before = rows("headline"), rows("actions")
    [batch] = add_batches(project, [f"{TEXT} again {n}" for n in range(3)])
    Gold.objects.bulk_create(
        Gold(document=each, annotations=Annotations((GOUT,)), origin="imported") for each in batch.documents.all()
    )
    for sheet in opened(*give([batch], first, purpose="quality", quality=1.0)):
        finish(sheet, active_ms=2500)
    assert picked(rows("known-quality"), "quality", "documents", "actions_saved", "time_saved") == [(1, 3, 1, 0.75)]
    assert (rows("headline"), rows("actions")) == before
    assert Batch.objects.count() == 3


def test_the_corpus_counts_each_document_once(worked, rows):
    assert picked(rows("corpus"), "documents", "words", "worksheets", "spans") == [(8, 40, 16, 31)]


def test_the_advice_leads_from_finished_work_to_a_release_even_with_one_annotator(project, first, table):
    def buttons():
        return [row.action.text for row in table("advice").rows]

    add_batches(project, [Document("d", "gout", (Span(0, 4, "Disease"),), annotator="first")], spans_as="annotations")
    assert buttons() == ["Go on to the gold"]
    assert "Imported work" in table("savings").empty
    built(project)
    assert buttons() == ["Release it"]
    create_release(project, first, name="1.0")
    assert buttons() == []


@pytest.mark.parametrize(("documents", "found"), [(9, False), (10, True)])
def test_a_finding_of_anchoring_needs_ten_documents(project, first, second, table, documents, found):
    batches = add_batches(project, [suggested(f"d{n}") for n in range(documents)], batch_size=5)
    for batch, people in zip(batches, [(first, second), (second, first)], strict=True):
        for person, condition in zip(people, ("assisted", "scratch"), strict=True):
            for sheet in opened(*give([batch], person, condition=condition)):
                finish(sheet, sheet.annotations.spans)
    assert ("People keep 100%" in table("anchoring").finding) is found
