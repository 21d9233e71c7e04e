"""Relations and categories, from a file into a project and out again."""

import random

import pytest

from annotator.actions.schemes import add_labels, merge_label, undo_merge
from annotator.models import StoredDocument
from annotator.text import Category, Group, Label
from annotator.text.edits import Edit
from annotator.text.label_survey import ENOUGH_TO_NARROW
from tests.annotator.actions.importing.cast import API
from tests.annotator.actions.importing.layer_cast import (
    DOSE,
    LAYERS,
    SPANS,
    STUDIED,
    WHOLE,
    file,
    label,
    said,
    sorted_as,
    told,
)
from tests.commands import run
from tests.sizes import tries
from tests.support import finish, give, opened, save


@pytest.mark.parametrize("split", ["", "sentences"])
@pytest.mark.parametrize("layer", LAYERS)
def test_all_three_kinds_come_out_as_they_went_in(leading, layer, split):
    leading.upload(file(WHOLE, {"categories": ["Other"]}), layer, split=split)
    assert StoredDocument.objects.count() == (4 if split else 2)
    assert list(map(said, leading.exported(layer, whole_texts=True))) == [WHOLE, said({"categories": ["Other"]})]


@pytest.mark.parametrize("layer", LAYERS)
def test_they_go_onto_known_documents_and_come_off_again(leading, layer):
    leading.upload(file({"categories": ["Other"]}), layer, annotator="ana")
    upload = leading.upload(file(WHOLE), layer, annotator="ana")
    assert list(map(said, leading.exported(layer))) == [WHOLE]
    assert "have these very annotations" in told(leading.upload(file(WHOLE), layer, annotator="ana", preview=True))
    leading.undo(upload)
    assert list(map(said, leading.exported(layer))) == [said({"categories": ["Other"]})]
    leading.restore(upload)
    assert list(map(said, leading.exported(layer))) == [WHOLE]


def test_the_preview_says_when_a_file_would_take_a_whole_kind_away(leading):
    leading.upload(file(WHOLE), "gold")
    notices = told(leading.upload(file({"spans": SPANS}), "gold", preview=True))
    assert [line for line in notices.splitlines() if "lose all" in line] == [
        "Of those, documents that lose all their relations, since the file gives them none: 1"
    ]


@pytest.mark.parametrize("layer", LAYERS)
def test_spans_and_categories_from_different_files_add_up_however_those_are_undone_and_brought_back(leading, layer):
    marked = {"spans": SPANS, "relations": [STUDIED, DOSE]}
    records = [marked, {"categories": ["A"]}, WHOLE, {"spans": SPANS[:1], "relations": []}, {"categories": ["B"]}]
    leading.upload(file({}), "nothing")
    uploads = [leading.upload(file(record), layer, annotator="ana") for record in records]
    assert "keep their spans from an earlier import: 1" in told(uploads[1])
    in_force, chance = set(range(len(records))), random.Random(layer)
    for _ in range(tries(20)):
        expected = said({name: value for n in sorted(in_force) for name, value in records[n].items()})
        assert list(map(said, leading.exported(layer))) == [expected] * bool(in_force or layer == "suggestions")
        chosen = chance.randrange(len(records))
        (leading.undo if chosen in in_force else leading.restore)(uploads[chosen])
        in_force ^= {chosen}


def test_undoing_the_spans_beneath_a_file_of_categories_leaves_what_a_person_has_changed(leading, first):
    spans = leading.upload(file({"spans": SPANS}), annotator="first")
    leading.upload(sorted_as("A"), annotator="first")
    sheet = first.worksheets.get()
    assert save(sheet, "edit", Edit(sheet.annotations.spans[2], None)).status == "applied"
    leading.undo(spans)
    assert list(map(said, leading.exported())) == [said({"spans": SPANS[:2], "categories": ["A"]})]


def test_only_enough_relations_narrow_a_new_label(leading, project):
    leading.upload(file(*[WHOLE] * ENOUGH_TO_NARROW, {"spans": SPANS, "relations": [DOSE | {"label": "Rare"}]}))
    found = [label(project, name, "relation") for name in ("Dose", "Studied", "Rare")]
    assert [(one.between, one.heads, one.tails) for one in found] == [
        ("spans", ("Drug",), ("Dose",)),
        ("concepts", ("Drug",), ("Disease",)),
        ("spans", (), ()),
    ]


