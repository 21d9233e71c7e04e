"""Spans and their values follow when labels are merged, or attributes renamed. No stored span is rewritten."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from annotator.actions import schemes
from annotator.models import Worksheet
from annotator.queries.exports import Export, ExportOptions
from annotator.queries.labels import label_content
from annotator.text import Attribute, Document, Label, Span, scheme_changes
from annotator.text.edits import Edit
from annotator.text.renaming import Renaming
from annotator.text.scheme_checks import completed
from tests.pages import form_on
from tests.support import add_batches, finish, give, lines, opened, run_jobs, save

API, LABELS = "/api/v1/projects/trial/", "/p/trial/settings/labels/"
TEXT = "HIV and gout"
MILD = Span(0, 3, "1", attributes={"severity": "mild"})


def exported(project, layer="annotations"):
    project.refresh_from_db()
    assert run_jobs() == []
    documents = Export(project, ExportOptions(layer=layer)).documents()
    return [(span.label, span.attributes) for document in documents for span in document.spans]


@pytest.fixture
def patch(project, lead, api_as):
    """Sets a label's attributes, each given as name=values."""

    def send(label="1", renamed=None, **attributes):
        body = {"attributes": [{"name": name, "values": values.split()} for name, values in attributes.items()]}
        reply = api_as(lead).patch(f"{API}labels/{label}/", body | ({"renamed": renamed} if renamed else {}))
        assert reply.status_code == 200, reply.json()
        project.refresh_from_db()
        return reply.json()

    return send


@pytest.fixture
def work(project, first):
    def label(*spans):
        project.refresh_from_db()
        [sheet] = opened(give(add_batches(project, [TEXT]), first)[0])
        finish(sheet, spans)
        return sheet

    return label


@pytest.fixture
def sync(first, api_as):
    def send(sheet, *edits):
        change = {"id": f"c{sheet.revision}", "worksheet": sheet.id, "kind": "edit", "revision": sheet.revision}
        body = {"changes": [change | {"edits": edits}] if edits else [], "want": [sheet.id], "overview": True}
        reply = api_as(first).post(f"{API}assignments/{sheet.assignment_id}/sync/", body).json()
        assert [outcome["status"] for outcome in reply["outcomes"]] == ["applied"] * bool(edits)
        sheet.refresh_from_db()
        return reply

    return send


@pytest.fixture
def twins(patch, work):
    patch("3", severity="mild severe", expansion="")
    other = {"severity": "severe", "expansion": "a virus"}
    return work(MILD.replace(concept="D1"), Span(0, 3, "3", attributes=other, concept="C2"), Span(8, 12, "3"))


BOTH = {
    "severity": "mild",
    "expansion": "a virus",
    "severity (Abbreviation)": "severe",
    "concept (Abbreviation)": "C2",
}


def test_merged_twins_keep_the_values_of_both_labels_even_those_that_clash(project, lead, api_as, twins):
    stored = twins.annotations.spans
    target = api_as(lead).post(API + "labels/3/merge/", {"into": "1"}).json()
    assert exported(project) == [("Disease", BOTH), ("Disease", {})]
    assert {attribute["name"] for attribute in target["attributes"]} == BOTH.keys()
    assert Worksheet.objects.get().annotations.spans == stored


def test_a_merge_is_previewed_and_changes_nothing_until_it_is_confirmed(project, lead, api_as, pages_as, twins, work):
    work(Span(0, 3, "3"), Span(0, 7, "2"))
    preview = api_as(lead).get(API + "labels/3/merge/?into=1").json()
    assert preview.get("work") == {"spans": 3, "documents": 2, "twins": 1, "overlaps": 1}
    assert [(one["attribute"], one["value"], one["other_value"]) for one in preview["clashes"]] == [
        ("severity", "mild", "severe"),
        ("concept", "D1", "C2"),
    ]
    page = pages_as(lead).get(LABELS + "3/?into=1")
    assert "severity (Abbreviation):</span> severe" in page.text
    assert len(exported(project)) == 5
    pages_as(lead).post(LABELS + "3/?into=1", form_on(page, "into") | {"form": "merge"})
    assert len(exported(project)) == 4


def test_an_undone_merge_gives_back_the_spans_and_both_labels_as_they_were(project, lead, pages_as, twins):
    client, before, labels = pages_as(lead), exported(project), label_content(project.scheme.active[0])
    client.post(LABELS + "3/", {"form": "merge", "into": "1"})
    assert "Undo the merge" in client.get(LABELS).text
    client.post(LABELS + "3/", {"form": "unmerge"})
    assert exported(project) == before
    assert label_content(project.scheme.active[0]) == labels


