import json

import pytest

from annotator.errors import InputError
from annotator.formats import describe
from annotator.formats.reading import limits
from annotator.text.document import Section
from annotator.text.span import Span
from tests.annotator.formats.helpers import load, quotes, save, zipped


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def span(start, end, quote=None, label="Disease"):
    return {"start": start, "end": end, "label": label} | ({"text": quote} if quote else {})


def test_offsets_in_bytes_are_reported_and_never_stored_on_the_wrong_characters(tmp_path):
    record = {"id": "q7", "text": "β-blocker for asthma", "spans": [span(15, 21, "asthma")]}
    [document], notices = load(save(tmp_path, "a.jsonl", lines(record)))
    assert document.spans == (Span(14, 20, "Disease"),)
    assert "document q7, span 15..21 “asthma”" in notices


def test_a_span_that_misses_its_quote_is_reported_and_left_out(tmp_path):
    record = {"id": "q7", "text": "gout and asthma", "spans": [span(0, 4, "gout"), span(5, 11, "asthma")]}
    [document], notices = load(save(tmp_path, "a.jsonl", lines(record)))
    assert quotes(document) == [("gout", "Disease")]
    assert "document q7, span 5..11 “asthma”, where the text has “and as”" in notices


@pytest.mark.parametrize("bad", [span(0, 9), span(3, 1), span(-1, 2), span(0, 4) | {"fragments": [[0, 1], [2, 3]]}])
def test_an_impossible_span_is_refused_with_its_line(tmp_path, bad):
    with pytest.raises(InputError, match=r"a\.jsonl, line 2.*span"):
        load(save(tmp_path, "a.jsonl", lines({"text": "flu"}, {"text": "gout", "spans": [bad]})))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", "fièvre"), ("a.csv", "text\r\nfièvre\r\n"), ("a.jsonl", '{"text": "fièvre"}')]
)
def test_every_usual_encoding_gives_the_same_text(tmp_path, encoding, name, content):
    assert [document.text for document in load(save(tmp_path, name, content.encode(encoding)))[0]] == ["fièvre"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_large_file_is_read_right(tmp_path, encoding):
    content = "chronic pancreatitis and ultrasound of the abdomen\n" * 25_000 + "niño con fiebre\n"
    assert load(save(tmp_path, "a.txt", content.encode(encoding)))[0][-1].text == "niño con fiebre"


def test_nul_is_replaced_by_one_character_everywhere(tmp_path):
    second = {"text": "a\0gout", "meta": {"k": "\0", "literal": "\\u0000"}, "spans": [span(2, 6)]}
    documents, notices = load(save(tmp_path, "a.jsonl", lines({"text": "one"}, second, {"text": "three"})))
    assert [document.text for document in documents] == ["one", "a\ufffdgout", "three"]
    assert documents[1].meta == {"k": "\ufffd", "literal": "\\u0000"}
    assert quotes(documents[1]) == [("gout", "Disease")]
    assert "NUL characters replaced by \ufffd: 2 (first: a.jsonl, document 2)" in notices


def test_the_same_span_twice_is_one_span_and_a_notice(tmp_path):
    [document], notices = load(save(tmp_path, "a.jsonl", lines({"text": "gout", "spans": [span(0, 4), span(0, 4)]})))
    assert len(document.spans) == 1
    assert "Spans given twice, and kept once: 1" in notices


def test_a_corrupt_file_in_a_zip_is_named_unless_bad_ones_are_skipped(tmp_path):
    path = save(tmp_path, "in.zip", zipped({"1.txt": "one", "2.pdf": "%PDF-broken", "3.txt": "three"}))
    with pytest.raises(InputError, match=r"in\.zip/2\.pdf: .*damaged"):
        load(path)
    documents, notices = load(path, skip_bad=True)
    assert [document.text for document in documents] == ["one", "three"]
    assert "in.zip/2.pdf" in notices


def test_skipping_a_bad_line_keeps_the_lines_after_it(tmp_path):
    documents, notices = load(save(tmp_path, "a.jsonl", '{"text":"a"}\n{"text":\n{"text":"c"}\n'), skip_bad=True)
    assert [document.text for document in documents] == ["a", "c"]
    assert "line 2" in notices


def test_duplicates_are_pointed_out_and_ids_made_unique(tmp_path):
    documents, notices = load(save(tmp_path, "a.txt", "q1|gout\nq1|flu\nq2|gout\n"))
    assert [document.id for document in documents] == ["q1", "q1-2", "q2"]
    assert "same text as an earlier one: 1 (a.txt, document q2)" in notices
    assert "q1 became q1-2" in notices


def test_a_bar_in_one_query_makes_no_id(tmp_path):
    documents, _ = load(save(tmp_path, "a.txt", "gout\n\nflu|cold\nasthma\n"))
    assert [(each.id, each.text) for each in documents] == [("1", "gout"), ("2", "flu|cold"), ("3", "asthma")]


def test_texts_in_a_folder_are_whole_and_unchanged(tmp_path):
    for name in ("10.txt", "2.txt", ".hidden.txt", "photo.png"):
        save(tmp_path, f"in/{name}", f"No fever.\r\nHas gout. {name}")
    documents, notices = load(tmp_path / "in")
    assert [(each.id, each.text[:11]) for each in documents] == [("2", "No fever.\r\n"), ("10", "No fever.\r\n")]
    assert "photo.png" in notices


@pytest.mark.parametrize(
    "content",
    [
        '[{"PMID": 7, "Resumen": "La gota", "año": 2020}]',
        '{\n "documents": [\n{"PMID": 7, "Resumen": "La gota", "año": 2020}]}',
        '{"PMID": 7, "Resumen": "La gota", "año": 2020}\n',
        '{\n"PMID": 7,\n"Resumen": "La gota",\n"año": 2020\n}',
    ],
)
def test_any_json_with_a_text_is_read_and_its_other_fields_kept(tmp_path, content):
    [document], _ = load(save(tmp_path, "a.json", content))
    assert (document.id, document.text, document.meta) == ("7", "La gota", {"año": 2020})


@pytest.mark.parametrize("dump", [json.dumps, lambda records: lines(*records)])
def test_what_pandas_leaves_in_json_is_read(tmp_path, dump):
    records = [{"id": float(n), "text": 'NaN "[NaN\\', "ward": float("nan")} for n in range(3000)]
    documents, _ = load(save(tmp_path, "a.json", dump(records)))
    assert [(each.id, each.text, each.meta) for each in documents] == [(str(n), 'NaN "[NaN\\', {}) for n in range(3000)]


def test_a_section_field_becomes_the_section(tmp_path):
    [document], _ = load(save(tmp_path, "a.csv", "texto;sección\nCefalea.;4.8 Reacciones adversas\n"))
    assert document.sections == (Section(0, "4.8", "Reacciones adversas"),)


def brat(text, annotation="T1\tDisease 0 4\tgout\n"):
    return {"d.txt": text, "d.ann": annotation}


def in_folders(**folders):
    return {f"study/{folder}/{name}": content for folder, files in folders.items() for name, content in files.items()}


def test_folders_that_repeat_a_document_are_annotators(tmp_path):
    path = save(tmp_path, "in.zip", zipped(in_folders(ana=brat("gout"), luis=brat("gout", ""))))
    assert [(each.id, each.annotator, len(each.spans)) for each in load(path)[0]] == [("d", "ana", 1), ("d", "luis", 0)]
    assert [each.annotator for each in load(path, annotator="luis")[0]] == ["luis"]
    with pytest.raises(InputError, match="It names: ana, luis"):
        load(path, annotator="eva")


def test_folders_with_other_texts_under_the_same_name_are_not_annotators(tmp_path):
    path = save(tmp_path, "in.zip", zipped(in_folders(test=brat("gout"), train=brat("gout again"))))
    assert [(each.id, each.annotator) for each in load(path)[0]] == [("test/d", ""), ("train/d", "")]


def test_doccanos_file_for_each_user_names_the_annotator(tmp_path):
    files = {f"{name}.jsonl": lines({"id": 4, "text": "gout", "label": [[0, 4, name]]}) for name in ("ana", "luis")}
    documents, _ = load(save(tmp_path, "in.zip", zipped(files)))
    assert [(each.id, each.annotator) for each in documents] == [("4", "ana"), ("4", "luis")]


def test_doccanos_members_are_not_credited_with_what_all_their_files_repeat(tmp_path):
    def example(annotator, *entities):
        carried = {"id": "d1", "text": "gout", "cats": ["Relevant"], "meta": {"forelabel": {"annotator": annotator}}}
        return carried | {"entities": entities, "relations": [], "Comments": []}

    gout = {"id": 1, "label": "Disease", "start_offset": 0, "end_offset": 4}
    files = {"lead.jsonl": lines(example("ana", gout), example("eva")), "luis.jsonl": lines(example("ana"))}
    documents, _ = load(save(tmp_path, "in.zip", zipped(files)))
    assert [(each.id, each.annotator) for each in documents] == [("d1", "lead"), ("d1", "lead/eva"), ("d1", "luis")]
    assert all(each.meta == {"cats": ["Relevant"]} and not each.categories for each in documents)
    [alone], _ = load(save(tmp_path, "one.zip", zipped({"lead.jsonl": lines(example("ana", gout))})))
    assert (alone.annotator, [category.label for category in alone.categories]) == ("ana", ["Relevant"])


def test_a_zip_made_with_backslashes_is_read(tmp_path):
    path = save(tmp_path, "in.zip", zipped({f"corpus\\{name}": content for name, content in brat("gout").items()}))
    assert [(each.id, quotes(each)) for each in load(path)[0]] == [("d", [("gout", "Disease")])]


def test_the_preview_names_the_format_and_columns(tmp_path):
    found = describe(save(tmp_path, "a.csv", "Código;Frase;Año\nA1;Dolor de cabeza;2020\n"))
    assert (found.format, found.columns, found.text_column, found.id_column) == (
        "csv",
        ("Código", "Frase", "Año"),
        "Frase",
        "Código",
    )


def nested_zip(depth):
    return zipped({"a.txt": "gout"} if depth == 1 else {"in.zip": nested_zip(depth - 1)})


ENTITIES = '<!DOCTYPE collection [<!ENTITY a "b">]><collection><document><id>&a;</id></document></collection>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", "\n\n", "holds no documents"),
        ("old.doc", "x", "Save it as .docx"),
        ("alone.ann", "T1\tA 0 1\tx", "its text, alone.txt, is missing"),
        ("in.zip", "not a zip", "damaged"),
        ("in.zip", nested_zip(limits.ZIP_DEPTH + 1), "deep inside each other"),
        ("a.jsonl", lines({"text": "x" * (limits.DOCUMENT_CHARACTERS + 1)}), "longer than the limit"),
        ("a.jsonl", '{"text":"a","meta":{"k":' + "[" * 60 + "]" * 60 + "}}", "nested"),
        ("a.jsonl", '{"text":"a","meta":{"k":' + "[" * 100_000 + "]" * 100_000 + "}}", "nested"),
        ("a.json", '[{"text":"a","k":' + "[" * 100_000 + "]" * 100_000 + "}]", "nested"),
        ("a.xml", ENTITIES, "entities"),
        ("a.xml", "<collection>" + "<a>" * 5000, "not well-formed"),
        ("a.html", "<div>" * 5000 + "gout", "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_with_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load(save(tmp_path, name, content))
    assert str(refusal.value).startswith(name)


def test_a_zip_that_unpacks_to_far_more_than_it_weighs_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="unpacks to 3 MB"):
        load(save(tmp_path, "in.zip", zipped({"a.txt": "\n" * 3_000_000})))