def test_a_new_label_joins_what_the_files_span_labels_become(leading, project):
    leading.upload(file(*[WHOLE] * ENOUGH_TO_NARROW), **{"labels.Dose": "abbreviation"})
    assert label(project, "Dose", "relation").tails == ("Abbreviation",)


def test_a_name_used_between_spans_and_between_concepts_keeps_both(leading, project):
    both = WHOLE | {"relations": [STUDIED | {"label": "Dose"}, DOSE]}
    upload = leading.upload(file(both, WHOLE))
    assert label(project, "Dose", "relation").between == "spans"
    assert "Relations kept, although “Dose” may not join their ends here: 1" in told(upload)
    assert said(leading.exported()[0]) == both


@pytest.mark.parametrize("layer", LAYERS)
def test_what_the_scheme_forbids_is_kept_and_told_beforehand(leading, project, layer):
    group = Group("Verdict", one_of=True)
    add_labels(project, [Label(name, kind="category", group=group) for name in ("Relevant", "Other")])
    add_labels(project, [Label("Dose", kind="relation", heads=("Disease",))])
    add_labels(project, [Label("Studied", kind="relation", between="concepts", tails=("Drug",))])
    record = WHOLE | {"categories": ["Relevant", "Other"]}
    preview = leading.upload(file(record), layer, preview=True)
    for notices in (told(preview), told(leading.go_on(preview))):
        assert "“Dose” may not join their ends here: 1 (document d0)" in notices
        assert "“Studied” may not join their ends here: 1" in notices
        assert "several categories of “Verdict”, which takes one: 1" in notices
    assert list(map(said, leading.exported(layer))) == [record]


@pytest.mark.parametrize(
    ("documents", "group"),
    [(["A", "B"], Group("Category", one_of=True)), (["A", "AB"], Group()), (["A"], Group())],
)
def test_new_categories_exclude_each_other_if_they_do_in_the_file(leading, project, documents, group):
    leading.upload(sorted_as(*documents))
    assert label(project, "A", "category").group == group


def test_a_new_category_joins_the_group_of_those_that_it_comes_with(leading, project):
    group = Group("Verdict", one_of=True, required=True)
    add_labels(project, [Label("A", kind="category", group=group)])
    leading.upload(sorted_as("A", "B"))
    leading.upload(sorted_as("A", "AC"))
    assert [label(project, name, "category").group for name in "BC"] == [group, Group()]


def test_a_tables_column_becomes_a_group(leading, project, pages_as, lead):
    table = {"t.csv": "id,text,Verdict\n1,has gout,Relevant\n2,has flu,Other\n3,has both,Other"}
    upload = leading.upload(table, "gold", preview=True, category_columns=["Verdict"])
    assert upload["preview"]["categories"] == {"Other": 2, "Relevant": 1}
    unticked = {"preview": "true", "category_columns": "", "labels.category:Other": ""}
    pages_as(lead).post(f"/p/trial/upload/{upload['id']}/", unticked)
    assert leading.go_on(upload, preview=True)["preview"]["categories"] == {}
    leading.go_on(upload, category_columns=["Verdict"])
    assert label(project, "Other", "category").group == Group("Verdict", one_of=True)
    assert [one["categories"] for one in leading.exported("gold")] == [["Relevant"], ["Other"], ["Other"]]


def test_a_column_with_too_many_values_is_refused_on_a_page_where_it_can_be_unticked(leading, pages_as, lead):
    rows = (f"case {number},note {number}" for number in range(2000))
    table = {"t.csv": "\n".join(["text,Note", *rows])}
    upload = leading.upload(table, preview=True, category_columns=["Note"], shuffle=True)
    assert upload["job"]["state"] == "failed"
    page = pages_as(lead).get(f"/p/trial/upload/{upload['id']}/").text
    assert 'value="Note" checked' in page
    assert page.count("<select") < 1000


def test_a_long_heading_is_cut_to_name_its_group(leading, project):
    heading = "Is it relevant " + "and so on " * 20 + "?"
    leading.upload({"t.csv": f"text,{heading}\nhas gout,A\nhas flu,B"}, text_column="text", category_columns=[heading])
    assert label(project, "A", "category").group.name == heading[:100].strip()


