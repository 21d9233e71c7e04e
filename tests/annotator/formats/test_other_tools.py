"""What each tool's files may hold beyond what our own writers produce."""

import json
import zipfile

import pytest

from annotator.errors import InputError
from annotator.text.document import Document
from annotator.text.span import Span
from tests.annotator.formats.helpers import export, load, quotes, save, zipped


def test_brat_keeps_fragments_attributes_notes_and_concepts(tmp_path):
    save(tmp_path, "d.txt", "lung and skin cancer")
    annotations = (
        "T1\tDisease 0 4;14 20\tlung cancer\r\nA1\tNegated T1\r\nA2\tStage T1 II\r\n#1\tAnnotatorNotes T1\tAsk Ana\r\n"
        "N1\tReference T1 MESH:D008175\tLung Neoplasms\r\n"
    )
    [document], notices = load(save(tmp_path, "d.ann", annotations))
    attributes = {"Negated": "true", "Stage": "II", "note": "Ask Ana"}
    assert document.spans == (Span(0, 20, "Disease", ((0, 4), (14, 20)), attributes, "MESH:D008175"),)
    assert not notices


@pytest.mark.parametrize(
    ("text", "offsets"),
    [("No fever.\r\nHas gout.", "14 18"), ("No fever.\nHas gout.", "15 19"), ("\ufeffHas gout.", "5 9")],
)
def test_brat_survives_a_text_that_was_saved_again(tmp_path, text, offsets):
    save(tmp_path, "d.txt", text)
    [document], _ = load(save(tmp_path, "d.ann", f"T1\tDisease {offsets}\tgout"))
    assert quotes(document) == [("gout", "Disease")]


@pytest.mark.parametrize("tags", ["I-D I-D B-D O I-G", "B-D I-D B-D O B-G", "B-D L-D U-D O U-G", "B-D E-D S-D O S-G"])
def test_every_tagging_scheme_gives_the_same_spans(tmp_path, tags):
    rows = "".join(
        f"{word} NN B-NP {tag}\n"
        for word, tag in zip(["lung", "cancer", "gout", "#", "BRCA1"], tags.split(), strict=True)
    )
    [document], _ = load(save(tmp_path, "a.txt", f"-DOCSTART- -X- -X- O\n\n# sent_id = 1\n{rows}\nEnd NN O O\n"))
    assert document.text == "lung cancer gout # BRCA1\nEnd"
    assert quotes(document) == [("lung cancer", "D"), ("gout", "D"), ("BRCA1", "G")]


def bioc_passage(offset, text, start, quote, **infons):
    annotation = {
        "infons": {"type": "D", **infons},
        "text": quote,
        "locations": [{"offset": start, "length": len(quote.encode())}],
    }
    return {"offset": offset, "text": text, "annotations": [annotation]}


def test_bioc_passages_are_joined_and_byte_offsets_put_right(tmp_path):
    passages = [bioc_passage(0, "β and gout", 7, "gout"), bioc_passage(12, "α or flu", 18, "flu", identifier="D7")]
    [document], _ = load(save(tmp_path, "a.json", json.dumps([{"documents": [{"id": 1, "passages": passages}]}])))
    assert quotes(document) == [("gout", "D"), ("flu", "D")]
    assert document.spans[1].concept == "D7"


def region(start, end, quote):
    return {"id": "r", "type": "labels", "value": {"start": start, "end": end, "text": quote, "labels": ["D"]}}


def test_label_studio_gives_a_document_for_each_annotator(tmp_path):
    choice = {"id": "r", "type": "choices", "from_name": "negated", "value": {"start": 3, "end": 9, "choices": ["yes"]}}
    annotations = [
        {
            "completed_by": {"id": 1, "email": "ana@example.com"},
            "result": [region(3, 9, "asthma"), choice, {"type": "relation"}],
        },
        {"completed_by": 2, "result": [region(2, 8, "asthma")]},
        {"completed_by": 3, "result": [], "was_cancelled": True},
    ]
    documents, notices = load(
        save(tmp_path, "a.json", json.dumps([{"id": 9, "data": {"text": "🙂 asthma"}, "annotations": annotations}]))
    )
    assert [(each.id, each.annotator, each.spans) for each in documents] == [
        ("9", "ana@example.com", (Span(2, 8, "D", attributes={"negated": "yes"}),)),
        ("9", "2", (Span(2, 8, "D"),)),
    ]
    assert "Relations" in notices
    assert "skipped" in notices


def test_label_studios_short_form_is_read(tmp_path):
    task = {"id": 1, "text": "gout", "label": [region(0, 4, "gout")["value"]], "annotator": 5, "annotation_id": 8}
    [document], _ = load(save(tmp_path, "a.json", json.dumps([task])))
    assert (document.annotator, quotes(document)) == ("5", [("gout", "D")])


