import hashlib
import json

import pytest

from annotator.actions import schemes
from annotator.formats import FORMATS
from annotator.jobs import run_job
from annotator.models import Batch, Job, StoredFile
from annotator.text import Document, Span
from curation.adjudication.adjudicating import start_adjudication
from tests.curation.cast import built, judging, labelled
from tests.support import add_batches, finish, give, opened, run_jobs

API = "/api/v1/projects/trial/gold/releases"
FLU, POX = Span(0, 3, "1"), Span(4, 7, "2")


@pytest.fixture
def api(project, lead, first, second, api_as):
    texts = ["flu pox", "flu pox alone", "flu pox in doubt"]
    labelled(project, texts, {first: [[FLU, POX], [FLU], [FLU]], second: [[FLU, POX], None, []]})
    built(project)
    return api_as(lead)


def release(api, name, **more):
    made = api.post(f"{API}/", {"name": name, **more}).json()
    assert run_jobs() == []
    return api.get(f"{API}/{made['id']}/").json()


def exported(api, frozen, **choices):
    file = api.post(f"{API}/{frozen['id']}/files/", choices).json()
    assert run_jobs() == []
    return b"".join(api.get(f"{API}/{frozen['id']}/files/{file['id']}/").streaming_content)


def test_a_release_has_the_settled_gold_and_a_data_sheet(api):
    frozen = release(api, "1.0")
    content = exported(api, frozen)
    lines = [json.loads(line) for line in content.splitlines()]
    assert [(line["text"], line.get("meta")) for line in lines] == [
        ("flu pox", None),
        ("flu pox alone", {"gold": "single annotator"}),
    ]
    assert frozen["files"][0]["sha256"] == hashlib.sha256(content).hexdigest()
    sheet = frozen["sheet"]
    assert [sheet[name] for name in ("documents", "words", "spans", "left_out", "annotators")] == [2, 5, 3, 1, 2]
    assert [(label["name"], label["spans"], label["agreement"]["value"]) for label in sheet["labels"]] == [
        ("Disease", 2, 1),
        ("Drug", 1, 1),
        ("Abbreviation", 0, None),
    ]
    assert sheet["documents_by_method"] == {"by rule: majority": 1, "passed through from its one annotator": 1}


def test_a_release_exports_identically_whatever_happens_later(api, project, judges):
    formats = [name for name, one in FORMATS.items() if one.writes and name not in ("spacy", "xlsx")]
    early, late = release(api, "asked for at once"), release(api, "asked for later")
    files = {to: exported(api, early, to=to) for to in [*formats, "xlsx"]}
    sheet = api.get(f"{API}/{early['id']}/data-sheet/").content

    start_adjudication(project, adjudicators=judges[:1], documents="shared")
    for worksheet in opened(judging(judges[0])):
        finish(worksheet, [])
    schemes.change_label(project, "1", name="Illness")
    schemes.merge_label(project, "2", into="1")
    assert exported(api, release(api, "2.0")) != files["jsonl"]
    Batch.objects.all().delete()

    assert {to: exported(api, early, to=to) for to in files} == files
    assert [to for to in formats if exported(api, late, to=to) != files[to]] == []
    assert api.get(f"{API}/{early['id']}/data-sheet/").content == sheet


def test_freezing_again_changes_nothing(api, project):
    frozen = release(api, "1.0")
    content, files = exported(api, frozen), StoredFile.objects.count()
    schemes.change_label(project, "1", name="Illness")
    jobs = Job.objects.filter(kind__contains="release")
    jobs.update(state="queued", due_at="2000-01-01T00:00Z")
    assert all(run_job(job.id) for job in jobs)
    assert (exported(api, frozen), StoredFile.objects.count()) == (content, files)


def test_a_name_is_taken_until_its_release_is_deleted(api):
    frozen = release(api, "1.0")
    assert "already" in api.post(f"{API}/", {"name": "1.0"}).json()["name"][0]
    assert api.post(f"{API}/{frozen['id']}/files/", {"splits": "x"}).status_code == 400
    assert api.delete(f"{API}/{frozen['id']}/").status_code == 204
    assert not StoredFile.objects.exists()
    assert api.post(f"{API}/", {"name": "1.0"}).status_code == 202


def test_there_is_no_release_without_gold(lead, api_as):
    assert "no settled gold" in api_as(lead).post(f"{API}/", {"name": "1.0"}).json()["detail"]


def test_peoples_words_stay_text_in_the_data_sheet(api, project, lead, pages_as):
    schemes.change_label(project, "1", name="a | b <i>c</i>", definition="**d** <i>e</i>")
    frozen = release(api, "*1*", description="[x](https://example.org)")
    page = pages_as(lead).get(f"/p/trial/gold/releases/{frozen['id']}/").text
    assert all(words in page for words in ("<td>a | b &lt;i&gt;c&lt;/i&gt;</td>", "standard *1*", "[x](https:"))
    assert ": **d** &lt;i&gt;e&lt;/i&gt;</li>" in page


def test_a_lead_cannot_reach_another_projects_release(api, outsider, api_as):
    frozen = release(api, "1.0")
    for rest in ("", "data-sheet/", f"files/{frozen['files'][0]['id']}/"):
        assert api_as(outsider).get(f"/api/v1/projects/other/gold/releases/{frozen['id']}/{rest}").status_code == 404


def test_a_release_puts_sentences_back_on_their_texts_even_once_the_batches_are_gone(project, lead, first, api_as):
    texts = [Document("done", "Flu came. Pox went."), Document("half", "Flu again. Not this.")]
    sheets = opened(*give(add_batches(project, texts, split="sentences"), first))
    for sheet in sheets[:3]:
        finish(sheet, [FLU])
    built(project)
    frozen = release(api := api_as(lead), "1.0")
    Batch.objects.all().delete()
    [whole] = map(json.loads, exported(api, frozen, whole_texts=True).splitlines())
    assert (whole["text"], [span["start"] for span in whole["spans"]]) == ("Flu came. Pox went.", [0, 10])
    [notice] = api.get(f"{API}/{frozen['id']}/").json()["files"][1]["notices"]
    assert "half" in notice
    assert len(exported(api, frozen).splitlines()) == 3
    assert api.delete(f"{API}/{frozen['id']}/").status_code == 204
    assert not StoredFile.objects.exists()


def test_the_form_offers_the_next_free_number(api, lead, pages_as):
    for name in ("2.1", "draft"):
        release(api, name)
    assert 'value="3.0"' in pages_as(lead).get("/p/trial/gold/releases/").text


def test_a_lead_who_has_yet_to_label_must_choose_to_see_a_release(api, lead, pages_as):
    frozen = release(api, "1.0")
    give(list(Batch.objects.all()), lead)
    rest = f"{frozen['id']}/files/{frozen['files'][0]['id']}/"
    assert "yet to label" in api.get(f"{API}/{rest}").json()["yet_to_label"][0]
    assert b"flu pox" in api.get(f"{API}/{rest}", {"yet_to_label": "include"}).getvalue()
    page = pages_as(lead).get(f"/p/trial/gold/releases/{rest}", follow=True).text
    assert "may influence your work" in page
    assert f"{rest}?yet_to_label=include" in page