def test_labels_of_two_kinds_with_one_name_are_mapped_apart(leading):
    mapping = {"labels.dose": "Strength", "labels.relation:dose": "Has", "labels.Relevant": "Kept"}
    leading.upload(file(WHOLE), **mapping)
    [found] = map(said, leading.exported())
    assert [one["label"] for one in found["spans"]] == ["Drug", "Strength", "Disease"]
    assert (found["relations"], found["categories"]) == ([STUDIED, DOSE | {"label": "Has"}], ["Kept"])


def test_relations_go_with_a_span_label_that_is_left_out_and_are_counted(leading):
    upload = leading.upload(file(WHOLE), **{"labels.Drug": "", "labels.category:Relevant": ""})
    assert "a span at their end is left out or merged with the other: 2" in told(upload)
    assert "Categories left out, as you chose: 1" in told(upload)
    assert list(map(said, leading.exported())) == [said({"spans": SPANS[1:]})]


def test_two_labels_mapped_to_one_keep_their_links(leading):
    twin = SPANS[0] | {"label": "Medicine"}
    links = [DOSE, DOSE | {"head": 3}, {"label": "Causes", "head": 3, "tail": 2}, DOSE | {"tail": 3}]
    upload = leading.upload(file({"spans": [*SPANS, twin], "relations": links}), **{"labels.Medicine": "Drug"})
    assert said(leading.exported()[0])["relations"] == [DOSE, {"label": "Causes", "head": 0, "tail": 2}]
    assert "merged with the other: 1" in told(upload)


def test_a_link_between_spans_that_a_merge_makes_one_is_gone_until_the_merge_is_undone(leading, project):
    leading.upload(file({"spans": [SPANS[0], SPANS[0] | {"label": "Abbreviation"}], "relations": [DOSE]}))
    merge_label(project, "3", into="2")
    assert said(leading.exported()[0])["relations"] == []
    undo_merge(project, "3")
    assert said(leading.exported()[0])["relations"] == [DOSE]


def test_gold_that_comes_twice_must_have_the_same_links(project, tmp_path):
    for name, content in (file(WHOLE) | file(WHOLE | {"relations": [DOSE]}, name="other.jsonl")).items():
        (tmp_path / name).write_text(content)
    result = run("import", "trial", *tmp_path.iterdir(), "--spans-as", "gold")
    assert "more than once, with different annotations" in result.output


def test_a_guess_never_replaces_work_that_differs_only_in_its_categories(leading):
    leading.upload(sorted_as("A", "B"))
    assert "kept apart" in told(leading.upload(sorted_as("A", "A")))
    assert len(leading.exported()) == 4


def test_changes_on_sentences_count_in_the_whole_text(leading, project, first):
    leading.upload(file(WHOLE, {"categories": ["Other"]}), "suggestions", split="sentences")
    sheets = opened(*give(list(project.uploads.get().batches.all()), first))
    [link] = [one for one in sheets[0].annotations.relations if one.head == "D1"]
    other = Category(label(project, "Other", "category").id)
    save(sheets[0], "edit", Edit(link, None))
    save(sheets[1], "edit", Edit(sheets[1].annotations.categories[0], other))
    for sheet in sheets[2:]:
        save(sheet, "edit", Edit(other, None))
    for sheet in sheets:
        finish(sheet)
    changed = WHOLE | {"relations": [DOSE], "categories": ["Other", "Relevant"]}
    assert list(map(said, leading.exported(whole_texts=True))) == [changed, said({})]
    assert "several categories of" in leading.client.get(f"{API}/export/?whole_texts=true")["Forelabel-Notices"]


def test_leads_see_links_categories_and_values_on_pages_and_in_the_api(leading, lead, pages_as):
    pages, upload = pages_as(lead), leading.upload(file(WHOLE), "suggestions", preview=True)
    preview = pages.get(f"/p/trial/upload/{upload['id']}/").text
    assert all(f'name="labels.{key}"' in preview for key in ("Dose", "relation:Dose", "category:Relevant"))
    leading.go_on(upload)
    [found] = leading.client.get(f"{API}/documents/").json()["results"]
    assert said({name: found[f"suggested_{name}"] for name in ("relations", "categories")}) == WHOLE | {"spans": []}
    for page in (preview, *(pages.get(f"/p/trial/documents/{end}").text for end in ("", f"{found['id']}/"))):
        assert all(words in page for words in ("Dose&nbsp;→", "Studied&nbsp;→", "Relevant</li>", "severity: mild"))
