"""A token a row, as in CoNLL, and lists of tokens and tags, as in Hugging Face's data sets."""

import json

import pytest

from annotator.errors import InputError
from annotator.formats import Splits, describe
from annotator.formats.parts import parquet_rows
from annotator.text import Document, Span
from tests.annotator.formats.helpers import export, json_lines, load, parquet, quotes, save, zipped

ANA = [("Ana Ruiz has gout .", [("Ana Ruiz", "PER"), ("gout", "DIS")]), ("Bo rests", [("Bo", "PER")])]
WORDS = ["Ana", "Ruiz", "has", "gout", ".", "", "Bo", "rests"]
IOB2 = "B-PER I-PER O B-DIS O - B-PER O"


def found(path, **options):
    return [(document.text, quotes(document)) for document in load(path, **options)[0]]


def rows(form, tags=IOB2, blank=""):
    numbers = [1, 2, 3, 4, 5, 0, 1, 2]
    cells = zip(WORDS, tags.split(), numbers, strict=True)
    return "".join((form.format(word=word, tag=tag, n=n) if word else blank) + "\n" for word, tag, n in cells)


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.conll", "train"])
@pytest.mark.parametrize(
    "tags",
    [
        IOB2,
        "I-PER I-PER O I-DIS O - I-PER O",
        "B-PER E-PER O S-DIS O - S-PER O",
        "B-PER L-PER O U-DIS O - U-PER O",
        "B_PER E_PER O W_DIS O - W_PER O",
        "PER_B PER_I - DIS_B - - PER_B -",
        "B-PER I-PER 0 B-DIS 0 - B-PER 0",
        "PER PER O DIS O - PER O",
    ],
)
def test_each_kind_of_tags_gives_the_same_spans(tmp_path, name, tags):
    assert found(save(tmp_path, name, rows("{word}\t{tag}", tags))) == ANA


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", rows("{tag}\t{word}")),
        ("a.txt", rows("{n} {word} {tag}")),
        ("a.txt", rows("{word} case7 {n} {n} {tag}")),
        ("a.txt", rows("case7 {n} {word} NN {tag}")),
        ("a.txt", rows("{word} {tag} {tag}")),
        ("a.txt", rows("{word}\t{tag}\t\t", blank="\t\t\t").replace("\n", "\r\n")),
        ("a.tsv", "word\ttag\n" + rows("{word}\t{tag}")),
        ("a.csv", "token,label\n" + rows("{word},{tag}", blank=",")),
        ("a.csv", rows("{word};{tag}")),
        ("a.tsv", "TOKEN\tNE-COARSE-LIT\tMISC\n" + rows("{word}\t{tag}\t_")),
        ("a.csv", "Our corpus,,\n\nWord,,Tag\n" + rows("{word},,{tag}")),
        (
            "a.csv",
            ",sentence_id,word,tag\n0,1,Ana,B-PER\n\n1,1,Ruiz,I-PER\n2,1,has,O\n3,1,gout,B-DIS\n4,1,.,O\n"
            "5,2,Bo,B-PER\n6,2,rests,O\n",
        ),
        (
            "a.csv",
            "Sentence #,Word,Tag\nSentence: 1,Ana,B-PER\n,Ruiz,I-PER\n,has,O\n,gout,B-DIS\n,.,O\n"
            "Sentence: 2,Bo,B-PER\n,rests,O\n",
        ),
    ],
)
def test_the_columns_are_found_wherever_they_stand(tmp_path, name, content):
    assert found(path := save(tmp_path, name, content)) == ANA
    assert describe(path).text_column == ""


def test_every_column_of_tags_is_read(tmp_path):
    content = "#\thttp://a.example\t[2009]\n1\tLeeds\tB-ORG\tB-LOC\n2\tHospital\tI-ORG\tO\n3\tcloses\tO\tO\n"
    [document], notices = load(save(tmp_path, "a.tsv", content))
    assert quotes(document) == [("Leeds", "LOC"), ("Leeds Hospital", "ORG")]
    assert "Columns of tags whose spans were put together: 2" in notices
    assert found(save(tmp_path, "b.txt", "Leeds B-ORG|B-LOC\nHospital I-ORG\ncloses O\n"))[0][1] == quotes(document)


