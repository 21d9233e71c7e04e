"""Relations and categories on their way from finished work to a release."""

import pytest

from annotator.actions import category_groups, projects, schemes
from annotator.jobs import run_job
from annotator.models import Gold
from annotator.text import Annotations, Category, Group, Label, Relation
from annotator.text.edits import Edit
from annotator.text.layers import layers_of
from curation.adjudication.adjudicating import start_adjudication
from curation.gold.by_rule import start_build
from metrics.counts import marking, recounting
from metrics.measures.counting import COLUMNS
from metrics.models import Block
from tests.curation.cast import (
    CAUSES,
    INDUCES,
    NO,
    TREATS,
    YES,
    add_other_kinds,
    built,
    finish_with,
    judging,
    labelled,
    link,
    mark,
    sent,
)
from tests.support import finish, give, lines, opened, run_jobs, save

TEXT = "severe gout on aspirin"
GOUT, SEVERE_GOUT, ASPIRIN = mark(TEXT, "gout", "1"), mark(TEXT, "severe gout", "1"), mark(TEXT, "aspirin", "2")
SPANS = [GOUT, ASPIRIN]
TREATED, CAUSED = link(TREATS, ASPIRIN, GOUT), link(CAUSES, ASPIRIN, GOUT)
API = "/api/v1/projects/trial"


@pytest.fixture(autouse=True)
def _other_kinds(project):
    add_other_kinds(project)


def standing():
    """The only document's origin, or None if it is out of date, and its gold beside the spans."""
    gold = Gold.objects.with_currency().get()
    return gold.origin if gold.is_current else None, list(gold.annotations.bare().all[len(gold.annotations.spans) :])


def test_the_preview_the_list_and_the_api_show_every_layer(project, lead, first, second, third, api_as, pages_as):
    agreed = [*SPANS, TREATED, YES]
    labelled(project, [TEXT], {first: [agreed], second: [agreed], third: [[*SPANS, CAUSED, NO]]})
    result = built(project)
    assert {"standing": "in", "label": "Treats", "reason": "majority", "relations": 1} in result["relations"]
    assert {"standing": "out", "label": "No", "reason": "minority", "categories": 1} in result["categories"]
    assert pages_as(lead).get("/p/trial/gold/", follow=True).text.count("<th>Relation</th>") == 2
    assert "<b>aspirin → gout</b>, Treats." in pages_as(lead).get("/p/trial/gold/documents/").text
    [listed] = api_as(lead).get(f"{API}/gold/documents/").json()["results"]
    assert listed["relations"] == [{"label": "Treats", "head": 1, "tail": 0, "reason": "majority: 2 of 3 annotators"}]
    assert listed["categories"] == [{"label": "Yes", "reason": "majority: 2 of 3 annotators"}]


def test_unanimity_covers_every_layer(project, lead, first, second):
    whole = [*SPANS, TREATED, YES]
    labelled(project, [TEXT, f"{TEXT}.", f"{TEXT}!"], {first: [whole] * 3, second: [whole, [*SPANS, YES], whole[:-1]]})
    handed = start_adjudication(project, adjudicators=[lead])
    assert (handed.unanimous, handed.documents, standing()) == (1, 2, ("rule", [TREATED, YES]))


def test_a_blind_pool_is_the_same_whoever_made_its_links_and_categories(project, lead, first, second, third, api_as):
    teams = [
        {first: [[*SPANS, TREATED, CAUSED, YES]], second: [[*SPANS, TREATED, YES]], third: [[GOUT, NO]]},
        {first: [[*SPANS, CAUSED, NO]], second: [[*SPANS, TREATED, YES]]},
    ]
    pools = []
    for team in teams:
        start_adjudication(project, adjudicators=[lead], batches=[labelled(project, [TEXT], team).number])
        sheet = sent(api_as(lead), judging(lead))
        pools.append([sheet[part] for part in ("spans", "relations", "categories", "extra")])
    assert pools[0] == pools[1]
    assert [len(part) for part in pools[0][:3]] == [2, 2, 2]


def test_finishing_is_refused_while_rivals_remain(project, lead, first, second):
    labelled(project, [TEXT], {first: [[*SPANS, TREATED, YES]], second: [[*SPANS, CAUSED, NO]]})
    start_adjudication(project, adjudicators=[lead])
    [sheet] = opened(judging(lead))
    assert "The categories “Yes” and “No” cannot both stay" in save(sheet, "submit").reason
    save(sheet, "edit", Edit(NO, None))
    assert "“aspirin → gout” still has rival links" in save(sheet, "submit").reason
    assert save(sheet, "submit", gesture="keep rivals").status == "applied"
    assert standing() == ("adjudicated", [TREATED, CAUSED, YES])


