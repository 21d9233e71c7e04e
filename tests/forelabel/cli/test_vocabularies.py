"""`--vocabulary`, and replaying the concepts."""

import json

from tests.commands import figures, run


def corpus(tmp_path, *mentions):
    path = tmp_path / "gold.jsonl"
    records = (
        {
            "id": str(n),
            "text": f"{words} in case {n}",
            "spans": [{"start": 0, "end": len(words), "label": "Part", "concept": id}],
        }
        for n, (words, id) in enumerate(mentions)
    )
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_a_vocabulary_suggests_spans_with_ids_under_the_label_that_is_asked_for(tmp_path):
    (texts := tmp_path / "texts.txt").write_text("The pancreas was normal.\n")
    [span] = json.loads(run("suggest", texts, "--vocabulary", "Part=mesh-anatomy").stdout)["spans"]
    assert (span["text"], span["label"], span["concept"]) == ("pancreas", "Part", "MESH:D010179")


def test_a_replay_learns_a_document_only_after_the_next_three_and_counts_each_id_to_set(tmp_path):
    gold, shown = corpus(tmp_path, ("Pancreas", "D010179"), *[("zzyzx", "X:1")] * 6), tmp_path / "shown.jsonl"
    found = figures("replay", gold, "--layer", "concepts", "--vocabulary", "Part=mesh-anatomy", "-o", shown)
    offered = [json.loads(line)["spans"][0].get("concept") for line in shown.read_text().splitlines()]
    assert offered == ["MESH:D010179", None, None, None, None, "X:1", "X:1"]
    assert (found["actions"], found["actions_saved"]) == (4, 1 - 4 / 7)
    assert figures("diff", shown, gold, "--layer", "concepts")["actions"] == 4


def test_a_vocabulary_for_a_label_that_the_corpus_lacks_is_an_error(tmp_path):
    result = run("replay", corpus(tmp_path, ("gout", "X:1")), "--layer", "concepts", "--vocabulary", "Ill=mesh-anatomy")
    assert (result.exit_code, "the corpus has no label “Ill”" in result.stderr) == (1, True)


def test_the_right_id_is_first_for_nine_in_ten_mentions_of_real_abstracts(shared_data):
    vocabularies = ("--vocabulary", "Disease=mesh-diseases", "--vocabulary", "Chemical=mesh-chemicals")
    found = figures("replay", shared_data / "corpora/bc5cdr-full.jsonl", "--layer", "concepts", *vocabularies)
    assert found["right_first"] >= 0.90
    assert found["right_in_five"] >= 0.94