def test_a_column_that_is_filled_only_far_down_is_reported(tmp_path):
    content = "Ana\tB-PER\t_\nrests\tO\t_\n\n" * 700 + "Leeds\tB-ORG\tB-LOC\n"
    assert "without column 3, which is empty at the file's start: 1" in load(save(tmp_path, "a.conll", content))[1]


def test_phrases_and_parts_of_speech_are_reported_and_are_no_spans(tmp_path):
    [document], notices = load(save(tmp_path, "a.txt", "Ana NNP B-NP B-PER\nrests VBZ B-VP O\n"))
    assert quotes(document) == [("Ana", "PER")]
    assert "Columns left out because they mark no entities: 2 (first: a.txt, column 2)" in notices


@pytest.mark.parametrize("blank", [" \tO", "\tO", "\xa0\tO", "\u3000 O", "  O"])
def test_a_blank_token_is_only_a_space(tmp_path, blank):
    path = save(tmp_path, "a.txt", f"Ana\tB-PER\n{blank}\ncoughs\tO\n{blank[:-1]}B-DIS\nbadly\tI-DIS\n")
    assert found(path) == [("Ana coughs badly", [("Ana", "PER"), ("badly", "DIS")])]


def test_a_token_keeps_its_spaces_and_may_be_a_hashtag(tmp_path):
    path = save(tmp_path, "a.conll", "#gout B-DIS\nin O\nNew York B-LOC\n# O\n")
    assert found(path) == [("#gout in New York #", [("#gout", "DIS"), ("New York", "LOC")])]


@pytest.mark.parametrize("mark", ["-DOCSTART- -X- O\n\n", "# newdoc\n"])
@pytest.mark.parametrize("form", ["{0}{1}{0}{1}", "{1}{0}{1}{0}", "{1}{0}{1}"])
def test_documents_are_the_same_whether_their_marks_come_first_or_last(tmp_path, form, mark):
    path = save(tmp_path, "a.conll", form.format(mark, rows("{word} {tag}") + "\n"))
    assert [text for text, _ in found(path)] == ["Ana Ruiz has gout .\nBo rests"] * 2


def test_a_character_a_line_gives_the_text_as_it_is_written(tmp_path):
    path = save(
        tmp_path, "a.txt", "高 B-DIS\n血 M-DIS\n压 E-DIS\n做 O\nC B-TEST\nT E-TEST\n\n열\tS-SYM\n \tO\n나\tO\n다\tO\n"
    )
    assert found(path) == [("高血压做CT", [("高血压", "DIS"), ("CT", "TEST")]), ("열 나다", [("열", "SYM")])]