def test_what_was_changed_while_merged_stays_with_all_its_values(project, lead, api_as, twins, sync):
    api_as(lead).post(API + "labels/3/merge/", {"into": "1"})
    seen = sync(twins)["worksheets"][0]["spans"][0]
    sync(twins, {"before": seen, "after": seen | {"end": 7}})
    assert api_as(lead).delete(API + "labels/3/merge/").status_code == 200
    assert exported(project) == [("Disease", BOTH), ("Abbreviation", {})]
    assert all(project.scheme.active[0].admits(*value) for value in BOTH.items())


def test_undoing_the_last_merge_of_a_chain_leaves_the_first(project, lead, api_as, work):
    work(Span(0, 3, "3"), Span(4, 7, "2"), Span(8, 12, "1"))
    schemes.merge_label(project, "3", into="2")
    schemes.merge_label(project, "2", into="1")
    api_as(lead).delete(API + "labels/2/merge/")
    assert [label for label, _ in exported(project)] == ["Drug", "Drug", "Disease"]


def test_an_outbox_from_before_a_merge_changes_the_twin_that_it_meant(project, twins):
    schemes.merge_label(project, "3", into="1")
    twins = Worksheet.objects.get(id=twins.id)
    assert save(twins, "edit", Edit(twins.annotations.spans[1], None)).status == "applied"
    assert exported(project) == [("Disease", {"severity": "mild"}), ("Disease", {})]


def test_a_renamed_attribute_s_values_follow_to_the_workspace_the_export_and_the_log(
    project, lead, api_as, patch, work, sync
):
    sheet = work(MILD)
    patch(grade="mild severe")
    assert exported(project) == [("Disease", {"grade": "mild"})]
    reply = sync(sheet)
    [span], label = reply["worksheets"][0]["spans"], reply["overview"]["labels"][0]
    assert (span["label"], span["attributes"]) == (label["id"], {"grade": "mild"})
    log = lines(api_as(lead).get(API + "export/?layer=log"))
    assert log[0]["after"]["attributes"] == {"grade": "mild"}
    assert sheet.annotations.spans == (MILD,)


def test_gold_follows_a_renamed_attribute(project, patch):
    add_batches(project, [Document("1", TEXT, (MILD.replace(label="Disease"),))], spans_as="gold")
    patch(grade="mild severe")
    assert exported(project, "gold") == [("Disease", {"grade": "mild"})]


def test_agreement_on_an_attribute_is_counted_under_its_new_name(project, lead, first, second, api_as, patch):
    for assignment in give(add_batches(project, [TEXT]), first, second):
        finish(opened(assignment)[0], [MILD])
    figure = API + "figures/kappa/"
    assert "severity" in api_as(lead).get(figure).text
    patch(grade="mild severe")
    assert run_jobs() == []
    shown = api_as(lead).get(figure).text
    assert ("grade" in shown, "severity" in shown) == (True, False)


def suggested_values(batch):
    assert run_jobs() == []
    batch.project.refresh_from_db()
    return [span.attributes for span in batch.project.scheme.resolved(batch.documents.latest("id").suggestions).spans]


def test_rules_and_dictionaries_that_use_former_names_fill_the_new_ones(project, lead, api_as, patch):
    client, terms = api_as(lead), SimpleUploadedFile("terms.csv", b"term,label,severity\ngout,Disease,mild\n")
    client.post(API + "dictionary-uploads/", {"files": terms}, format="multipart")
    client.post(API + "rules/", {"name": "a", "label": "1", "pattern": "HIV", "attributes": ["severity = mild"]})
    client.post(API + "rules/", {"name": "b", "label": "1", "pattern": "(?P<severity>severe) flu"})
    assert run_jobs() == []
    [batch] = add_batches(project, ["HIV, gout and severe flu"])
    assert [one["severity"] for one in suggested_values(batch)] == ["mild", "mild", "severe"]
    patch(grade="slight severe")
    patch(grade="slight severe", severity="low high")
    assert suggested_values(batch) == [{"grade": "slight"}, {"grade": "slight"}, {"grade": "severe"}]


