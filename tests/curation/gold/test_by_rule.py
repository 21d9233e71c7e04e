import json
from pathlib import Path

import pytest

from annotator import formats
from annotator.actions import projects
from annotator.actions.importing import ImportOptions, import_documents
from annotator.actions.rounds import reopen
from annotator.models import Gold, Job
from annotator.text import Annotations, Category, Document, Span
from annotator.text.study import degraded
from forelabel import demo
from metrics import thresholds
from preannotate.learning.actions import set_mode
from preannotate.presets import load_preset
from tests.commands import run
from tests.curation.cast import built, figure_rows, gold_of, labelled, link
from tests.support import add_batches, finish, give, opened, run_jobs

API = "/api/v1/projects/trial"
FLU, POX = Span(0, 3, "1"), Span(4, 7, "2")


def gold_command(*arguments):
    result = run("gold", *arguments)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def written(folder, name, documents):
    formats.write_to(path := folder / f"{name}.jsonl", documents, "jsonl", formats.Notices())
    return path


@pytest.mark.parametrize("rule", ["majority", "drugsemantics"])
@pytest.mark.parametrize("preset", ["spc-es", "pubmed-queries", ""])
def test_the_command_and_the_pages_give_the_same_gold(preset, rule, admin, pages_as, tmp_path):
    texts = preset or "spc-es"
    samples, scheme = (
        list(formats.read(Path(demo.__file__).with_name(f"{texts}.jsonl")))[:60],
        load_preset(texts).scheme,
    )
    team = {
        name: [
            Document(one.id, one.text, annotator=name).annotated(
                degraded(one.text, one.annotations, scheme, 0.7, name + one.id)
            )
            for one in samples[:count]
        ]
        for name, count in (("ana", 60), ("bea", 55), ("cai", 40))
    }
    inputs = [written(tmp_path, name, documents) for name, documents in team.items()]
    from_files, _ = gold_command(*inputs, "--rule", rule, *["--preset", preset] * bool(preset))

    project = projects.create_project(admin, slug="same", preset=preset)
    set_mode(project, mode="off")  # learning from the work would take most of the time, and gold does not use it
    everything = [document for documents in team.values() for document in documents]
    import_documents(project, everything, ImportOptions(spans_as="annotations", batch_size=25), "work")
    pages = pages_as(admin)
    pages.post("/p/same/gold/rule/", {"rule": rule, "preview": "true"})
    assert (run_jobs(), Gold.objects.count()) == ([], 0)
    assert "Preview: nothing is stored yet" in pages.get("/p/same/gold/rule/").text
    pages.post(f"/p/same/gold/rule/{Job.objects.get(kind='build-gold').id}/apply/")
    assert run_jobs() == []
    exported = b"".join(
        pages.get("/api/v1/projects/same/export/", {"layer": "gold", "unsettled": True}).streaming_content
    )

    def comparable(lines):
        return [line | {"spans": sorted(line["spans"], key=repr)} for line in lines]

    assert comparable(map(json.loads, exported.splitlines())) == comparable(from_files)
    assert {line.get("meta", {}).get("gold") for line in from_files} == {None, "single annotator", "needs adjudication"}
    assert all(span["reason"] for line in from_files for span in line["spans"])


def test_the_command_writes_what_it_cannot_decide_apart(tmp_path):
    inputs = [
        written(tmp_path, "a", [Document("1", "flu pox", (Span(0, 3, "Disease"), Span(4, 7, "Disease")))]),
        written(tmp_path, "b", [Document("1", "flu pox", (Span(0, 3, "DISEASE"),))]),
    ]
    [line], told = gold_command(*inputs, "--undecided", tmp_path / "doubts.jsonl")
    assert ([span["text"] for span in line["spans"]], line["meta"]) == (["flu"], {"gold": "needs adjudication"})
    assert "Undecided: 1 (half of the annotators: 1)" in told
    assert json.loads((tmp_path / "doubts.jsonl").read_text())["spans"][0]["text"] == "pox"
    assert "meta" not in gold_command(*inputs, "--drop-undecided")[0][0]


def test_the_command_votes_on_links_and_categories_and_writes_undecided_links_with_their_ends(tmp_path):
    text = "aspirin, 5 mg, gout"
    drug, dose, gout = Span(0, 7, "Drug"), Span(9, 13, "Dose"), Span(15, 19, "Disease")
    works = {
        "a": [drug, dose, gout, link("Dose", drug, dose), link("Treats", drug, gout), Category("Trial")],
        "b": [
            drug,
            dose.replace(label="DOSE"),
            gout,
            link("dose", drug, dose.replace(label="DOSE")),
            Category("trial"),
        ],
    }
    inputs = [
        written(tmp_path, name, [Document("1", text).annotated(Annotations.of(own))]) for name, own in works.items()
    ]
    [line], told = gold_command(*inputs, "--undecided", tmp_path / "doubts.jsonl")
    assert [(one["label"], one["head"], one["tail"]) for one in line["relations"]] == [("Dose", 0, 1)]
    assert "Categories in the gold: 1 (majority: 1)" in told
    assert "Relations undecided: 1 (half of the annotators: 1)" in told
    [doubts] = formats.read(tmp_path / "doubts.jsonl")
    assert doubts.annotations.bare() == Annotations.of([drug, gout, link("Treats", drug, gout)])


