import json

import pytest

from tests.commands import figures, run

TEXT = "aspirin with warfarin 5 mg"


def record(concept, value, relations, categories):
    spans = [
        {"start": 0, "end": 7, "label": "Drug", "concept": "A", "attributes": {"Status": "Taken"}},
        {"start": 13, "end": 21, "label": "Drug", "concept": concept, "attributes": {"Status": value}},
        {"start": 22, "end": 26, "label": "Dose"},
    ]
    links = [{"label": label, "head": head, "tail": tail} for label, head, tail in relations]
    return {"id": "1", "text": TEXT, "spans": spans, "relations": links, "categories": categories}


@pytest.fixture
def inputs(tmp_path):
    records = {
        "a": record("W", "Taken", [("With", 0, 1), ("Has", 1, 2)], ["Relevant", "I"]),
        "b": record("X", "Stopped", [("With", 1, 0), ("Has", 1, 2)], ["Relevant", "II"]),
    }
    for name, own in records.items():
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(own) + "\n" + json.dumps({"id": "2", "text": TEXT}))
    return tmp_path / "a.jsonl", tmp_path / "b.jsonl"


@pytest.mark.parametrize(
    ("layer", "f", "actions"),
    [("spans", 1, 0), ("concepts", 0.5, 1), ("attributes", 0.5, 1), ("relations", 0.5, 2), ("categories", 0.5, 2)],
)
def test_every_layer_has_agreement_and_actions(inputs, layer, f, actions):
    assert figures("agree", *inputs, "--layer", layer)["micro_f"] == f
    assert figures("diff", *inputs, "--layer", layer)["actions"] == actions
    assert f"{100 * f:.1f}" in run("agree", *inputs, "--layer", layer).output
    assert f"{1 - actions / 2:.1%}" in run("diff", *inputs, "--layer", layer).output


def test_a_scheme_tells_what_has_no_direction_and_what_is_one_question(inputs, tmp_path):
    phases = [{"name": name, "kind": "category", "group": {"name": "Phase", "one_of": True}} for name in ("I", "II")]
    scheme = tmp_path / "scheme.json"
    scheme.write_text(json.dumps([{"name": "with", "kind": "relation", "directed": False}, *phases]))
    relations = figures("agree", *inputs, "--layer", "relations", "--scheme", scheme)
    assert relations["micro_f"] == relations["shared_ends"]["micro_f"] == 1
    assert figures("diff", *inputs, "--layer", "relations", "--scheme", scheme)["actions"] == 0
    kappas = figures("agree", *inputs, "--layer", "categories", "--scheme", scheme)["kappa"]
    assert {row["question"]: row["kappa"] for row in kappas} == {"Phase": pytest.approx(1 / 3), "Relevant": 1}


def test_a_layer_with_nothing_in_it_is_undefined(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"id": "2", "text": TEXT}))
    for layer in ("relations", "categories"):
        assert f"undefined: no {layer} in the shared documents" in run("agree", path, path, "--layer", layer).output
