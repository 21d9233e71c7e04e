import json
import subprocess
import sys

import pytest

from annotator import formats
from tests.commands import run


def suggest(*arguments):
    return run("suggest", *arguments)


def test_suggestions_take_the_place_of_a_documents_own_spans(tmp_path):
    document = {"id": "a", "text": "gout and flu", "annotator": "x", "spans": [{"start": 9, "end": 12, "label": "Old"}]}
    (tmp_path / "in.jsonl").write_text(json.dumps(document))
    (tmp_path / "a=b.txt").write_text("gout")
    result = suggest(tmp_path / "in.jsonl", "--dictionary", f"Joint disease={tmp_path / 'a=b.txt'}")
    [span] = json.loads(result.stdout)["spans"]
    assert (span["text"], span["label"], span["source"], span["entry"]) == ("gout", "Joint disease", "a=b", "gout")
    assert "annotator" not in json.loads(result.stdout)


@pytest.mark.parametrize(
    "command",
    [
        "suggest a.jsonl --dictionary A=terms.txt",
        "gold a.jsonl b.jsonl",
        "pick a.jsonl -n 1",
        "replay a.jsonl",
        "evaluate --train a.jsonl --test b.jsonl",
    ],
)
def test_an_output_has_the_format_that_its_ending_names(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        document = {"id": "d", "text": "gout and flu", "spans": [{"start": 0, "end": 4, "label": "A"}]}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(document))
    (tmp_path / "terms.txt").write_text("gout")
    result = run(*command.split(), "-o", "out.xlsx")
    assert result.exit_code == 0, result.output
    assert [one.text for one in formats.read(tmp_path / "out.xlsx", formats.ReadOptions("xlsx"))] == ["gout and flu"]


@pytest.mark.parametrize(
    "command",
    [
        "suggest in/a.jsonl --dictionary A=terms.txt -o in/a.jsonl",
        "suggest in/a.jsonl --dictionary A=terms.txt -o in/../terms.txt",
        "replay in -o in/a.jsonl",
        "evaluate --train in --test in -o in/a.jsonl",
        "convert in/a.jsonl --to conll -o in/a.jsonl",
    ],
)
def test_no_command_writes_over_its_input(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    files = {tmp_path / "in/a.jsonl": '{"text": "gout"}', tmp_path / "terms.txt": "gout"}
    for file, content in files.items():
        file.write_text(content)
    result = run(*command.split())
    assert result.exit_code == 1 and "this is an input" in result.stderr
    assert {file: file.read_text() for file in files} == files


def test_a_type_table_gives_the_labels(tmp_path):
    (tmp_path / "in.txt").write_text("gout flu cold")
    (tmp_path / "terms.csv").write_text("term,id,tree numbers\ngout,D1,C05.550\nflu,D2,C01.748\ncold,D3,C01.925")
    (tmp_path / "types.csv").write_text("type,label,kind\nC,Disease\nD2,Infection,concept\ncold,,term")
    result = suggest(tmp_path / "in.txt", "--dictionary", tmp_path / "terms.csv", "--types", tmp_path / "types.csv")
    assert [span["label"] for span in json.loads(result.stdout)["spans"]] == ["Disease", "Infection"]


def test_a_runaway_rule_is_reported_and_the_rest_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr("preannotate.sources.patterns.time_limit", lambda text: 0.05)
    (tmp_path / "in.txt").write_text("gout " + "a" * 80 + "cb")
    rules = "[[rule]]\nname='slow'\nlabel='A'\npattern='(a|aa)+b'\n[[rule]]\nlabel='A'\npattern='gout'"
    (tmp_path / "rules.toml").write_text(rules)
    result = suggest(tmp_path / "in.txt", "--rules", tmp_path / "rules.toml")
    assert (result.exit_code, len(json.loads(result.stdout)["spans"])) == (0, 1)
    assert "“slow” was left out" in result.stderr


def test_bad_input_gives_one_message_and_no_file(tmp_path):
    (path := tmp_path / "in.txt").write_text("gout")
    assert "Say where suggestions come from" in suggest(path).stderr
    result = suggest(path, "--dictionary", path, "-o", tmp_path / "out.jsonl")
    assert (result.exit_code, (tmp_path / "out.jsonl").exists()) == (1, False)
    assert "in.txt, line 1: “gout” has no label" in result.stderr


def test_a_preset_loads_neither_django_nor_spacy(tmp_path):
    (path := tmp_path / "in.txt").write_text("gout")
    command = [sys.executable, "-X", "importtime", "-m", "forelabel", "suggest", path, "--preset", "spc-es"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert " preannotate.command_pipeline" in imports
    assert " django" not in imports
    assert " spacy\n" not in imports
