"""Relations and categories go the same way as spans: through sync, storage, the log, the counts and an export."""

import uuid

import pytest
from django.db import connection

from annotator.actions.schemes import add_labels
from annotator.actions.suggestions import store_suggestions
from annotator.models import Worksheet
from annotator.text import Annotations, Category, Label, Relation, Span
from annotator.text.edits import Edit
from curation.work import work_behind
from metrics.counts import recounting
from metrics.verifying import verify
from tests.support import add_batches, finish, give, lines, opened, save

API = "/api/v1/projects/trial/"
DRUG, DISEASE, WIDER = Span(0, 7, "2"), Span(12, 16, "1"), Span(12, 22, "1")
TREATS, RELEVANT = Relation("4", DRUG.key, DISEASE.key), Category("5")


@pytest.fixture
def sheet(project, first):
    add_labels(project, [Label("Treats", kind="relation"), Label("Relevant", kind="category")])
    [batch] = add_batches(project, ["Aspirin for gout flare"])
    store_suggestions({batch.documents.get().id: Annotations((DRUG, DISEASE), (TREATS.replace(source="rule"),))}, "")
    return opened(*give([batch], first))[0]


def stored_json():
    with connection.cursor() as cursor:
        cursor.execute("SELECT spans FROM annotator_worksheet")
        return cursor.fetchone()[0]


def test_sync_takes_and_gives_all_three_kinds(sheet, first, api_as):
    edits = [
        {"before": {"start": 12, "end": 16, "label": "1"}, "after": {"start": 12, "end": 22, "label": "1"}},
        {"of": "category", "after": {"label": "5"}},
    ]
    change = {"id": uuid.uuid4().hex, "worksheet": sheet.id, "kind": "edit", "edits": edits}
    address = f"{API}assignments/{sheet.assignment_id}/sync/"
    [sent] = api_as(first).post(address, {"changes": [change], "want": [sheet.id]}).json()["worksheets"]
    assert sent["relations"] == [{"label": "4", "head": [[[0, 7]], "2"], "tail": [[[12, 22]], "1"]}]
    assert sent["categories"] == [{"label": "5"}]
    assert sent["shown"]["relations"][0]["tail"] == [[[12, 16]], "1"]


def test_spans_alone_are_stored_as_an_array(sheet):
    assert stored_json().startswith("{")
    save(sheet, "edit", Edit(TREATS, None))
    assert stored_json() == '[{"start":0,"end":7,"label":"2"},{"start":12,"end":16,"label":"1"}]'


def test_the_log_replays_derived_edits_and_effort_does_not_count_them(project, sheet):
    save(sheet, "edit", Edit(DISEASE, WIDER))
    finish(sheet)
    assert list(sheet.events.order_by("id").values_list("kind", flat=True)) == ["resize", "derived", "submit"]
    list(recounting.catch_up(project))
    assert list(recounting.stored(project, "sheets")["edits"]) == [1]
    assert verify(lambda done, total: None) == (1, [])

    Worksheet.objects.update(annotations=Annotations(sheet.annotations.spans))
    assert len(verify(lambda done, total: None)[1]) == 1


def test_an_export_and_its_log_have_them_under_their_names(sheet, lead, api_as):
    save(sheet, "edit", Edit(None, RELEVANT))
    finish(sheet)
    [record] = lines(api_as(lead).get(f"{API}export/"))
    assert record["relations"] == [{"label": "Treats", "head": 0, "tail": 1, "source": "rule"}]
    assert record["categories"] == ["Relevant"]
    added = lines(api_as(lead).get(f"{API}export/?layer=log"))[0]
    assert (added["kind"], added["after"]) == ("add", {"of": "category", "label": "Relevant", "text": ""})


def test_a_decision_no_longer_holds_once_a_relation_has_changed(project, sheet):
    finish(sheet)
    before = work_behind(project, [sheet.document_id])[sheet.document_id].digest
    save(sheet, "edit", Edit(TREATS, None))
    assert work_behind(project, [sheet.document_id])[sheet.document_id].digest != before
