"""The figures that are there for the tables and charts of the two papers."""

from itertools import combinations

from pytest import approx
from scipy import stats

from annotator.actions.people import add_member, create_user
from annotator.charts.drawing import svg
from annotator.text import Document, Span
from benchmarks.studies.places import PAGE, places
from metrics.figures.catalogue import FAMILIES
from tests.metrics.figures.conftest import ASPIRIN, CONTROL, GOUT, TEXT, suggested
from tests.support import add_batches, finish, give, opened


def test_agreement_is_tested_over_pairs_as_the_paper_does_beside_our_interval(project, first, second, rows, table):
    team = [first, second, *(add_member(project, create_user(name)).user for name in ("third", "fourth"))]
    batches = add_batches(project, [suggested(f"d{n}") for n in range(4)], batch_size=2)
    right = {
        "scratch": [[GOUT], [GOUT, ASPIRIN], [GOUT, ASPIRIN, CONTROL], [CONTROL]],
        "assisted": [[GOUT, ASPIRIN], [GOUT, ASPIRIN], [GOUT, ASPIRIN, CONTROL], [GOUT, ASPIRIN]],
    }
    for batch, (condition, versions) in zip(batches, right.items(), strict=True):
        for assignment in give([batch], *team, condition=condition):
            for sheet in opened(assignment):
                finish(sheet, versions[team.index(assignment.user)])
    scratch, assisted = (
        [2 * sum(span in other for span in one) / len(one + other) for one, other in combinations(versions, 2)]
        for versions in right.values()
    )
    ours, unpaired, paired = rows("agreement-test")
    assert (unpaired["test"], unpaired["pairs"], ours["paper_p"]) == ("Mann-Whitney", "6 and 6", None)
    assert unpaired["paper_p"] == approx(stats.mannwhitneyu(assisted, scratch).pvalue)
    assert paired["paper_p"] == approx(stats.wilcoxon(assisted, scratch).pvalue)
    assert ours["gain"] == approx(rows("agreement-by-condition")[-1]["lenient_f"]) == approx(unpaired["gain"])
    found = table("agreement-test")
    assert "these batches only" in found.finding
    assert all(f"{row['paper_p']:.3f} ({row['test']})" in found.finding for row in (unpaired, paired))
    assert [*found.chart.panels.values()] == [tuple(approx([100 * f for f in side]) for side in (scratch, assisted))]
    assert "Agreement (lenient F)" in svg(found.chart)


def test_that_test_says_what_it_lacks(worked, table):
    assert not (found := table("agreement-test", batch=1)).rows
    assert found.empty == "This needs shared documents with spans, in both conditions."


def test_each_persons_batch_has_its_totals_below_their_means(worked, rows):
    keys = ("annotator", "condition", "seconds", "actions", "additions", "removals", "spans")
    assert [tuple(row[key] for key in keys) for row in rows("per-batch")][:6] == [
        ("Mean", "From scratch", 40, 7.5, 7.5, 0, 7.5),
        ("Mean", "Assisted", 24, 8, 4, 4, 8),
        ("Standard deviation", "From scratch", 0, *[approx(0.5**0.5)] * 2, 0, approx(0.5**0.5)),
        ("Standard deviation", "Assisted", 0, 0, 0, 0, 0),
        ("first", "Assisted", 24, 8, 4, 4, 8),
        ("first", "From scratch", 40, 8, 8, 0, 8),
    ]


def test_a_batch_that_people_share_is_one_batch_in_everyones_time(worked, rows):
    assert [row["batches"] for row in rows("time") if row["annotator"] == "Everyone"] == [1, 1]


def test_a_corpus_of_imported_gold_is_not_called_unlabelled(project, table):
    add_batches(project, [Document(str(n), TEXT, (Span(0, 4, "Disease"),)) for n in range(3)], spans_as="gold")
    assert table("corpus").finding == "3 of the 3 documents came with gold labels."


def test_each_place_that_the_manual_gives_for_the_papers_exists(project, lead, pages_as):
    found, pages = [place for study in places().values() for place in study], pages_as(lead)
    assert len(found) == PAGE.read_text("utf-8").count("`) |") > 20
    for address in {place.address for place in found}:
        assert pages.get(f"/p/trial/{address}").status_code == 200, address
    on_page = {page.address: {one.name for one in page.figures} for family in FAMILIES.values() for page in family}
    for place in found:
        assert set(place.figures) <= on_page.get(place.address, set()), place
