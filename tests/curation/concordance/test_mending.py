import pytest

from annotator.actions import deleting
from annotator.models import Gold, Job, Worksheet
from annotator.text import Annotations, Document, Relation, Span
from curation.concordance import previews
from curation.corrections import correcting, undoing
from curation.models import Correction
from tests.curation.cast import add_other_kinds, labelled, mark
from tests.curation.concordance.cast import API, GOUT, apply, found, gold, marked, preview, search
from tests.support import add_batches, give, run_jobs

ASPIRIN = "aspirin Drug"


@pytest.mark.parametrize(
    ("q", "action", "details", "changed", "passed_over"),
    [
        ("gout is:unmarked", "label", {"label": "Disease"}, {"c": [f"gout Disease {GOUT}"]}, {}),
        ("gout is:exact", "label", {"label": "Disease"}, {"d": [f"gout Disease {GOUT}"]}, {"same": 1}),
        ("gout", "resize", {}, {"b": [f"gout Disease {GOUT}"]}, {"same": 2, "no span": 1}),
        ("label:Drug", "resize", {"words": "gout as"}, {"d": ["gout as Drug"]}, {"no words": 1}),
        ("aspirin", "resize", {"words": "gout and aspirin"}, {}, {"overlap": 1}),
        ("aspirin", "concept", {"concept": "d001241"}, {"a": [f"Gout Disease {GOUT}", f"{ASPIRIN} MESH:D001241"]}, {}),
        ("acute", "concept", {}, {"b": ["acute gout Disease"]}, {}),
        ("label:Disease", "clear", {}, {"a": [ASPIRIN], "b": []}, {}),
    ],
)
def test_an_action_does_what_its_preview_says_and_is_undone_whole(
    api, project, lead, corpus, q, action, details, changed, passed_over
):
    before = gold(project)
    previewed = preview(api, q, action, **details)
    assert (previewed["changes"], previewed["passed_over"], gold(project)) == (len(changed), passed_over, before)
    if changed:
        correction = apply(api, previewed)
        assert (gold(project), apply(api, previewed)) == (before | changed, correction)
        undoing.undo(Correction.objects.get(), lead)
        assert gold(project) == before


def test_only_ticked_lines_change_or_all_but_those(api, project, corpus):
    a, b, _, d = (one["key"] for one in search(api, "gout")["results"])
    apply(api, preview(api, "gout", "clear", lines=[b]))
    assert found(api, "gout label:Disease") == ["a Gout exact Disease"]
    assert preview(api, "gout", "clear", lines=[b, d])["passed_over"] == {"changed": 1}
    apply(api, preview(api, "gout", "clear", besides=[a]))
    assert found(api, "gout is:exact") == ["a Gout exact Disease"]
    assert preview(api, "gout", "clear", lines=[])["changes"] == 0


def test_an_attribute_is_set_where_the_label_has_it(api, corpus):
    previewed = preview(api, "gout is:exact", "attribute", attribute="severity", value="mild")
    apply(api, previewed)
    assert (previewed["passed_over"], len(found(api, "attribute:severity=mild"))) == ({"no attribute": 1}, 1)


def test_pieces_of_a_phrase_become_one_span(api, project):
    add_batches(project, [marked("x", "renal failure", ("renal", "Disease"), ("failure", "Disease"))], spans_as="gold")
    apply(api, preview(api, "renal failure", "resize"))
    assert gold(project) == {"x": ["renal failure Disease"]}


def test_relations_follow_their_ends_and_the_preview_says_so(api, project):
    add_other_kinds(project)
    drug, gout = Span(0, 7, "Drug", concept="X:1"), Span(12, 22, "Disease", concept="X:2")
    linked = Annotations.of([drug, gout, Relation("Treats", drug.key, gout.key), Relation("Causes", "X:1", "X:2")])
    add_batches(project, [Document("x", "aspirin for acute gout").annotated(linked)], spans_as="gold")

    def relations_after(action, **details):
        previewed = preview(api, "gout", action, **details)
        apply(api, previewed)
        tails = [one.tail for one in Gold.objects.get().annotations.relations]
        return previewed["relations_moved"], previewed["relations_removed"], set(tails)

    resized = (((18, 22),), "1")
    assert relations_after("resize") == (1, 0, {resized, "X:2"})
    assert relations_after("concept", concept="X:3") == (1, 0, {resized, "X:3"})
    assert relations_after("clear") == (0, 2, set())


