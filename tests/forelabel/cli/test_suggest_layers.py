"""`suggest`, `replay` and `evaluate` on files with relations and categories."""

import json

import pytest

from tests.commands import run

RULES = """
[[rule]]
name = "Dose"
label = "Dose"
pattern = '\\d+ mg'

[[rule]]
name = "Drug and dose"
kind = "relation"
label = "Dose"
pattern = '{{@drug}} {{@Dose}}'

[[rule]]
name = "Any dose"
kind = "category"
label = "Dosed"
pattern = '{{@Dose}}'
"""
DOCUMENT = {
    "id": "a",
    "text": "zork 5 mg for gout",
    "spans": [{"start": 0, "end": 4, "label": "Drug"}, {"start": 14, "end": 18, "label": "Disease"}],
    "relations": [{"label": "Treats", "head": 0, "tail": 1}],
    "categories": ["Old"],
}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"in.jsonl": json.dumps(DOCUMENT), "rules.toml": RULES, "drugs.txt": "zork"}.items():
        (tmp_path / name).write_text(content)


def layers(written):
    line = json.loads(written)
    words = [span["text"] for span in line.get("spans", [])]
    links = [(words[one["head"]], one["label"], words[one["tail"]]) for one in line.get("relations", [])]
    return links, [one if isinstance(one, str) else one["label"] for one in line.get("categories", [])]


def test_suggestions_take_the_place_of_every_layer():
    result = run("suggest", "in.jsonl", "--rules", "rules.toml", "--dictionary", "Drug=drugs.txt")
    assert layers(result.stdout) == ([("zork", "Dose", "5 mg")], ["Dosed"])


def test_a_files_own_annotations_can_be_kept_and_linked():
    result = run("suggest", "in.jsonl", "--rules", "rules.toml", "--keep")
    assert layers(result.stdout) == ([("zork", "Dose", "5 mg"), ("zork", "Treats", "gout")], ["Dosed", "Old"])


def test_a_rule_file_adds_a_category_to_a_preset(tmp_path):
    (tmp_path / "own.toml").write_text('[[rule]]\nkind = "category"\nlabel = "Ill"\npattern = "{{@Disorders}}"')
    assert layers(run("suggest", "in.jsonl", "--preset", "pubmed-queries", "--rules", "own.toml").stdout)[1] == ["Ill"]


def test_link_rules_alone_say_what_they_need(tmp_path):
    (tmp_path / "own.toml").write_text('[[rule]]\nkind = "relation"\nlabel = "R"\npattern = "{{@Drug}} {{@Dose}}"')
    assert "--keep" in run("suggest", "in.jsonl", "--rules", "own.toml").stderr


@pytest.mark.parametrize("command", ["replay in.jsonl", "evaluate --train in.jsonl --test in.jsonl --map Disease="])
def test_a_corpus_s_own_links_never_pass_for_predictions(tmp_path, command):
    assert run(*command.split(), "--rules", "rules.toml", "-o", "out.jsonl").exit_code == 0
    assert layers((tmp_path / "out.jsonl").read_text()) == ([], [])
