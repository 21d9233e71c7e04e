"""A change to the sources says what it reaches, overwrites nothing unasked, and can be taken back."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator import jobs
from annotator.actions import projects, schemes
from annotator.actions.opening import open_worksheets
from annotator.models import Role
from preannotate.actions import trials, types
from preannotate.sources.built_in import authors, citations, titles
from preannotate.sources.rules import Rule
from preannotate.sources.type_table import TypeTable
from tests.pages import form_on
from tests.preannotate.actions.cast import suggested
from tests.support import add_batches, finish, give, run_jobs

API, PAGES = "/api/v1/projects/trial/", "/p/trial/suggestions/"
GOUT, FLU = ("gout", "Disease"), ("flu", "Disease")
RULE = {"name": "Mine", "label": "Disease", "pattern": "gout"}


@pytest.fixture
def client(lead, api_as):
    return api_as(lead)


@pytest.fixture
def text(project):
    add_batches(project, ["gout flu"])


def rule_file(pattern="flu"):
    return SimpleUploadedFile(
        "rules.toml", f'[[rule]]\nname = "Mine"\nlabel = "Disease"\npattern = "{pattern}"'.encode()
    )


def send_rules(client, file, **options):
    return client.post(f"{API}rule-files/", {"file": file, **options}, format="multipart")


def send_terms(client, content, name="terms.csv", **options):
    files = [SimpleUploadedFile(name, content.encode())]
    sent = client.post(f"{API}dictionary-uploads/", {"files": files, **options}, format="multipart").json()
    run_jobs()
    return client.get(f"{API}dictionary-uploads/{sent['id']}/").json()


def removed(client):
    return client.get(f"{API}removed-sources/").json()["results"]


def test_every_change_of_a_source_says_how_many_documents_it_misses(project, lead, first, second, client, pages_as):
    [batch] = add_batches(project, ["gout"] * 6)
    assignment, _ = give([batch], first, second)
    finish(open_worksheets(assignment, assignment.worksheets.order_by("position"), 4)[0])
    rule = client.post(f"{API}rules/", RULE).json()["id"]
    changes = {
        "added/": {"term": "flu", "label": "1"},
        "muted/": {"term": "pox"},
        "types/": {"key": "T047", "label": "1"},
        "rules/new/": {"form": "save", **RULE, "name": "Other"},
        "rules/": {"file": rule_file("gout")},
        "sources/": {"files": SimpleUploadedFile("terms.csv", b"cold,Disease")},
        f"sources/{rule}/change/": {"priority": 60},
        f"sources/{rule}/delete/": {},
        "learner/": {"mode": "off"},
    }
    for page, fields in changes.items():
        assert "4 unfinished documents were already sent" in pages_as(lead).post(PAGES + page, fields, follow=True).text
    assert client.get(f"{API}pre-annotation/").json()["already_sent"] == 4
    assert suggested(project) == [[]] * 4 + [[GOUT]] * 2


def test_a_change_reaches_the_documents_that_come_next_before_all_the_others(project, first, client):
    idle, begun = add_batches(project, ["gout"] * 2, batch_size=1)
    give([begun], first)
    run_jobs()
    client.post(f"{API}rules/", RULE)
    (plan := project.jobs.filter(kind="plan-refresh")).update(due_at=project.created_at)
    assert jobs.run_job(plan.get().id)
    assert [len(batch.documents.get().suggestions.spans) for batch in (idle, begun)] == [0, 1]


def test_a_rule_file_replaces_a_rule_only_when_asked_and_its_versions_stay(project, text, client):
    rule = client.post(f"{API}rules/", RULE).json()["id"]
    refused = send_rules(client, rule_file())
    assert (refused.status_code, suggested(project)) == (400, [[GOUT]])
    assert "“Mine”" in refused.json()["same_name"][0]
    assert send_rules(client, rule_file(), same_name="replace").json()["rules"][0]["id"] == rule
    assert suggested(project) == [[FLU]]
    versions = client.get(f"{API}rules/{rule}/versions/").json()["results"]
    assert [(one["author"], one["content"]["pattern"]) for one in versions] == [("lead", "flu"), (None, "gout")]
    assert send_rules(client, rule_file("gout"), same_name="keep-both").json()["rules"][0]["name"] == "Mine 2"
    assert suggested(project) == [[GOUT, FLU]]


def test_keeping_both_a_second_time_adds_no_third(project, text, client):
    client.post(f"{API}rules/", RULE)
    send_terms(client, "gout,Disease")
    for _ in range(2):
        send_rules(client, rule_file(), same_name="keep-both")
        client.patch(f"{API}dictionary-uploads/{send_terms(client, 'flu,Disease')['id']}/", {"same_name": "keep-both"})
        run_jobs()
    assert sorted(project.sources.values_list("name", flat=True)) == ["Mine", "Mine 2", "terms", "terms 2"]


@pytest.mark.parametrize("preset", ["spc-es", "pubmed-queries"])
def test_a_project_s_own_rule_file_changes_nothing(person, api_as, preset):
    project = projects.create_project(None, name="Trial", slug="trial", preset=preset)
    client, before = api_as(person("lead", project, Role.LEAD)), list(project.sources.values_list("id", "rule"))
    own = SimpleUploadedFile("rules.toml", client.get(f"{API}rule-files/").getvalue())
    assert send_rules(client, own).status_code == 201
    assert list(project.sources.values_list("id", "rule")) == before


@pytest.mark.parametrize(("choice", "found"), [("replace", [FLU]), ("keep-both", [GOUT, FLU])])
def test_a_dictionary_under_a_name_in_use_waits_for_the_lead_s_choice(project, text, client, choice, found):
    assert [send_terms(client, "gout,Disease")["state"] for _ in range(2)] == ["done", "done"]
    assert project.sources.count() == project.files.count() == 1
    upload = send_terms(client, "flu,Disease")
    assert (upload["state"], upload["names_in_use"]) == ("failed", ["terms"])
    assert client.patch(f"{API}dictionary-uploads/{upload['id']}/", {"same_name": choice}).status_code == 202
    assert suggested(project) == [found]
    assert client.patch(f"{API}dictionary-uploads/{upload['id']}/", {"same_name": choice}).status_code == 400


def test_the_rules_in_a_dictionary_replace_none_unasked(project, client):
    client.post(f"{API}rules/", RULE | {"name": "spacy line 1"})
    upload = send_terms(
        client, '{"label": "Drug", "pattern": [{"LIKE_NUM": true}]}\n{"label": "Drug", "pattern": "x"}', "spacy.jsonl"
    )
    assert [source.rule.pattern for source in project.sources.filter(kind="rule")] == ["gout"]
    assert (upload["names_in_use"], project.sources.count()) == (["spacy line 1"], 1)


def test_a_replaced_dictionary_can_be_brought_back_and_so_can_the_one_that_replaced_it(project, text, client):
    send_terms(client, "gout,Disease")
    send_terms(client, "flu,Disease", replaces=(source := project.sources.get().id))
    for found in (GOUT, FLU):
        [earlier] = removed(client)
        assert client.post(f"{API}removed-sources/{earlier['id']}/restore/").json()["id"] == source
        assert suggested(project) == [[found]]


def test_deleted_sources_can_be_brought_back_until_they_are_erased(project, text, client):
    send_terms(client, "flu,Disease")
    client.post(f"{API}rules/", RULE)
    terms, rule = project.sources.values_list("id", flat=True)
    for source in (terms, rule):
        client.delete(f"{API}sources/{source}/")
    assert suggested(project) == [[]]
    client.post(f"{API}rules/", RULE | {"pattern": "pox"})
    names = [client.post(f"{API}removed-sources/{one['id']}/restore/").json()["name"] for one in removed(client)]
    assert (sorted(names), suggested(project)) == (["Mine 2", "terms"], [[GOUT, FLU]])
    assert client.delete(f"{API}removed-sources/{terms}/").status_code == 404
    client.delete(f"{API}sources/{terms}/")
    assert client.delete(f"{API}removed-sources/{terms}/").status_code == 204
    assert (removed(client), project.files.count()) == ([], 0)


def test_the_second_lead_to_save_a_rule_is_told(project, lead, person, client, pages_as):
    rule = client.post(f"{API}rules/", RULE).json()
    page, one, other = f"{PAGES}rules/{rule['id']}/", pages_as(lead), pages_as(person("other", project, Role.LEAD))
    mine, theirs = (form_on(browser.get(page), "pattern") | {"form": "save"} for browser in (one, other))
    assert one.post(page, mine | {"pattern": "flu"}).status_code == 302
    told = other.post(page, theirs | {"reason": "it hurts"})
    assert "lead changed this after you opened it" in told.text
    assert client.put(f"{API}rules/{rule['id']}/", RULE | {"based_on": rule["version"]}).status_code == 409
    assert other.post(page, form_on(told, "pattern") | {"form": "save"}).status_code == 302
    assert [(one.rule.pattern, one.rule.reason) for one in project.sources.all()] == [("flu", "it hurts")]


def test_what_was_typed_into_a_rule_that_is_deleted_meanwhile_is_kept(project, lead, client, pages_as):
    rule, browser = client.post(f"{API}rules/", RULE).json()["id"], pages_as(lead)
    fields = form_on(browser.get(f"{PAGES}rules/{rule}/"), "pattern") | {"form": "save", "pattern": "typed"}
    client.delete(f"{API}rules/{rule}/")
    told = browser.post(f"{PAGES}rules/{rule}/", fields)
    assert "has deleted this rule" in told.text and form_on(told, "pattern")["pattern"] == "typed"


def test_an_earlier_version_of_a_rule_opens_with_the_label_that_its_own_was_merged_into(
    project, lead, client, pages_as
):
    rule = client.post(f"{API}rules/", RULE | {"label": "Abbreviation"}).json()["id"]
    client.put(f"{API}rules/{rule}/", RULE | {"pattern": "flu"})
    schemes.merge_label(project, "3", into="2")
    earliest = project.versions.filter(key=f"rule {rule}").earliest("id")
    fields = form_on(pages_as(lead).get(f"{PAGES}rules/{rule}/?earlier={earliest.id}"), "pattern")
    assert (fields["pattern"], fields["label"]) == ("gout", "2")


def test_the_type_table_is_not_overwritten_unknowingly_and_can_be_brought_back(project, lead, client, pages_as):
    table = client.put(f"{API}type-table/", {"types": {"T047": "Disease", "T121": "Drug"}}).json()
    pages_as(lead).post(f"{PAGES}types/", {"key": "T121", "label": "2", "first": True})
    assert client.put(f"{API}type-table/", {"based_on": table.get("version")}).status_code == 409
    assert client.put(f"{API}type-table/", {}).json()["types"] == {}
    assert client.get(f"{API}type-table/versions/").json()["count"] == 4
    before_the_last = project.versions.order_by("-id")[1]
    pages_as(lead).post(f"{PAGES}types/", {"form": "earlier", "version": before_the_last.id})
    assert list(client.get(f"{API}type-table/").json()["types"]) == ["T121", "T047"]


@pytest.mark.parametrize(
    "query",
    [
        "Okafor TN, Diaz C. Effects of aspirin on the risk of stroke in older women.",
        "Effects of aspirin on the 2009 pandemic of influenza in older women.",
    ],
)
def test_titles_do_not_depend_on_the_wording_of_reasons(query, monkeypatch):
    before, author = list(titles.find(query)), authors._author

    def reworded(*arguments):
        found = author(*arguments)
        return found and found._replace(reason="a name")

    monkeypatch.setattr(authors, "_author", reworded)
    monkeypatch.setattr(citations, "_SHAPES", dict(enumerate(citations._SHAPES.values())))
    assert list(titles.find(query)) == before != []


def test_a_rule_that_runs_out_of_time_in_its_trial_is_not_saved(project, lead, client, pages_as, monkeypatch):
    monkeypatch.setattr("preannotate.sources.patterns.time_limit", lambda text: 0.05)
    add_batches(project, ["a" * 80 + "cb"])
    slow = RULE | {"pattern": "(a|aa)+b"}
    assert "took too long" in pages_as(lead).post(f"{PAGES}rules/new/", slow | {"form": "save"}).text
    assert client.post(f"{API}rules/", slow).status_code == 400
    assert not project.sources.filter(kind="rule").exists()


def test_the_type_table_takes_only_keys_that_can_match(project, lead, client, pages_as):
    def add(part, key):
        return pages_as(lead).post(f"{PAGES}types/", {"part": part, "key": key, "label": "1"}).status_code == 302

    assert [add("types", key) for key in ("gout", "T999", "Q12")] + [add("concepts", "gout")] == [False] * 4
    assert all(add("types", key) for key in ("disease or syndrome", "T047", "c04.588")) and add("concepts", "D9")
    table = client.get(f"{API}type-table/").json()
    assert (list(table["types"]), list(table["concepts"])) == (["T047", "C04.588"], ["D9"])


def test_a_whole_type_table_is_checked_as_a_row_is_but_an_earlier_one_comes_back(project, client):
    def put(**table):
        return client.put(f"{API}type-table/", table)

    with types.versioned_table(project).writing(None):
        types.replace_table(project, TypeTable({"of a deleted dictionary": "Drug"}))
    assert "“gout” is not" in put(types={"T047": "Disease", "gout": "Disease"}).text
    assert put(concepts={"gout": "Disease"}).status_code == 400
    assert put(types={"disease or syndrome": "Disease"}, terms={"gout": ""}).json()["types"] == {"T047": "Disease"}
    assert put(types={"of a deleted dictionary": "Drug"}).status_code == 200


def test_ticking_the_case_box_tries_a_token_pattern_anew(project):
    add_batches(project, ["Gout and gout"])
    rules = [Rule("Gout", "Disease", tokens=({"TEXT": "gout"},), ignore_case=ticked) for ticked in (False, True)]
    assert [trials.try_rule(project, rule=rule) for rule in rules] == [None, None]
    assert run_jobs() == []
    assert [trials.try_rule(project, rule=rule).matches for rule in rules] == [1, 2]