@pytest.mark.parametrize("text", ["", "# text = Vino del Perú.\n"])
@pytest.mark.parametrize("key", ["NE", "name", "Entidad"])
def test_conll_u_has_its_entities_in_the_last_column(tmp_path, text, key):
    words = [("1", "Vino", "_"), ("2-3", "del", "_"), ("2", "de", f"{key}=O"), ("3", "el", f"{key}=B-LOC")]
    words += [("3.1", "país", "_"), ("4", "Perú", f"{key}=I-LOC|SpaceAfter=No"), ("5", ".", "Gloss=stop")]
    lines = "".join(f"{n}\t{word}\t{word}\tX\t_\t_\t0\tdep\t_\t{last}\n" for n, word, last in words)
    [document], notices = load(save(tmp_path, "a.conllu", f"# newdoc id = n1\n# sent_id = 4\n{text}{lines}\n"))
    assert (document.id, document.text, quotes(document)) == ("n1", "Vino del Perú.", [("del Perú", "LOC")])
    assert "Gloss" in notices


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (rows("{word} {tag}") * 3 + "flu\n", 25),
        (rows("{word} {tag}") * 3 + "flu Disease\n", 25),
        ("Ana 1\nrests 0\n. 0\n\nBo 1\nruns 0\n. 0\n", 1),
    ],
)
def test_a_line_without_a_tag_is_named(tmp_path, content, line):
    with pytest.raises(InputError, match=f"line {line}: it needs a token and a tag"):
        load(save(tmp_path, "a.txt", content))


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.txt", "vitamin E\nhepatitis B\nprotein S\n", "lines"),
        ("a.txt", "B-cell lymphoma\nB-cell leukaemia\n", "lines"),
        ("a.txt", "large B-cell lymphoma\nraised E-selectin levels\n", "lines"),
        ("a.csv", "S-1,gout\nS-2,flu\nS-3,pox\n", "csv"),
        ("a.csv", "n,remark,group\n1,She has gout,O\n2,He has flu,O\n3,It is pox,Other\n", "csv"),
        ("a.txt", "group O\ngout flare\nheart attack\n", "lines"),
        ("a.tsv", "id\ttext\tgroup\n1\tgout\tO\n2\tflu\tO\n3\tpox\tunknown\n", "csv"),
        ("a.tsv", "She has had gout for years.\tO\nHe has the flu again.\tOther\n", "csv"),
    ],
)
def test_texts_that_end_like_tags_stay_texts(tmp_path, name, content, format):
    path = save(tmp_path, name, content)
    assert describe(path).format == format
    assert [spans for _, spans in found(path)] in ([[]] * 2, [[]] * 3)


@pytest.mark.parametrize("text", ["Donors of group O were asked.", "It was a large B-cell lymphoma - again."])
def test_a_line_of_prose_is_no_row_of_tags(tmp_path, text):
    assert found(save(tmp_path, "a.txt", text)) == [(text, [])]


TOKENS = [WORDS[:5], WORDS[6:]]
NAMES = ["O", "B-PER", "I-PER", "B-DIS"]
NUMBERS = [[1, 2, 0, 3, 0], [1, 0]]
TAGS = [[NAMES[number] for number in row] for row in NUMBERS]
FEATURES = {"ner_tags": {"feature": {"names": NAMES, "_type": "ClassLabel"}, "_type": "Sequence"}}
CARD = """---
dataset_info:
- config_name: es
  features:
  - name: ner_tags
    sequence: {class_label: {names: [O, B-X, I-X, B-Y]}}
- config_name: en
  features:
  - name: ner_tags
    list:
      class_label:
        names: {'0': O, '1': B-PER, '2': I-PER, '3': B-DIS}
---
"""


def records(tags, words="tokens", field="ner_tags", **others):
    return [{words: row, field: tagged, **others} for row, tagged in zip(TOKENS, tags, strict=True)]


@pytest.mark.parametrize(
    ("words", "field"), [("tokens", "ner_tags"), ("words", "ner"), ("tokens", "label"), ("sentence", "gold")]
)
def test_lists_of_tokens_and_tags_are_a_text_and_its_spans(tmp_path, words, field):
    listed = records(TAGS, words, field, lang="en")
    for path in (json_lines(tmp_path, *listed), save(tmp_path, "a.json", json.dumps(listed, indent=1))):
        assert found(path) == ANA
        assert load(path)[0][0].meta == {"lang": "en"}


def test_a_records_text_keeps_its_spacing_and_its_other_tags_are_not_entities(tmp_path):
    record = {"id": 7, "text": "Ana's  gout", "tokens": ["Ana", "'s", "gout"], "ner_tags": ["B-PER", "O", "B-DIS"]}
    [document], _ = load(json_lines(tmp_path, record | {"chunk_tags": ["B-NP", "I-NP", "I-NP"], "pos_tags": [1, 2, 1]}))
    assert (document.id, document.text, quotes(document)) == ("7", "Ana's  gout", [("Ana", "PER"), ("gout", "DIS")])