def test_a_blind_pool_has_concepts_where_relations_join_them(project, lead, first, second, api_as):
    schemes.change_label(project, INDUCES, between="concepts")
    gout, other, aspirin = GOUT.replace(concept="D1"), GOUT.replace(concept="D2"), ASPIRIN.replace(concept="C1")
    induces = Relation(INDUCES, "C1", "D1")
    labelled(project, [TEXT], {first: [[gout, aspirin, induces]], second: [[other, aspirin]]})
    start_adjudication(project, adjudicators=[lead])
    assert [one["concepts"] for one in sent(api_as(lead), judging(lead))["extra"]["spans"]] == [["D1", "D2"]]
    [sheet] = opened(judging(lead))
    assert sheet.annotations == Annotations.of([GOUT, aspirin, induces])
    save(sheet, "edit", Edit(GOUT, gout))
    finish(sheet)
    assert Gold.objects.settled().get().annotations.bare() == Annotations.of([gout, aspirin, induces])


def test_adjudicators_who_differ_only_in_a_link_come_to_a_consensus(project, first, second, judges, api_as):
    labelled(project, [TEXT], {first: [[*SPANS, TREATED, YES]], second: [[*SPANS, YES]]})
    start_adjudication(project, adjudicators=judges)
    for judge, links in zip(judges, ([TREATED], []), strict=True):
        finish_with(*opened(judging(judge)), [*SPANS, *links, YES])
    together = judging(judges[1], "consensus")
    [disputed] = sent(api_as(judges[1]), together)["extra"]["relations"]
    assert disputed["marks"] == [{"by": "judge one"}]
    assert save(*opened(together), "submit", note="It is given for it.").status == "applied"
    assert standing() == ("adjudicated", [TREATED, YES])


@pytest.mark.parametrize("gone", [TREATED, YES])
def test_gold_follows_a_change_of_only_a_link_or_a_category(gone, project, first, second):
    whole = [*SPANS, TREATED, YES]
    labelled(project, [TEXT], {first: [whole], second: [whole]})
    built(project)
    save(first.worksheets.get(), "edit", Edit(gone, None))
    assert standing()[0] is None
    run_jobs()
    assert standing() == ("undecided", [one for one in (TREATED, YES) if one != gone])


def test_gold_follows_a_change_of_direction_and_a_merge(project, first, second):
    labelled(project, [TEXT], {first: [[*SPANS, CAUSED]], second: [[*SPANS, link(INDUCES, GOUT, ASPIRIN)]]})
    built(project)
    schemes.merge_label(project, INDUCES, into=CAUSES)
    for directed, outcome in ((False, ("rule", [CAUSED.reversed()])), (True, ("undecided", []))):
        run_jobs()
        schemes.change_label(project, CAUSES, directed=directed)
        assert standing()[0] is None
        run_jobs()
        assert standing() == outcome


def test_a_decision_is_out_of_date_once_a_link_behind_it_changes(project, lead, first, second):
    labelled(project, [TEXT], {first: [[*SPANS, TREATED]], second: [SPANS]})
    start_adjudication(project, adjudicators=[lead])
    finish(*opened(judging(lead)))
    save(second.worksheets.get(), "edit", Edit(None, CAUSED))
    run_jobs()
    assert standing() == (None, [TREATED])


def test_a_decision_waits_while_a_group_is_required_that_it_leaves_empty(project, lead, first, second):
    labelled(project, [TEXT], {first: [[*SPANS, TREATED]], second: [SPANS]})
    start_adjudication(project, adjudicators=[lead])
    finish(*opened(judging(lead)))
    for required, origin in ((True, "undecided"), (False, "adjudicated")):
        category_groups.change_group(project, YES.label, required=required)
        run_jobs()
        assert standing() == (origin, [TREATED])


