"""Where many people share documents, a worker counts their work, in pieces, and the pages answer meanwhile."""

import tracemalloc

import pytest

from annotator.actions import people
from annotator.actions.importing import ImportOptions, import_documents
from annotator.jobs import run_job
from annotator.models import Batch, Job
from annotator.text import Document, Span
from metrics.counts import recounting
from metrics.counts.marking import mark_documents
from metrics.measures.agreement import Agreement
from metrics.measures.counting import Work, WorkedDocument, count
from tests.curation.cast import figure_rows
from tests.support import run_jobs

API = "/api/v1/projects/trial"
PEOPLE, WORDS = 50, 30


def marked(person, label="Disease", words=WORDS):
    return tuple(Span(5 * n, 5 * n + 4, label) for n in range(words) if n != person % words)


@pytest.fixture
def counted_here(project, monkeypatch):
    """The project has work that is not counted yet. This lists the documents that get read."""
    for n in range(PEOPLE):
        people.add_member(project, people.create_user(f"p{n}"))
    copies = (
        Document(f"d{n}", "gout " * WORDS + str(n), marked(person), annotator=f"p{person}")
        for n in range(20)
        for person in range(PEOPLE)
    )
    import_documents(project, copies, ImportOptions(spans_as="annotations"), "test")
    read, real = [], recounting.worked_documents
    monkeypatch.setattr(recounting, "worked_documents", lambda *given: read.extend(found := real(*given)) or found)
    return read


def test_the_page_answers_without_counting_and_the_worker_counts_once(counted_here, lead, pages_as):
    pages = pages_as(lead)
    for _ in range(2):
        assert "Counting the work" in pages.get("/p/trial/overview/").text
    assert counted_here == []
    [job] = Job.objects.due().filter(kind="count")
    assert run_job(job.id)
    assert "20 documents shared from scratch" in pages.get("/p/trial/overview/").text
    assert (run_jobs(), len(counted_here)) == ([], 20)


def test_a_script_waits_for_the_worker_and_is_told_if_none_comes(counted_here, lead, api_as, pages_as, monkeypatch):
    monkeypatch.setattr("metrics.figures.study.SECONDS_FOR_A_WORKER", 0)
    for client, url in ((api_as, f"{API}/figures/headline/"), (pages_as, "/p/trial/report.html")):
        assert client(lead).get(url).status_code == 503
    assert api_as(lead).get(f"{API}/report/")["Retry-After"] == "10"
    monkeypatch.setattr("metrics.figures.study.SECONDS_FOR_A_WORKER", 60)
    monkeypatch.setattr("metrics.waiting.time.sleep", lambda seconds: run_jobs())
    assert figure_rows(api_as(lead), "agreement-by-condition")[0]["documents"] == 20


def test_while_a_large_team_keeps_saving_the_page_shows_the_last_counts_and_says_so(
    counted_here, project, lead, pages_as
):
    assert run_jobs() == []
    mark_documents(project, [(Batch.objects.get().id, position) for position in range(1, 21)])
    page = pages_as(lead).get("/p/trial/overview/").text
    assert ("20 documents shared from scratch" in page, "latest changes to 20 documents" in page) == (True, True)
    assert (len(counted_here), run_jobs()) == (20, [])
    assert "latest changes" not in pages_as(lead).get("/p/trial/overview/").text


def test_the_draws_of_thousands_of_pairs_are_never_in_memory_together():
    works = [Work(n + 1, marked(n, "A", 3) + marked(n // 3, "B", 3)) for n in range(100)]
    pairs = count(WorkedDocument(n, "gout " * 3, works) for n in range(10))["pairs"]
    tracemalloc.start()
    try:
        assert Agreement(pairs).macro().low is not None
        assert tracemalloc.get_traced_memory()[1] < 30 << 20
    finally:
        tracemalloc.stop()


def test_a_pooled_figure_is_the_same_without_the_counts_of_each_label():
    works = [Work(n + 1, marked(n, "A", 3) + marked(n // 3, "B", 3)) for n in range(6)]
    pairs = count(WorkedDocument(n, "gout " * 3, works[: 3 + n % 4]) for n in range(12))["pairs"]
    assert Agreement(pairs, by_label=False).micro() == Agreement(pairs).micro()
    assert 0 < Agreement(pairs).micro().value < 1


def test_counting_and_drawing_in_pieces_changes_no_figure(monkeypatch):
    def figures():
        documents = (
            WorkedDocument(n, "gout " * 5, [Work(p, marked(p * n, "AB"[p % 3 == n % 3], 5)) for p in range(1, 7)])
            for n in range(12)
        )
        agreement = Agreement(count(documents)["pairs"])
        found = agreement.micro(), agreement.macro(), agreement.micro((2, 5), "A"), agreement.macro((1, 6))
        return [number for each in found for number in (each.value, each.low, each.high)]

    whole = figures()
    monkeypatch.setattr("metrics.measures.agreement.PAIRS_AT_ONCE", 4)
    monkeypatch.setattr("metrics.measures.counting.ROWS_AT_ONCE", 30)
    assert figures() == pytest.approx(whole)


def test_reading_in_pieces_changes_no_figure(worked, rows, monkeypatch):
    whole = rows("knowtator"), rows("inconsistent-phrases"), rows("agreement-by-condition")
    for module in ("facts", "gain"):
        monkeypatch.setattr(f"metrics.measures.{module}.ROWS_A_PIECE", 1)
    assert (rows("knowtator"), rows("inconsistent-phrases"), rows("agreement-by-condition")) == whole