def test_the_command_takes_a_scheme_and_a_dictionary(tmp_path):
    nested = (Span(0, 4, "Body"), Span(0, 11, "Disease"))
    inputs = [
        written(tmp_path, name, [Document("1", "lung cancer", own)])
        for name, own in zip("abc", (nested, nested[1:], nested[1:]), strict=True)
    ]
    (tmp_path / "body.txt").write_text("lung\n")
    (tmp_path / "flat.json").write_text('{"labels": [{"name": "Body"}, {"name": "Disease"}]}')
    options = ("--rule", "drugsemantics", "--dictionary", f"Body={tmp_path / 'body.txt'}")
    assert [span["text"] for span in gold_command(*inputs, *options)[0][0]["spans"]] == ["lung", "lung cancer"]
    assert len(gold_command(*inputs, *options, "--scheme", tmp_path / "flat.json")[0][0]["spans"]) == 1


def test_a_preview_counts_by_label_and_reason_and_stores_nothing(project, lead, first, second, third, api_as):
    api = api_as(lead)
    assert "Nobody has finished" in api.post(f"{API}/gold/builds/", {}).json()["detail"]
    labelled(project, ["flu pox"], {first: [[FLU, POX]], second: [[FLU]], third: [[]]})
    job = api.post(f"{API}/gold/builds/", {}).json()
    run_jobs()
    assert api.get(f"{API}/gold/builds/{job['id']}/").json()["result"]["spans"] == [
        {"standing": "in", "label": "Disease", "reason": "majority", "spans": 1},
        {"standing": "out", "label": "Drug", "reason": "minority", "spans": 1},
    ]
    assert api.get(f"{API}/gold/documents/").json()["count"] == 0
    api.post(f"{API}/gold/builds/", {"preview": False})
    run_jobs()
    [document] = api.get(f"{API}/gold/documents/", {"origin": "rule"}).json()["results"]
    assert document["spans"] == [{"start": 0, "end": 3, "label": "Disease", "reason": "majority: 2 of 3 annotators"}]


def test_the_thresholds_are_the_projects_unless_the_build_has_its_own(project, first, second):
    labelled(project, ["flu", "flu."], {first: [[FLU], [FLU]], second: [[FLU], []]})
    thresholds.change(project, agreement=70, precision=80)
    built(project, rule="drugsemantics")
    assert gold_of(project)["flu"] == ("undecided", [])
    built(project, rule="drugsemantics", f_threshold=60)
    assert gold_of(project)["flu"] == ("rule", ["flu"])


def test_a_document_waits_for_its_last_annotator_and_uses_their_latest_round(project, first, second):
    batch = labelled(project, ["flu pox"], {first: [[FLU]]})
    [late] = give([batch], second)
    assert (built(project)["documents"], gold_of(project)) == ({"waiting": 1}, {})
    built(project, in_progress=True)
    assert gold_of(project) == {"flu pox": ("single", ["flu"])}
    finish(*opened(late), [FLU])
    for assignment in reopen(project, batch, note=""):
        finish(*opened(assignment), [POX])
    built(project)
    assert gold_of(project) == {"flu pox": ("rule", ["pox"])}


def test_a_rule_leaves_imported_gold_alone_and_building_twice_changes_nothing(project, first):
    [batch] = add_batches(project, [Document("g", "flu pox", (Span(4, 7, "Drug"),))], spans_as="gold")
    finish(*opened(*give([batch], first)), [FLU])
    labelled(project, ["flu"], {first: [[FLU]]})
    built(project)
    stored = list(Gold.objects.order_by("pk").values())
    built(project)
    assert list(Gold.objects.order_by("pk").values()) == stored
    assert gold_of(project)["flu pox"] == ("imported", ["pox"])


def test_scores_never_count_a_document_that_passed_through(project, lead, first, second, third, api_as):
    api, both = api_as(lead), [FLU, POX]
    assert figure_rows(api, "against-gold") == []
    work = {first: [[FLU], both], second: [both, None], third: [both, None]}
    labelled(project, ["flu pox", "flu pox alone"], work, condition="scratch")
    labelled(project, ["flu pox again"], {first: [both], second: [both]})
    labelled(project, ["flu pox in doubt"], {first: [both], second: [[]]})
    built(project)
    own = figure_rows(api, "against-gold")[0]
    assert (own["annotator"], own["documents"], own["adjudicated"]) == ("first", 2, "no")
    assert (own["f"], own["scratch_f"], own["assisted_f"]) == pytest.approx((6 / 7, 2 / 3, 1))
    drug = figure_rows(api, "against-gold-by-label", annotator="first", label="Drug")[-1]
    assert (drug["scratch_f"], drug["assisted_f"], drug["missed"], drug["extra"]) == (0, 1, 1, 0)
    counts = {row.pop("label"): list(row.values()) for row in figure_rows(api, "gold-counts")}
    assert (counts["Drug"], counts["All labels"], counts["Documents"]) == ([3, 2, 2, 1], [6, 5, 4, 2], [3, 3, 2, 1])


@pytest.mark.parametrize("page", ["", "rule/", "adjudication/", "dictionary/", "documents/", "scores/", "releases/"])
def test_each_page_works_on_an_empty_project(page, lead, pages_as):
    assert pages_as(lead).get(f"/p/trial/gold/{page}", follow=True).status_code == 200
