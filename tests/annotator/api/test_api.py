import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.jobs import run_job
from annotator.models import Job
from annotator.text import Span
from tests.support import add_batches, finish, give, lines, opened, run_jobs

URL = "/api/v1/projects/trial"


def test_a_program_goes_from_nothing_to_an_export(admin, person, api_as):
    api, annotator = api_as(admin), person("ana")
    created = api.post("/api/v1/projects/", {"name": "Trial", "labels": ["Disease"]})
    assert (created.status_code, created.data["slug"], created.data["labels"][0]["key"]) == (201, "trial", "1")
    assert api.post(f"{URL}/members/", {"username": "ana"}).status_code == 201

    file = SimpleUploadedFile("q.txt", b"q1|has gout\nq2|flu\nq3|well")
    sent = api.post(f"{URL}/uploads/", {"files": [file], "preview": True}, format="multipart").data
    run_jobs()
    assert api.get(f"{URL}/uploads/{sent['id']}/").data["preview"]["documents"] == 3
    api.put(f"{URL}/uploads/{sent['id']}/", {"batch_size": 2})
    run_jobs()
    assert [(batch["size"], batch["suggesting"]) for batch in api.get(f"{URL}/batches/").data["results"]] == [
        (2, "done"),
        (1, "done"),
    ]

    made = api.post(f"{URL}/assignments/", {"batches": [1], "people": ["ana"]}).data["made"]
    assert api_as(annotator).get(f"{URL}/assignments/").data["results"] == made
    finish(opened(annotator.assignments.get())[0], [Span(4, 8, "1")])
    [document] = lines(api.get(f"{URL}/export/"))
    assert (document["id"], document["annotator"], document["spans"][0]["text"]) == ("q1", "ana", "gout")
    log = lines(api.get(f"{URL}/export/", {"layer": "log"}))
    assert [(event["kind"], event["annotator"], event["document"]) for event in log] == [
        ("add", "ana", "q1"),
        ("submit", "ana", "q1"),
    ]
    assert log[0]["time"] <= log[1]["time"]


def test_an_export_job_says_what_the_format_lost(project, lead, first, api_as):
    finish(*opened(*give(add_batches(project, ["BRCA1"]), first)), [Span(0, 5, "1"), Span(0, 5, "3")])
    api = api_as(lead)
    job = api.post(f"{URL}/exports/", {"to": "conll"}).data["id"]
    run_jobs()
    assert api.get(f"{URL}/exports/{job}/").data["result"]["notices"]
    assert b"BRCA1" in b"".join(api.get(f"{URL}/exports/{job}/file/").streaming_content)
    assert json.loads(api.get(f"{URL}/export/", {"to": "conll"})["Forelabel-Notices"])


def test_search_ignores_case_beyond_ascii_and_takes_words_as_words(project, lead, api_as):
    add_batches(project, ["ÚLCERA grave", "100% sure", "1000 sure"])
    found = lambda words: [d["text"] for d in api_as(lead).get(f"{URL}/documents/", {"q": words}).data["results"]]  # noqa: E731
    assert found("úlcera") == ["ÚLCERA grave"]
    assert found("0% SURE") == ["100% sure"]
    assert found("lcera Grave") == ["ÚLCERA grave"]


def test_an_error_names_the_field_and_the_valid_choices(lead, api_as):
    refused = api_as(lead).get(f"{URL}/export/", {"layer": "silver"})
    assert refused.status_code == 400
    assert "annotations, suggestions, gold, log" in refused.data["layer"][0]


def test_pre_annotation_can_be_cancelled_and_tried_again(admin, api_as):
    api = api_as(admin)
    api.post("/api/v1/projects/", {"slug": "trial", "preset": "pubmed-queries"})
    api.post(f"{URL}/uploads/", {"files": [SimpleUploadedFile("q.txt", b"Smith J[au]\nBRCA1")]}, format="multipart")
    run_job(Job.objects.get(kind="import").id)
    assert api.post(f"{URL}/batches/1/cancel/").data["suggesting"] == "cancelled"
    run_jobs()
    assert api.get(f"{URL}/batches/1/").data["pre_annotated"] == 0
    assert api.post(f"{URL}/batches/1/retry/").data["suggesting"] == "queued"
    run_jobs()
    assert api.get(f"{URL}/documents/").data["results"][0]["suggestions"][0]["label"] == "Author Name"


@pytest.mark.parametrize(("limit", "offset", "shown"), [(2, 0, 2), (3, 0, 3), (4, 0, 3), (2, 2, 1), (2, 10**30, 0)])
def test_a_list_has_the_whole_count_on_every_page(project, lead, outsider, api_as, limit, offset, shown):
    add_batches(project, ["gout", "late gout", "flu", "gout again"], batch_size=2)
    add_batches(outsider.memberships.get().project, ["their gout"])
    page = api_as(lead).get(f"{URL}/documents/", {"q": "gout", "limit": limit, "offset": offset}).data
    assert (page["count"], len(page["results"]), bool(page["next"])) == (3, shown, offset + limit < 3)


def test_the_schema_comes_as_json_on_request(lead, pages_as):
    assert json.loads(pages_as(lead).get("/api/schema/?format=json").content)["openapi"].startswith("3.")


def test_options_is_answered_with_the_methods_that_a_route_has(project, lead, api_as):
    answer = api_as(lead).options(f"{URL}/gold/builds/")
    assert (answer.status_code, "POST" in answer["Allow"]) == (405, True)