@pytest.mark.parametrize("mode", ["on", "frozen"])
def test_the_learner_suggests_the_values_that_it_has_learned_under_their_new_name(
    project, lead, api_as, patch, work, mode
):
    work(MILD)
    assert run_jobs() == []
    assert api_as(lead).put(API + "learner/", {"mode": mode}).status_code == 200
    assert run_jobs() == []
    patch(severity="oral iv", grade="mild severe")
    assert suggested_values(*add_batches(project, ["HIV again"])) == [{"grade": "mild"}]


def test_gold_that_was_built_while_labels_were_merged_follows_the_undo(project, lead, api_as, work):
    work(Span(0, 3, "3"))
    schemes.merge_label(project, "3", into="1")
    assert api_as(lead).post(API + "gold/builds/", {"preview": False}).status_code < 300
    assert exported(project, "gold") == [("Disease", {})]
    api_as(lead).delete(API + "labels/3/merge/")
    assert exported(project, "gold") == [("Abbreviation", {})]


def test_an_outbox_that_waited_through_a_swap_of_two_names_keeps_its_meaning(project, patch, work, sync):
    patch(left="", right="")
    sheet = work(Span(0, 3, "1", attributes={"left": "L"}))
    patch(left="", right="", renamed=[{"attribute": "left", "to": "right"}, {"attribute": "right", "to": "left"}])
    before = {"start": 0, "end": 3, "label": "1", "attributes": {"left": "L"}}
    sync(sheet, {"before": before, "after": before | {"attributes": {"left": "L", "right": "R"}}})
    assert exported(project) == [("Disease", {"right": "L", "left": "R"})]


def test_a_former_name_that_is_used_again_starts_empty(project, patch, work):
    work(MILD)
    patch(grade="mild severe")
    today = patch(grade="mild severe", severity="mild severe")["id"]
    work(Span(0, 3, today, attributes={"severity": "severe"}))
    assert exported(project) == [("Disease", {"grade": "mild"}), ("Disease", {"severity": "severe"})]


@pytest.mark.parametrize(
    ("attributes", "values"),
    [
        ({"severity": "slight severe"}, {"severity": "slight"}),
        ({"severity": "Severe Mild"}, {"severity": "Mild"}),
        ({"grade": "slight severe"}, {"grade": "slight"}),
        ({"severity": "oral iv", "grade": "mild severe"}, {"grade": "mild"}),
        ({"severity": "severe mild fatal"}, {"severity": "mild"}),
        ({"severity": "left right"}, {"severity": "mild"}),
        ({"grade": "mild severe", "route": "oral iv"}, {"grade": "mild"}),
        ({"route": "oral iv"}, {"severity": "mild"}),
        ({}, {"severity": "mild"}),
    ],
)
def test_values_follow_what_is_plainly_a_renaming_and_otherwise_stay(project, patch, work, attributes, values):
    work(MILD)
    patch(**attributes)
    assert exported(project) == [("Disease", values)]


def test_a_new_attribute_does_not_take_the_values_of_a_removed_one_that_had_the_same_list(project, patch, work):
    patch(negated="yes no", severity="mild severe")
    work(Span(0, 3, "1", attributes={"negated": "yes"}))
    patch(severity="mild severe", historical="yes no")
    assert exported(project) == [("Disease", {"negated": "yes"})]


def test_figures_follow_an_undone_merge(project, lead, first, second, api_as):
    for assignment in give(add_batches(project, [TEXT]), first, second):
        finish(opened(assignment)[0], [MILD, Span(8, 12, "2")])
    client, figure = api_as(lead), API + "figures/agreement-by-label/"
    before = client.get(figure).json()["results"]
    for into in "13":
        client.post(API + "labels/2/merge/", {"into": into})
        assert client.get(figure).json()["results"] != before
        client.delete(API + "labels/2/merge/")
        assert client.get(figure).json()["results"] == before


def test_the_page_asks_before_values_go_and_listing_them_again_brings_them_back(project, lead, pages_as, work):
    work(MILD)
    client, address = pages_as(lead), LABELS + "1/"
    asked = client.post(address, form_on(client.get(address), "name") | {"attributes": ""})
    assert "1 span has a value for “severity”" in asked.text
    assert exported(project) == [("Disease", {"severity": "mild"})]
    leave_out = form_on(asked, "name") | {"renamed": json.dumps({"attribute": "severity", "to": ""})}
    client.post(address, leave_out | {"attributes": "severity: mild, severe"})
    assert exported(project) == [("Disease", {"severity": "mild"})]
    client.post(address, leave_out)
    assert exported(project) == [("Disease", {})]
    client.post(address, form_on(client.get(address), "name") | {"attributes": "severity: mild, severe"})
    assert exported(project) == [("Disease", {"severity": "mild"})]


