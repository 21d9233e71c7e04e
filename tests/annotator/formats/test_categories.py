"""Categories from a table's columns, and from the tools that classify texts."""

import json

import pytest

from annotator.errors import InputError
from annotator.formats import describe
from annotator.text.annotations import Category
from annotator.text.document import Document
from annotator.text.label import Group, Label
from annotator.text.scheme import Scheme
from tests.annotator.formats.helpers import categories, declared, export, json_lines, load, save


def table(folder, name="a.tsv", **columns):
    rows = [
        [f"{name}{n}", f"text {n} of {name}", *cells] for n, cells in enumerate(zip(*columns.values(), strict=True))
    ]
    return save(folder, name, "\n".join(map("\t".join, [["id", "text", *columns], *rows])))


def test_a_column_is_metadata_until_it_is_chosen_and_then_a_group(tmp_path):
    path = table(tmp_path, Design=["RCT", " rct ", "Cohort", "", "N/A"], ward=list("AABBB"))
    assert load(path)[0][0].meta == {"Design": "RCT", "ward": "A"}
    documents, notices = load(path, category_columns=("design",))
    assert categories(documents) == [["RCT"], ["RCT"], ["Cohort"], [], []]
    assert documents[0].meta == {"ward": "A"}
    assert "“N/A” under “Design” read as no category: 1" in notices
    assert declared(path, category_columns=("design",))["RCT"].group == Group("Design", one_of=True)


@pytest.mark.parametrize("cell", ["b; a", "a|b", "a, b", "a#b", '["a", "b"]', "['a', 'b']", '{"choices": ["a", "b"]}'])
def test_a_cell_may_hold_several_values(tmp_path, cell):
    path = table(tmp_path, topic=["b", cell])
    assert categories(load(path, category_columns=("topic",))[0]) == [["b"], ["a", "b"]]
    assert declared(path, category_columns=("topic",))["a"].group == Group("topic")


def test_a_comma_inside_a_name_does_not_part_it(tmp_path):
    documents, notices = load(table(tmp_path, topic=["Diabetes", "Diabetes, type 2"]), category_columns=("topic",))
    assert categories(documents) == [["Diabetes"], ["Diabetes, type 2"]]
    assert "comma" in notices


@pytest.mark.parametrize(("yes", "no"), [("yes", "No"), ("1", "0"), ("Sí", "no"), ("TRUE", "FALSE")])
def test_a_column_of_yes_and_no_keeps_both_answers(tmp_path, yes, no):
    path = table(tmp_path, Relevant=[yes, no, ""])
    documents, notices = load(path, category_columns=("Relevant",))
    assert categories(documents) == [[f"Relevant: {yes}"], [f"Relevant: {no}"], []]
    assert "taken as unlabelled, since they have no answer in the chosen columns: 1" in notices


def test_a_column_of_ticks_is_one_category_and_its_blanks_are_answers(tmp_path):
    documents, notices = load(table(tmp_path, Urgent=["x", ""]), category_columns=("Urgent",))
    assert (categories(documents), "unlabelled" in notices) == ([["Urgent"], []], False)


def test_a_column_is_judged_by_all_its_rows_in_all_files(tmp_path):
    table(tmp_path, "in/a.tsv", grade=["0", "1"] * 150, risk=["high"] * 300, pain=["low"] * 300)
    table(tmp_path, "in/b.tsv", grade=["2"], risk=["low"], pain=["mild"])
    found = categories(load(tmp_path / "in", category_columns=("grade", "risk", "pain"))[0])
    assert (found[0], found[-1]) == (["0", "pain: low", "risk: high"], ["2", "pain: mild", "risk: low"])


def test_a_column_that_is_missing_or_taken_is_an_error_but_an_empty_one_is_not(tmp_path):
    path = table(tmp_path, topic=["", ""])
    assert categories(load(path, category_columns=("topic",))[0]) == [[], []]
    with pytest.raises(InputError, match=r"a\.tsv: there is no column “topik”. There are: id, text, topic") as error:
        load(path, category_columns=("topik",))
    assert error.value.field == "category_columns"
    with pytest.raises(InputError, match="both the categories and the text"):
        load(path, category_columns=("text",), text_column="text")


def test_the_columns_with_a_few_short_values_are_offered(tmp_path):
    columns = {"topic": ["a; b", "c"] * 10, "doi": list(map(str, range(20))), "note": ["long " * 20] * 20}
    assert describe(table(tmp_path, annotator=["ana"] * 20, **columns)).category_columns == ("topic",)
    spans = save(tmp_path, "spans.csv", "text,start,end,label,categories\ngout,0,4,D,a\n")
    assert describe(spans).category_columns == ("categories",)
    assert load(spans)[0][0].meta == {"categories": "a"}


