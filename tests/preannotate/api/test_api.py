import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from preannotate.actions import terms
from tests.support import add_batches, run_jobs

API = "/api/v1/projects/trial/"


def send(api, path, field, name, content, /, **fields):
    return api.post(API + path, {field: SimpleUploadedFile(name, content.encode()), **fields}, format="multipart")


def test_a_dictionary_from_upload_to_deletion(api, api_as, first):
    sent = send(
        api, "dictionary-uploads/", "files", "a.csv", "term,id\ngout,D1\ngouty toe,", label="disease", name="Own"
    )
    assert (sent.status_code, run_jobs()) == (202, [])
    assert api.get(f"{API}dictionary-uploads/{sent.data['id']}/").data["state"] == "done"
    [source] = api.get(API + "sources/").data["results"]
    assert (source["name"], source["terms"]) == ("Own", 2)
    page = api.get(API + "terms/", {"dictionary": source["id"], "offset": 1}).data
    assert (page["count"], [term["term"] for term in page["results"]]) == (2, ["gouty toe"])
    [concept] = api_as(first).get(API + "concepts/", {"q": "gou"}).data["results"]
    assert (concept["term"], concept["concept"], concept["dictionary"], concept["label"]) == (
        "gout",
        "D1",
        "Own",
        "Disease",
    )
    assert api_as(first).get(API + "terms/").status_code == 403
    address = f"{API}sources/{source['id']}/"
    assert api.patch(address, {"priority": 101}).status_code == 400
    assert api.patch(address, {"priority": 7}).data | {"priority": 50} == source
    assert api.delete(address).status_code == 204
    assert api.get(API + "terms/").data["count"] == 0


@pytest.mark.parametrize("path", ["added-terms/", "muted-terms/"])
def test_own_terms(api, path):
    refused = api.post(API + path, {"term": "?", "label": "Drug"}).data
    assert "letter or a digit" in refused["term"][0]
    assert "Choose from" in api.post(API + path, {"term": "x", "label": "Food"}).data["label"][0]
    made = api.post(API + path, {"term": " gout ", "label": "2"}).data
    assert (made["term"], made["label"], made["author"]) == ("gout", "Drug", "lead")
    assert api.get(API + path).data["results"] == [made]
    assert api.delete(f"{API}{path}{made['id']}/").status_code == 204
    assert api.get(API + path).data["count"] == 0


def test_another_projects_rows_are_out_of_reach(api, outsider):
    other = outsider.memberships.get().project
    term = terms.add_term(other, None, term="secret", label="Gene")
    source = other.sources.get()
    assert api.delete(f"{API}added-terms/{term.id}/").status_code == 404
    assert api.get(f"{API}sources/{source.id}/").status_code == 404
    assert api.get(API + "terms/", {"dictionary": source.id}).status_code == 400
    assert send(api, "dictionary-uploads/", "files", "a.csv", "a,Drug", replaces=source.id).status_code == 400


def test_the_type_table_keeps_its_order(api):
    table = {"types": {"T191": "Disease", "C": "", "B": "Drug"}, "concepts": {}, "terms": {"cancer": "Disease"}}
    assert api.put(API + "type-table/", table).status_code == 200
    assert list(api.get(API + "type-table/").json()["types"].items()) == list(table["types"].items())
    assert api.put(API + "type-table/", {"types": {"C": "Food"}}).status_code == 400


def test_a_rule_is_tried_saved_changed_and_deleted(api, project):
    add_batches(project, ["x" * 300 + " colitis", "nothing"])
    rule = {"name": "itis", "label": "Disease", "pattern": r"\w+itis", "attributes": ["severity = mild"]}
    trial = api.post(API + "rule-trials/", rule).json()
    assert (trial["documents"], trial["matches"], trial["phrases"]) == (2, 1, [["colitis", 1]])
    [example] = trial["examples"]
    [span] = example["spans"]
    assert (example["text"][span["start"] : span["end"]], span["label"]) == ("colitis", "Disease")
    assert not project.sources.exists()
    saved = api.post(API + "rules/", rule).json()
    assert "already called" in api.post(API + "rules/", rule).data["name"][0]
    address = f"{API}rules/{saved['id']}/"
    assert api.put(address, saved).json() == saved
    assert "missing )" in api.put(address, saved | {"pattern": "("}).data["pattern"][0]
    assert api.delete(address).status_code == 204


def test_a_worker_tries_a_token_pattern(api, project):
    add_batches(project, ["type 2 diabetes"])
    rule = {"label": "", "syntax": "tokens", "pattern": '[{"LOWER": "type"}, {"LIKE_NUM": true}]'}
    assert api.post(API + "rule-trials/", rule).status_code == 202
    assert run_jobs() == []
    assert api.post(API + "rule-trials/", rule).json()["phrases"] == [["type 2", 1]]
    assert "JSON list" in api.post(API + "rule-trials/", rule | {"pattern": "type"}).data["pattern"][0]


def test_a_token_pattern_that_failed_its_trial_is_not_saved(api, project, monkeypatch):
    monkeypatch.setattr("preannotate.sources.patterns.time_limit", lambda text: 0.05)
    add_batches(project, ["a" * 80 + "cb"])
    rule = {"name": "Slow", "label": "", "syntax": "tokens", "pattern": '[{"TEXT": {"REGEX": "(a|aa)+b"}}]'}
    api.post(API + "rule-trials/", rule)
    run_jobs()
    assert "took too long" in api.post(API + "rules/", rule).data["pattern"][0]


def test_running_again(api, project):
    add_batches(project, ["a", "b"], batch_size=1)
    assert api.post(API + "pre-annotation/", {"batches": [2]}).data == {"batches": 1}
    assert [job.batch.number for job in project.jobs.active().filter(kind="suggest")] == [2]


def test_rules_and_added_terms_download_as_in_the_browser(api, project, lead, pages_as):
    terms.add_term(project, None, term="gout", label="Disease")
    api.post(API + "rules/", {"name": "gouty", "label": "Disease", "pattern": "gout+y"})
    for route, page in (("rule-files/", "rules"), ("added-terms/file/", "added")):
        content = api.get(API + route).getvalue()
        assert b"gout" in content
        assert content == pages_as(lead).get(f"/p/trial/suggestions/{page}/download/").getvalue()


def test_a_bad_rule_file_names_its_line_and_replaces_nothing(api, project):
    send(api, "rule-files/", "file", "r.toml", "[[rule]]\nname='r'\nlabel='Drug'\npattern='a'")
    refused = send(api, "rule-files/", "file", "r.toml", "[[rule]]\nname='r'\nlabel='Drug'\npattern='('")
    assert "r.toml, line 1" in refused.data["detail"]
    assert [rule["pattern"] for rule in api.get(API + "rules/").data["results"]] == ["a"]
