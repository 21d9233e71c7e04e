"""Scoring the learner on another corpus, in a project."""

from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator import formats
from curation.evaluation import job
from curation.evaluation.scoring import NO_CHOICE
from curation.releases import releasing
from preannotate.actions.rules import save_rule
from preannotate.sources.rules import Rule
from tests.commands import figures
from tests.preannotate.learner.cast import marked, notes
from tests.preannotate.saved_models.cast import API, with_gold
from tests.support import lines, run_jobs

PAGE = "/p/trial/gold/releases/tests/"
OTHER = [
    one.annotated(one.annotations.relabelled({"Drug": "CHEM", "Disease": "DISO"}.__getitem__)) for one in notes(6, 1)
]


def content(documents):
    formats.write(documents, "jsonl", stream := BytesIO(), formats.Notices())
    return stream.getvalue()


@pytest.fixture
def api(api_as, lead, project):
    with_gold(project, notes(20))
    return api_as(lead)


def evaluated(api, documents=OTHER, **choices):
    file = SimpleUploadedFile("other.jsonl", documents if isinstance(documents, bytes) else content(documents))
    answer = api.post(f"{API}evaluations/", {"files": file, **choices}, format="multipart")
    assert answer.status_code == 202, answer.text
    run_jobs()
    return api.get(f"{API}evaluations/{answer.data['id']}/").json()


@pytest.mark.parametrize(
    ("choices", "options"),
    [({}, []), ({"given_spans": True, "match": "lenient"}, ["--given-spans", "--match", "lenient"])],
)
def test_it_gives_the_commands_figures(api, project, lead, tmp_path, choices, options):
    release = releasing.create_release(project, lead, name="1.0")
    assert run_jobs() == []
    (own := tmp_path / "own.jsonl").write_bytes(content(notes(20)))
    (other := tmp_path / "other.jsonl").write_bytes(content(OTHER))
    expected = figures("evaluate", "--train", own, "--test", other, "--map", "Drug=CHEM", "--no-background", *options)
    result = evaluated(api, release=release.id, mapping="Drug=CHEM", **choices)["result"]
    assert result["scores"] == expected and expected["f1"] > 0.5
    assert (result["trained_on"], result["tested_on"], result["data"]) == (20, 6, "the release 1.0 of “Trial”")
    one_label = [f"{NO_CHOICE}: 7"] if choices else []
    assert result["notices"] == ["Not scored, since only one corpus has them: DISO; Disease.", *one_label]


def test_the_projects_rules_take_part_and_the_page_shows_and_deletes_it(api, project, lead, pages_as):
    save_rule(project, rule=Rule("codes", "Drug", r"\bQX\d+\b"))
    test = evaluated(api, [marked("[CHEM QX12] will call about the bill.")], mapping="Drug=CHEM\nDisease=")
    [record] = lines(api.get(f"{API}evaluations/{test['id']}/predictions/"))
    assert [(span["text"], span["label"]) for span in record["spans"]] == [("QX12", "CHEM")]
    pages = pages_as(lead)
    shown = pages.get(PAGE).text
    assert "100.0%" in shown and "Paired: Drug=CHEM; Disease=." in shown
    assert "No test yet" in pages.post(f"{PAGE}{test['id']}/delete/", follow=True).text
    assert not project.files.exists()


def test_what_cannot_be_scored_says_why_in_the_pages_words(api, monkeypatch):
    assert "The test has: CHEM; DISO. Pair them with “Labels to pair”" in evaluated(api)["error"]
    assert "there is no label “drog”" in evaluated(api, mapping="Drog=CHEM")["error"]
    assert evaluated(api, b'{"text": "a"}\n{"text": ')["error"].startswith("other.jsonl, line 2")
    twice = [OTHER[0].replace(annotator=name) for name in ("ana", "luis")]
    assert "Choose one with “Only this annotator”: ana; luis" in evaluated(api, twice)["error"]
    assert evaluated(api, twice, annotator="ana", mapping="Drug=CHEM")["result"]["tested_on"] == 1
    monkeypatch.setattr(job, "MOST_DOCUMENTS", 5)
    assert evaluated(api)["error"] == "other.jsonl: it has more than 5 documents. Give a part of it."
    for wrong, cause in (({"mapping": "Drug"}, "Write “Drug” as X=Y"), ({"release": 99}, "no frozen release")):
        given = {"files": SimpleUploadedFile("a.txt", b"a"), **wrong}
        assert cause in api.post(f"{API}evaluations/", given, format="multipart").text