def test_a_trainee_is_scored_on_links_and_categories(project, first, second, third, api_as):
    right = [*SPANS, TREATED, YES]
    batch = labelled(project, [TEXT], {first: [right], second: [right]})
    built(project)
    [training] = give([batch], third, purpose="training", condition="scratch")
    assert sent(api_as(third), training)["extra"] is None
    finish_with(*opened(training), [SEVERE_GOUT, ASPIRIN, link(TREATS, ASPIRIN, SEVERE_GOUT), NO])
    told = sent(api_as(third), training)["extra"]
    assert [told[name] for name in ("exact", "partial", "missed", "extra", "f")] == [1, 2, 1, 1, 0.75]
    assert [len(told["relations"][verdict]) for verdict in ("right", "missed", "extra")] == [1, 0, 0]
    assert told["categories"] == {"right": [], "missed": [{"label": YES.label}], "extra": [{"label": NO.label}]}


def release_of(api, slug="trial"):
    made = api.post(releases := f"/api/v1/projects/{slug}/gold/releases/", {"name": "1.0"}).json()
    assert run_jobs() == []
    return f"{releases}{made['id']}/"


def test_a_release_holds_and_describes_every_kind_whatever_becomes_of_the_scheme(
    project, lead, first, second, third, api_as, pages_as
):
    agreed, api = [*SPANS, TREATED, YES], api_as(lead)
    labelled(project, [TEXT], {first: [agreed], second: [agreed], third: [[GOUT, NO]]})
    built(project)
    address = release_of(api)
    schemes.change_label(project, TREATS, name="Helps", directed=False)
    split = api.post(f"{address}files/", {"to": "jsonl", "seed": 2}).json()
    run_jobs()
    [line] = lines(api.get(f"{address}files/{split['id']}/"))
    assert [(one["label"], one["head"], one["tail"]) for one in line["relations"]] == [("Treats", 1, 0)]
    sheet = api.get(address).json()["sheet"]
    assert [one["name"] for one in sheet["labels"]] == ["Disease", "Drug", "Abbreviation"]
    assert sheet["relations"]["agreement"]["value"] == pytest.approx(1 / 3)
    assert sheet["relations"]["agreement_on_shared_ends"]["value"] == 1
    assert sheet["categories"]["questions"][0]["kappa"]["value"] == pytest.approx(-0.5)
    text = api.get(f"{address}data-sheet/").getvalue().decode()
    assert "| Treats | from Drug to Disease | 1 |" in text
    assert "| Yes | Relevant (one of) | 1 |" in text
    assert ">Categories</th>" in pages_as(lead).get("/p/trial/gold/releases/").text


def test_a_project_with_only_categories_gets_to_a_release(admin, person, api_as):
    group = Group("Verdict", one_of=True, required=True)
    labels = [Label(name, kind="category", group=group) for name in ("Include", "Exclude")]
    screening = projects.create_project(None, name="Screening", slug="screening", labels=labels)
    one, other = (person(name, screening) for name in ("one", "other"))
    include, exclude = Category("1"), Category("2")
    labelled(screening, ["a trial", "a review"], {one: [[include], [include]], other: [[include], [exclude]]})
    assert built(screening, rule="drugsemantics")["documents"] == {"rule": 1, "undecided": 1}
    start_adjudication(screening, adjudicators=[one], documents="undecided")
    finish_with(*opened(judging(one)), [exclude])
    api = api_as(admin)
    address = release_of(api, "screening")
    assert api.get(address).json()["sheet"]["categories"]["by_reason"] == {"agreement": 1, "adjudicated": 1}
    assert "span" not in api.get(f"{address}data-sheet/").getvalue().decode().lower()


def test_new_gold_is_counted_alone_and_only_for_those_who_read_it(project, lead, first, second, api_as, monkeypatch):
    def counts():
        list(recounting.catch_up(project))
        tables = {(name, layer): recounting.stored(project, name, layer) for name in COLUMNS for layer in layers}
        return {key: facts.sums(facts.names) for key, facts in tables.items()}

    monkeypatch.setattr(marking, "FEW_DOCUMENTS", 1)
    layers, whole = layers_of(project.scheme), [*SPANS, TREATED, YES]
    labelled(project, [TEXT, f"{TEXT}.", f"{TEXT}!"], {first: [whole, SPANS, []], second: [whole, [GOUT], [NO]]})
    counts()
    run_job(start_build(project, rule="majority", preview=False).id)
    with monkeypatch.context() as no_work:
        no_work.delattr(recounting, "worked_documents")
        assert api_as(lead).get(f"{API}/figures/agreement-by-label/").json()["results"]
        assert recounting.due_blocks(project)
        assert len(api_as(lead).get(f"{API}/figures/against-gold/").json()["results"]) == 3
        assert not recounting.due_blocks(project)
    patched = counts()
    Block.objects.update(recipe="")
    assert patched == counts()
    assert patched["gold", "relations"]