def test_a_json_field_can_be_chosen_too(tmp_path):
    path = json_lines(tmp_path, {"abstract": "On gout", "categories": ["cs.AI"], "ok": True, "cats": {"A": 1, "B": 0}})
    assert categories(load(path)[0]) == [[]]
    assert categories(load(path, category_columns=("categories", "ok", "cats"))[0]) == [["A", "cs.AI", "ok: true"]]


def test_two_people_s_tables_of_the_same_texts_are_their_work(tmp_path):
    for name, answer in (("ana", "yes"), ("luis", "no")):
        save(tmp_path, f"in/{name}.csv", f"id,text,Relevant\n1,gout,{answer}\n")
    save(tmp_path, "both.csv", "id,text,annotator,Relevant\n1,gout,ana,yes\n1,gout,luis,no\n")
    for path in (tmp_path / "in", tmp_path / "both.csv"):
        documents, _ = load(path, category_columns=("Relevant",))
        assert [(one.id, one.annotator, one.categories[0].label) for one in documents] == [
            ("1", "ana", "Relevant: yes"),
            ("1", "luis", "Relevant: no"),
        ]


def choices(**answers):
    results = [{"from_name": name, "type": "choices", "value": {"choices": given}} for name, given in answers.items()]
    return {"data": {"text": " ".join(answers)}, "annotations": [{"result": results}]}


def test_label_studio_s_choices_are_grouped_by_their_question_and_never_collide(tmp_path):
    path = save(tmp_path, "a.json", json.dumps([choices(safe=["Yes"], topic=["a", "b"]), choices(new=["Yes"])]))
    assert categories(load(path)[0]) == [["a", "b", "safe: Yes"], ["new: Yes"]]
    groups = {name: label.group for name, label in declared(path).items()}
    assert (groups["a"], groups["new: Yes"]) == (Group("topic"), Group("new", one_of=True))


def test_label_studio_gets_a_result_for_each_group_under_a_name_that_is_free(tmp_path):
    groups = {"RCT": "Design", "Urgent": "", "Spam": "label"}
    scheme = Scheme(tuple(Label(name, kind="category", group=Group(group)) for name, group in groups.items()))
    document = Document("1", "gout", categories=tuple(map(Category, groups)))
    [task] = json.loads(export(tmp_path, [document], "label-studio", scheme=scheme)[0].read_text())
    results = {result["from_name"]: result["value"]["choices"] for result in task["annotations"][0]["result"]}
    assert results == {"Design": ["RCT"], "category": ["Urgent", "Spam"]}


@pytest.mark.parametrize("fields", [{"label": ["a", "b"]}, {"cats": ["a", "b"], "entities": [[0, 4, "D"]]}])
def test_doccano_s_classes_are_categories(tmp_path, fields):
    [document], _ = load(json_lines(tmp_path, {"id": 1, "text": "gout", **fields, "Comments": []}))
    assert (categories([document]), document.meta) == ([["a", "b"]], {})


def test_prodigy_s_accepted_options_are_categories_unless_they_are_about_a_span(tmp_path):
    task = {"text": "gout", "answer": "accept", "_view_id": "choice"}
    topic = task | {"options": [{"id": 1, "text": "Joints"}, {"id": "SKIN", "text": "Skin"}], "accept": [1, "SKIN"]}
    link = task | {
        "options": [{"id": "Q1", "html": "Q1"}],
        "accept": ["Q1"],
        "spans": [{"start": 0, "end": 4, "label": "D"}],
    }
    documents, notices = load(json_lines(tmp_path, topic, link))
    assert (categories(documents), documents[1].meta) == ([["Joints", "SKIN"], []], {"accept": ["Q1"]})
    assert "about one span: 1" in notices


def test_prodigy_s_questions_on_one_text_give_one_document_even_if_every_answer_was_no(tmp_path):
    asked = [("gout", "A", "reject"), ("flu", "A", "reject"), ("gout", "B", "accept"), ("pox", "A", "ignore")]
    tasks = [dict(zip(("text", "label", "answer"), one, strict=True)) for one in [*asked, ("gout", "C", "accept")]]
    documents, _ = load(json_lines(tmp_path, *tasks))
    assert ([one.text for one in documents], categories(documents)) == (["gout", "flu"], [["B", "C"], []])