def test_a_record_may_have_a_list_for_each_sentence(tmp_path):
    [(text, spans)] = found(json_lines(tmp_path, {"tokens": TOKENS, "ner_tags": TAGS}))
    assert (text, spans) == ("Ana Ruiz has gout .\nBo rests", ANA[0][1] + ANA[1][1])


@pytest.mark.parametrize(
    "card",
    [
        {"README.md": CARD},
        {"en/dataset_info.json": json.dumps({"features": FEATURES})},
        {"dataset_infos.json": json.dumps({"default": {"features": FEATURES}})},
    ],
)
def test_numbered_tags_get_the_names_of_the_data_sets_card(tmp_path, card):
    files = card | {"en/train.jsonl": "\n".join(map(json.dumps, records(NUMBERS)))}
    for name, content in files.items():
        save(tmp_path, f"set/{name}", content)
    assert found(tmp_path / "set") == found(save(tmp_path, "set.zip", zipped(files))) == ANA


def test_numbered_tags_without_names_are_reported(tmp_path):
    documents, notices = load(json_lines(tmp_path, *records(NUMBERS, lang="en")))
    assert [(one.text, one.spans, one.meta["ner_tags"]) for one in documents[1:]] == [("Bo rests", (), [1, 0])]
    assert "numbers that nothing names" in notices


def test_a_missing_tag_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: “ner_tags” does not have one tag for each of its 2 tokens"):
        load(json_lines(tmp_path, *records([TAGS[0], ["O"]])))


@pytest.mark.parametrize("format", ["huggingface", "huggingface-windows"])
@pytest.mark.parametrize("splits", [None, Splits((50, 25, 25))])
def test_our_data_set_reads_back_with_its_labels(tmp_path, format, splits):
    spans = (Span(0, 7, "Drug 100%25"), Span(16, 20, "Adverse reaction"), Span(25, 28, "A|B"))
    given = [Document(f"d{n}", f"Aspirin-induced gout. It got better {n}.", spans, annotator="ana") for n in range(4)]
    back, _ = load(export(tmp_path, given, format, splits=splits)[0])
    assert sorted((one.source, one.annotator, span.shifted(one.offset).key) for one in back for span in one.spans) == [
        (one.id, "ana", span.key) for one in given for span in spans
    ]
    assert all(given[int(one.source[1])].text.startswith(one.text, one.offset) for one in back)


def test_parquet_has_tokens_with_the_names_of_their_tags_or_else_texts(tmp_path):
    tagged = parquet(records(NUMBERS), huggingface=json.dumps({"info": {"features": FEATURES}}))
    assert found(save(tmp_path, "a.parquet", tagged)) == ANA
    assert found(save(tmp_path, "a.zip", zipped({"data/train.parquet": tagged}))) == ANA
    [document], _ = load(save(tmp_path, "b.parquet", parquet([{"pmid": 7, "abstract": "Gout\u2028hurts.", "n": 2}])))
    assert (document.id, document.text, document.meta) == ("7", "Gout\u2028hurts.", {"n": 2})
    with pytest.raises(InputError, match="damaged"):
        load(save(tmp_path, "c.parquet", tagged[:-9]))


@pytest.mark.parametrize(("rows", "starts"), [(3, 1), (255, 2), (450, 2)])
def test_parquet_is_looked_at_once_and_read_once(tmp_path, monkeypatch, rows, starts):
    started, real = [], parquet_rows._output
    monkeypatch.setattr(parquet_rows, "_output", lambda file: started.append(file) or real(file))
    documents, _ = load(save(tmp_path, "a.parquet", parquet([{"text": f"text {n}"} for n in range(rows)])))
    assert [document.text for document in documents] == [f"text {n}" for n in range(rows)]
    assert len(started) == starts