def test_what_prodigys_annotator_rejected_is_no_annotation(tmp_path):
    task = {"text": "gout", "_input_hash": 5, "_annotator_id": "ana", "spans": [{"start": 0, "end": 4, "label": "D"}]}
    content = "\n".join(json.dumps(task | {"answer": answer}) for answer in ("reject", "accept"))
    documents, notices = load(save(tmp_path, "a.jsonl", content))
    assert [(each.id, each.annotator, quotes(each)) for each in documents] == [("5", "ana", [("gout", "D")])]
    assert "rejected or ignored: 1" in notices


def unpacked(tmp_path, document, format):
    with zipfile.ZipFile(export(tmp_path, [document], format)[0]) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


GOUT = Document("d", "has gout", (Span(4, 8, "D"),))


def test_knowtator_finds_its_texts_in_another_folder(tmp_path):
    files = unpacked(tmp_path, GOUT, "knowtator")
    layout = {"corpus/d.txt": files["d.txt"], "saved/d.txt.knowtator.xml": files["d.txt.knowtator.xml"]}
    assert load(save(tmp_path, "in.zip", zipped(layout)))[0] == [GOUT]


def test_an_inception_project_gives_each_users_work(tmp_path):
    files = unpacked(tmp_path, GOUT, "uima-cas")
    project = {"exportedproject.json": "{}", "source/d.txt": GOUT.text}
    with pytest.raises(InputError, match="UIMA CAS XMI"):
        load(save(tmp_path, "in.zip", zipped(project)))
    for user in ("ana", "luis", "INITIAL_CAS"):
        project[f"annotation/d.txt/{user}.zip"] = zipped(
            {f"{user}.xmi": files["d.xmi"], "TypeSystem.xml": files["TypeSystem.xml"]}
        )
    assert load(save(tmp_path, "in.zip", zipped(project)))[0] == [
        GOUT.replace(annotator="ana"),
        GOUT.replace(annotator="luis"),
    ]


def test_pubmeds_two_formats_give_the_same_document(tmp_path):
    text = "PMID- 7\nDP  - 2020 Jan\nTI  - Gout in\n      TERT carriers.\nAB  - AIM: To see.\nTA  - Gut\n"
    xml = (
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><PubDate><Year>2020</Year></PubDate>"
        '<ArticleTitle>Gout in <i>TERT</i> carriers.</ArticleTitle><Abstract><AbstractText Label="AIM">To see.'
        "</AbstractText></Abstract></Article><MedlineTA>Gut</MedlineTA></MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )
    expected = [Document("7", "Gout in TERT carriers.\nAIM: To see.", meta={"journal": "Gut", "year": "2020"})]
    assert load(save(tmp_path, "a.nbib", text))[0] == load(save(tmp_path, "a.xml", xml))[0] == expected


def test_all_records_for_doccano_have_the_same_fields_since_it_refuses_the_file_otherwise(tmp_path):
    documents = [
        Document("1", "gout", meta={"year": 2020}),
        Document("2", "flu", annotator="ana"),
        Document("3", "pox"),
    ]
    path, _ = export(tmp_path, documents, "doccano")
    assert len({tuple(json.loads(line)) for line in path.read_text().splitlines()}) == 1


def test_ids_and_annotators_come_back_from_label_studio_and_later_work_is_its_own_author_s(tmp_path):
    path, _ = export(tmp_path, [Document("q1", "gout", annotator="ana")], "label-studio")
    [task] = json.loads(path.read_text())
    full = [task | {"id": 7, "annotations": [{"completed_by": 1}, {"completed_by": 2}]}]
    minimal = [task["data"] | {"id": 7, "annotator": user, "annotation_id": user} for user in (1, 2)]
    for tasks in (full, minimal):
        documents, _ = load(save(tmp_path, "back.json", json.dumps(tasks)))
        assert [(document.id, document.annotator) for document in documents] == [("q1", "ana"), ("q1", "2")]


def test_label_studio_s_predictions_are_reported_where_it_exports_only_their_numbers(tmp_path):
    _, notices = load(save(tmp_path, "a.json", json.dumps([{"data": {"text": "gout"}, "predictions": [4]}])))
    assert "only their numbers: 1" in notices


def test_offsets_after_an_emoji_are_counted_as_each_tool_s_editor_counts_them(tmp_path):
    document = Document("1", "🙂 niño gout", (Span(7, 11, "Disease"),))
    [task] = json.loads(export(tmp_path, [document], "label-studio")[0].read_text())
    assert task["annotations"][0]["result"][0]["value"]["start"] == 7
    assert json.loads(export(tmp_path, [document], "doccano")[0].read_text())["label"] == [[8, 12, "Disease"]]
    from_doccano = {"id": 1, "text": document.text, "label": [[8, 12, "Disease"]], "Comments": []}
    from_a_script = {"id": 1, "text": document.text, "label": [[7, 11, "Disease"]]}
    for record in (from_doccano, from_a_script):
        assert load(save(tmp_path, "back.jsonl", json.dumps(record)))[0] == [document]
