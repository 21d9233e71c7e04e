"""Thousands of spans on the same words cost no more than their number, in the commands and on the server."""

import json

import pytest

from annotator.models import Gold
from annotator.text import Annotations, Document, Span
from tests.commands import figures, run
from tests.curation.cast import built, figure_rows
from tests.support import add_batches

SPANS = 2000
TEXT = "x" * (2 * SPANS + 10)


def concentric(shift):
    return [(n, 2 * SPANS - n + shift) for n in range(SPANS)]


@pytest.fixture(autouse=True)
def _few_comparisons(monkeypatch):
    calls, overlaps = iter(range(50 * SPANS)), Span.overlaps

    def counted(one, other):
        assert next(calls, None) is not None, "the spans are compared each with each"
        return overlaps(one, other)

    monkeypatch.setattr(Span, "overlaps", counted)


@pytest.fixture
def files(tmp_path):
    for shift in range(3):
        documents = [
            {"id": name, "text": TEXT, "spans": [{"start": start, "end": end, "label": "A"} for start, end in offsets]}
            for name, offsets in (("before", [(0, 1)]), ("heap", concentric(shift)), ("after", [(1, 2)]))
        ]
        (tmp_path / f"{shift}.jsonl").write_text("\n".join(map(json.dumps, documents)))
    return sorted(tmp_path.glob("*.jsonl"))


@pytest.mark.parametrize("options", [(), ("--rule", "drugsemantics"), ("--drop-undecided",)])
def test_gold_leaves_a_heap_undecided_at_a_stated_limit_and_decides_the_rest(files, options):
    result = run("gold", *files, *options)
    assert result.exit_code == 0, result.exception
    gold = [json.loads(line) for line in result.stdout.splitlines()]
    assert [len(each.get("spans", ())) for each in gold] == [1, 0, 1]
    assert gold[1]["meta"]["gold"] == "needs adjudication"
    assert "too many spans overlap: 6,000" in result.stderr


def test_agree_and_diff_pair_every_span_of_a_heap(files):
    assert figures("agree", *files)["micro_f"] == 1
    assert figures("diff", *files[:2])["span"] == SPANS


def test_the_server_counts_a_heap_and_leaves_its_gold_to_an_adjudicator(project, lead, first, second, api_as):
    copies = [Document("heap", TEXT, (Span(0, 1, "Abbreviation"),), annotator=name) for name in ("first", "second")]
    [batch] = add_batches(project, copies, spans_as="annotations")
    for shift, person in enumerate((first, second)):
        person.worksheets.update(
            annotations=Annotations(tuple(Span(start, end, "3") for start, end in concentric(shift)))
        )
    built(project)
    assert Gold.objects.get(document__batch=batch).origin == "undecided"
    [row] = figure_rows(api_as(lead), "agreement-by-condition")
    assert (row["lenient_f"], row["strict_f"]) == (1, 0)