def test_the_page_renames_a_list_at_once_and_proposes_a_renamed_value(project, lead, pages_as, work):
    work(MILD)
    client, address = pages_as(lead), LABELS + "1/"
    client.post(address, form_on(client.get(address), "name") | {"attributes": "grade: mild, severe"})
    assert exported(project) == [("Disease", {"grade": "mild"})]
    asked = client.post(address, form_on(client.get(address), "name") | {"attributes": "grade: slight, severe"})
    assert "1 span has “mild” as “grade”" in asked.text
    client.post(address, form_on(asked, "name"))
    assert exported(project) == [("Disease", {"grade": "slight"})]


def test_the_page_asks_whether_two_names_that_changed_places_were_swapped(project, lead, pages_as, patch, work):
    patch(left="", right="")
    work(Span(0, 3, "1", attributes={"left": "L"}))
    client, address = pages_as(lead), LABELS + "1/"
    asked = client.post(address, form_on(client.get(address), "name") | {"attributes": "right\r\nleft"})
    assert "Move them to “right”" in asked.text
    client.post(address, form_on(asked, "name") | {"renamed": json.dumps({"attribute": "left", "to": "right"})})
    assert exported(project) == [("Disease", {"right": "L"})]


def test_two_attributes_that_become_one_keep_both_values(project, patch, work):
    patch(dose="", amount="")
    work(Span(0, 3, "1", attributes={"dose": "5", "amount": "7"}))
    patch(dose="", renamed=[{"attribute": "amount", "to": "dose"}])
    assert exported(project) == [("Disease", {"dose": "5", "dose (amount)": "7"})]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"attribute": "severity", "to": "nothing"}, "would have no attribute “nothing”"),
        ({"attribute": "severity", "value": "mild", "to": "odd"}, "“odd” is not among the values"),
        ({"attribute": "severity"}, "needs “attribute” and “to”"),
    ],
)
def test_values_cannot_be_moved_to_what_the_label_lacks(project, lead, api_as, entry, cause):
    assert cause in api_as(lead).patch(API + "labels/1/", {"renamed": [entry]}).json()["renamed"][0]


def test_a_file_from_before_a_renaming_and_a_merge_is_read_in_today_s_words(project, patch):
    patch(grade="slight severe")
    schemes.merge_label(project, "3", into="1")
    spans = (MILD.replace(label="Disease"), Span(0, 3, "Abbreviation", attributes={"expansion": "a virus"}))
    add_batches(project, [Document("1", TEXT, spans, annotator="ana")], spans_as="annotations")
    assert exported(project) == [("Disease", {"grade": "slight", "expansion": "a virus"})]


STEPS = st.tuples(st.sampled_from(["merge", "undo", "rename", "draw"]), st.integers(0, 99), st.integers(0, 99))


@given(st.lists(STEPS, min_size=10))
def test_no_run_of_merges_undos_and_renamings_loses_a_value(steps):
    scheme, spans = completed(Label(name, attributes=(Attribute("a"), Attribute("b"))) for name in "XYZ"), {}
    for number, (step, one, other) in enumerate(steps):
        label, target = (scheme.active[pick % len(scheme.active)] for pick in (one, other))
        names = [attribute.name for attribute in label.attributes]
        if step == "draw":
            span = Span(other % 2, 3, label.id, attributes={name: f"{number}{name}" for name in names})
            spans.setdefault(span.key, span)
        elif step == "merge" and label is not target:
            scheme = completed(scheme_changes.merged(scheme, label, target))
        elif step == "undo" and scheme.merged:
            scheme = completed(scheme_changes.unmerged(scheme, scheme.merged[one % len(scheme.merged)]))
        elif step == "rename":
            to = [*names[1:], names[0] if other % 2 else f"n{number}"]
            new = label.replace(attributes=tuple(map(Attribute, to)))
            scheme = completed(scheme_changes.changed(scheme, label, new, list(map(Renaming, names, to))))
        read = scheme.resolved_spans(spans.values())
        kept = [part for span in read for value in span.attributes.values() for part in value.split("; ")]
        assert sorted(kept) == sorted(value for span in spans.values() for value in span.attributes.values())
        assert scheme.resolved_spans(read) == read
        assert len({label.id for label in scheme.labels}) == len(scheme.labels)