def test_peoples_work_stays_theirs(api, project, first):
    labelled(project, ["gout", "more gout"], {first: [[mark("gout", "gout", "1")], []]})
    add_batches(project, ["gout that nobody has labelled"])
    work = list(Worksheet.objects.order_by("id").values())
    previewed = preview(api, "gout", "label", label="Disease")
    apply(api, previewed)
    assert previewed["passed_over"] == {"same": 1, "no gold": 1}
    assert (gold(project), list(Worksheet.objects.order_by("id").values())) == ({"d0-2": ["gout Disease"]}, work)
    assert [one["layer"] for one in search(api, "gout is:exact")["results"]] == ["work", "gold"]


@pytest.mark.parametrize(
    ("typed", "status"), [("cotinine", 400), ("type 2 diabetes", 400), ("rs123", 201), ("NIL", 201)]
)
def test_a_name_is_not_taken_for_a_concept_id(api, project, typed, status):
    add_batches(project, [Document("a", "gout, flu", (Span(6, 9, "Disease", concept="rs123"),))], spans_as="gold")
    response = api.post(f"{API}previews/", {"q": "flu", "action": "concept", "concept": typed})
    assert (response.status_code, "not a concept id" in response.text) == (status, status == 400)


def test_a_preview_that_was_overtaken_changes_nothing(api, project, lead, corpus, pages_as):
    late = preview(api, "gout", "clear")
    apply(api, preview(api, "acute", "label", label="Drug"))
    between = gold(project)
    assert api.post(f"{API}previews/{late['id']}/apply/").status_code == 409
    page = pages_as(lead).post(f"/p/trial/documents/previews/{late['id']}/apply/", follow=True)
    assert ("Here is a new preview" in page.text, "3 changes" in page.text, gold(project)) == (True, True, between)


def test_a_large_one_is_previewed_and_applied_by_jobs(api, project, lead, corpus, pages_as, monkeypatch):
    monkeypatch.setattr(previews, "AT_ONCE", 1)
    monkeypatch.setattr(correcting, "AT_ONCE", 1)
    client, before = pages_as(lead), gold(project)
    address = client.post("/p/trial/documents/previews/", {"q": "gout", "action": "clear"}).url
    assert "Working out what would change" in client.get(address).text
    assert (run_jobs(), "3 changes" in client.get(address).text) == ([], True)
    for _ in "12":
        assert "Correcting the gold" in client.post(f"{address}apply/", follow=True).text
    assert (Job.objects.filter(kind=correcting.JOB).count(), gold(project), run_jobs()) == (1, before, [])
    assert "You cleared 3 mentions of “gout”" in client.get(address, follow=True).text


def test_a_large_one_that_is_overtaken_fails_whole_and_can_be_previewed_again(
    api, project, lead, pages_as, monkeypatch
):
    monkeypatch.setattr(correcting, "AT_ONCE", 1)
    batches = add_batches(
        project, [marked(name, f"gout {name}", ("gout", "Drug")) for name in "xy"], spans_as="gold", batch_size=1
    )
    client, address = pages_as(lead), f"/p/trial/documents/previews/{preview(api, 'gout', 'clear')['id']}/"
    client.post(f"{address}apply/")
    deleting.delete_batches(project, batches=batches[1:])
    assert (len(run_jobs()), gold(project)) == (1, {"x": ["gout Drug"]})
    assert "Nothing was changed" in client.get(address).text
    assert "1 change to" in client.post(f"{address}again/", follow=True).text


def test_a_preview_is_its_authors_alone_and_forgets_what_they_are_then_given(api, api_as, admin, lead, corpus):
    address = f"{API}previews/{preview(api, 'gout', 'clear')['id']}/"
    assert api_as(admin).get(address).status_code == api_as(admin).post(f"{address}apply/").status_code == 404
    give(corpus, lead)
    assert (api.get(address).json()["results"], api.post(f"{address}apply/").status_code) == ([], 400)


@pytest.mark.parametrize(
    "body",
    [
        {"q": "", "action": "clear"},
        {"q": "gout", "action": "label", "label": "Virus"},
        {"q": "label:Drug", "action": "resize"},
        {"q": "gout", "action": "attribute", "attribute": "colour"},
    ],
)
def test_an_action_that_makes_no_sense_is_refused(api, corpus, body):
    assert api.post(f"{API}previews/", body).status_code == 400
