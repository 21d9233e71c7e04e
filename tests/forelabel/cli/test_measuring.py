import json
import subprocess

import pytest

from benchmarks.support.processes import FORELABEL, ROOT, plain_environment
from tests.commands import figures, run

TEXT = "gout and flu and colds and pox and mumps"
FIVE = [(0, 4), (9, 12), (17, 22), (27, 30), (35, 40)]


def document(id, offsets, text=TEXT, label="Disease", **more):
    return {"id": id, "text": text, "spans": [{"start": s, "end": e, "label": label} for s, e in offsets], **more}


@pytest.fixture
def file(tmp_path):
    def write(name, *documents):
        path = tmp_path / f"{name}.jsonl"
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(each) + "\n" for each in documents))
        return path

    return write


def test_no_shared_documents_is_undefined(file):
    inputs = file("a", document("1", FIVE)), file("b", document("2", FIVE))
    found = figures("agree", *inputs)
    assert (found["micro_f"], found["macro_f"], found["pairs"][0]["micro_f"]) == (None, None, None)
    assert "undefined: no shared documents" in run("agree", *inputs).output


@pytest.mark.parametrize(("other", "strict"), [((0, 4), 1 / 3), ((1, 4), 0)])
def test_one_of_five_spans_exact_then_shifted(file, other, strict):
    inputs = file("a", document("1", FIVE)), file("b", document("1", [other]))
    assert figures("agree", *inputs, "--match", "strict")["micro_f"] == pytest.approx(strict)
    assert figures("agree", *inputs)["labels"]["Disease"]["f"] == pytest.approx(1 / 3)
    assert "33.3" in run("agree", *inputs).output


@pytest.mark.parametrize(
    ("encoding", "shown"), [("cp1252", "\\u03b2-blocker"), ("cp437", "\\u03b2-blocker"), ("utf-8", "β-blocker")]
)
def test_a_letter_that_the_output_s_encoding_lacks_is_escaped(file, encoding, shown):
    inputs = [file(name, document("1", FIVE, label="β-blocker")) for name in ("a", "李")]
    environment = plain_environment(PYTHONIOENCODING=encoding, PYTHONPATH=str(ROOT))
    printed = subprocess.run([*FORELABEL, "agree", *inputs], env=environment, capture_output=True, check=True)
    assert shown in printed.stdout.decode(encoding)


def test_spans_merged_for_alpha_are_reported(file):
    inputs = file("a", document("1", [(0, 4), (0, 7)])), file("b", document("1", [(0, 7)]))
    assert figures("agree", *inputs)["alpha_merged_spans"] == 1
    assert "Spans merged for alpha" in run("agree", *inputs).output


def test_krippendorffs_example(file):
    text = "x" * 300
    one = file("a", document("1", [(75, 145), (220, 250)], text))
    other = file("b", document("1", [(70, 150), (205, 225), (250, 270)], text))
    assert figures("agree", one, other)["alpha"] == pytest.approx(0.7286, abs=5e-5)


def test_one_file_may_hold_several_annotators(file):
    export = file("all", *(document("1", FIVE[:n], annotator=name) for name, n in (("ana", 5), ("bo", 5), ("cy", 1))))
    assert figures("agree", export)["micro_f"] == pytest.approx(5 / 9)
    assert figures("agree", export, "--annotator", "ana", "--annotator", "bo")["micro_f"] == 1
    assert "the inputs have ana, bo, cy" in run("agree", export, "--annotator", "di").output


def test_inputs_with_one_name_stay_two_annotators(file):
    found = figures("agree", file("x/work", document("1", FIVE)), file("y/work", document("1", FIVE[:1])))
    assert found["annotators"] == ["work (input 1)", "work (input 2)"]


def test_one_annotator_is_refused(file):
    result = run("agree", file("a", document("1", FIVE)))
    assert result.exit_code == 1
    assert "needs two annotators" in result.output


@pytest.mark.parametrize("command", ["agree", "diff"])
def test_another_text_under_the_same_id_is_refused_but_a_final_line_break_is_not(file, command):
    first = file("a", document("q7", FIVE))
    assert run(command, first, file("b", document("q7", FIVE, TEXT + "\n"))).exit_code == 0
    result = run(command, first, file("c", document("q7", FIVE, TEXT.upper())))
    assert result.exit_code == 1
    assert "c.jsonl, document q7" in result.output


def test_diff_counts_each_kind_and_leaves_out_what_was_not_finished(file):
    suggested = file("s", document("1", FIVE[:3]), document("2", FIVE[:1]), document("3", FIVE))
    final = file("f", document("1", [(0, 4), (9, 16), (27, 30)]), document("2", FIVE[:1], label="Drug"))
    expected = {"unchanged": 1, "category": 1, "span": 1, "additions": 1, "removals": 1, "actions": 5}
    assert figures("diff", suggested, final).items() >= (expected | {"actions_saved": -0.25}).items()
    result = run("diff", suggested, final)
    assert "-25.0%" in result.stdout
    assert "f.jsonl lacks them: 1" in result.stderr


def test_knowtators_own_reports(shared_data):
    found = figures("agree", *sorted((shared_data / "agreement/knowtator-craft").glob("*.jsonl")))
    expected = {"annotations": 456, "strict": 348, "lenient": 350, "offsets": 384}
    assert found["knowtator"] == {"pairwise": expected, "all_way": expected}
    assert found["micro_f"] == pytest.approx(350 / 456)


def test_bratiaas_own_fixture(shared_data):
    found = figures("agree", *sorted((shared_data / "agreement/bratiaa").glob("a?")), "--match", "strict")
    assert (found["micro_f"], found["sd_over_pairs"]) == pytest.approx((0.8903501, 0.0526314), abs=1e-7)


@pytest.mark.parametrize(("files", "kappa"), [("beijing*", 0.6086957), ("in-outlook*", 0.3263158), ("*", 0.7784521)])
def test_gates_own_kappas(shared_data, files, kappa):
    inputs = (shared_data / "agreement/gate").glob(f"{files}.xml")
    found = figures("agree", *inputs, "--annotator", "ann1", "--annotator", "ann2")
    (opinion,) = (row for row in found["attributes"] if (row["label"], row["attribute"]) == ("sent", "Op"))
    assert opinion["kappa"] == pytest.approx(kappa, abs=2e-7)  # GATE computes in single precision


def test_an_input_with_each_document_once_is_one_annotator_whoever_did_its_parts(file):
    parts = file("parts", document("1", FIVE, annotator="ana"), document("2", FIVE[:1]))
    found = figures("agree", parts, file("check", document("1", FIVE), document("2", [])))
    assert (found["annotators"], found["micro_f"]) == (["parts", "check"], pytest.approx(10 / 11))


def test_pairs_with_no_document_in_common_are_counted_and_not_listed(file):
    inputs = [file(name, document(id, FIVE)) for name, id in zip("abcd", "1122", strict=True)]
    printed = run("agree", *inputs).output
    assert ("a and b" in printed, "a and c" in printed) == (True, False)
    assert "Not listed: 4 pairs with no document in common." in printed
