"""A differing concept id is a disagreement, in the labels that ask for one."""

import pytest

from annotator.actions import schemes
from annotator.models import Gold
from annotator.text import Annotations, Label, Relation
from annotator.text.edits import Edit
from curation.adjudication.adjudicating import start_adjudication
from tests.curation.cast import ask_for_ids, built, figure_rows, judging, labelled, mark, released, sent
from tests.support import finish, give, opened, run_jobs, save

TEXT = "severe gout on aspirin"
GOUT, SEVERE_GOUT, ASPIRIN = mark(TEXT, "gout", "1"), mark(TEXT, "severe gout", "1"), mark(TEXT, "aspirin", "2")
ONE, OTHER = "MESH:D006073", "MESH:D015210"


@pytest.fixture
def gave(project, first, second, person):
    """Has one document labelled by as many people as there are ids."""

    def label(*ids):
        people = first, second, person("third", project)
        return labelled(project, [TEXT], {who: [[GOUT.replace(concept=one)]] for who, one in zip(people, ids)})  # noqa: B905

    return label


def gold():
    found = Gold.objects.get()
    return found.origin, [span.concept for span in found.annotations.spans]


def choose(sheet, concept):
    span = sheet.annotations.spans[0]
    assert save(sheet, "edit", Edit(span, span.replace(concept=concept))).status == "applied"


def test_a_majority_id_wins_however_it_is_written(project, gave):
    ask_for_ids(project, "optional")
    gave(f"{ONE}|{OTHER}", f"{OTHER}|{ONE}", ONE)
    built(project)
    assert gold() == ("rule", [f"{ONE}|{OTHER}"])
    assert Gold.objects.get().annotations.spans[0].reason.endswith("2 of 3 gave this concept id")


@pytest.mark.parametrize(
    ("ids", "drop", "reason"),
    [
        ((ONE, OTHER), False, "concept ids tie"),
        ((ONE, OTHER), True, "required but empty"),
        (("", ""), False, "required but empty"),
    ],
)
def test_a_tie_or_a_missing_required_id_leaves_the_document_undecided(project, gave, ids, drop, reason):
    gave(*ids)
    ask_for_ids(project, "required")
    counts = built(project, drop_undecided=drop)["spans"]
    assert (gold(), [row["reason"] for row in counts if row["standing"] == "undecided"]) == (
        ("undecided", [""]),
        [reason],
    )


@pytest.mark.parametrize("way", ["rule", "differing", "shared"])
def test_gold_keeps_the_words_for_each_of_several_ids(project, first, second, lead, way):
    ask_for_ids(project, "optional")
    both = SEVERE_GOUT.replace(concept=f"{ONE}|{OTHER}")
    batch = labelled(project, [TEXT], {first: [[both]], second: [[both]]})
    batch.worksheets.filter(user=second).update(annotations=Annotations((both.replace(parts=("severe", "gout")),)))
    if way == "rule":
        built(project)
    elif start_adjudication(project, adjudicators=[lead], documents=way).documents:
        finish(*opened(judging(lead)))
    assert Gold.objects.get().annotations.spans[0].parts == ("severe", "gout")


def test_unanimous_gold_follows_a_label_that_asks_for_ids_or_stops(project, gave, lead):
    gave(ONE, "")
    assert start_adjudication(project, adjudicators=[lead]).unanimous == 1
    for setting, expected in (("optional", ("undecided", [])), ("", ("rule", [ONE]))):
        ask_for_ids(project, setting)
        assert (run_jobs(), gold()) == ([], expected)


def test_a_blind_adjudicator_is_given_the_ids_alone_and_must_choose(project, first, second, lead, api_as):
    ask_for_ids(project, "optional")
    drug = ASPIRIN.replace(concept="MESH:D001241")
    labelled(
        project, [TEXT], {who: [[GOUT.replace(concept=one), drug]] for who, one in ((first, OTHER), (second, ONE))}
    )
    assert start_adjudication(project, adjudicators=[lead]).documents == 1
    [entry] = sent(api_as(lead), judging(lead))["extra"]["spans"]
    assert (entry["concepts"], "marks" in entry) == ([ONE, OTHER], False)
    [sheet] = opened(judging(lead))
    assert [span.concept for span in sheet.annotations.spans] == ["", ""]
    assert "“gout” was given different concept ids" in save(sheet, "submit").reason
    choose(sheet, OTHER)
    finish(sheet)
    assert gold() == ("adjudicated", [OTHER, drug.concept])


def test_a_decision_that_passed_over_differing_ids_is_open_while_the_label_asks_for_them(project, gave, lead):
    gave(ONE, OTHER)
    start_adjudication(project, adjudicators=[lead])
    finish(*opened(judging(lead)))
    for setting, origin in (("optional", "undecided"), ("", "adjudicated")):
        ask_for_ids(project, setting)
        assert (run_jobs(), gold()) == ([], (origin, [""]))


def test_adjudicators_who_choose_different_ids_need_a_consensus(project, gave, lead, person):
    ask_for_ids(project, "optional")
    gave(ONE, OTHER)
    judges = lead, person("judge", project)
    start_adjudication(project, adjudicators=judges)
    for judge, concept in zip(judges, (ONE, "NIL"), strict=True):
        choose(sheet := opened(judging(judge))[0], concept)
        finish(sheet)
    [sheet] = opened(judging(lead, "consensus"))
    assert "different concept ids" in save(sheet, "submit", note="Agreed.").reason
    choose(sheet, ONE)
    save(sheet, "submit", note="Agreed.")
    assert gold() == ("adjudicated", [ONE])


@pytest.mark.parametrize(
    ("span", "concept", "f"), [(GOUT, "D006073", 1), (GOUT, OTHER, 0.5), (SEVERE_GOUT, OTHER, 0.5)]
)
def test_a_trainee_is_shown_a_wrong_id_and_it_lowers_the_score(project, gave, person, api_as, span, concept, f):
    ask_for_ids(project, "required")
    batch, trainee = gave(ONE, ONE), person("trainee", project)
    built(project)
    [training] = give([batch], trainee, purpose="training")
    finish(*opened(training), [span.replace(concept=concept)])
    extra = sent(api_as(trainee), training)["extra"]
    assert (extra["f"], [one["gold"]["concept"] for one in extra["ids"]["wrong"]]) == (f, [ONE] * (f < 1))


def test_scores_and_the_data_sheet_give_the_ids_beside_the_spans(project, gave, lead, api_as, pages_as):
    ask_for_ids(project, "required")
    gave(ONE, ONE, OTHER)
    built(project)
    scores = figure_rows(api := api_as(lead), "against-gold")
    assert [(row["f"], row["concepts_f"]) for row in scores[:3]] == [(1, 1), (1, 1), (1, 0)]
    released(api)
    release = project.releases.get()
    assert release.data_sheet["concepts"]["agreement"]["value"] == pytest.approx(1 / 3)
    assert (
        "| Disease | 1 | 33.3 | 33.3 |"
        in api.get(f"/api/v1/projects/trial/gold/releases/{release.id}/data-sheet/").content.decode()
    )


def test_a_lead_is_told_of_gold_that_is_hidden_from_them(project, gave, lead, pages_as):
    batch = gave(ONE, ONE)
    built(project)
    give([batch], lead)
    page = pages_as(lead).get("/p/trial/gold/documents/").content.decode()
    assert ("The gold of 1 document is hidden" in page, "No gold yet" in page) == (True, False)


def data_sheet(project, api):
    released(api)
    return api.get(f"/api/v1/projects/trial/gold/releases/{project.releases.get().id}/data-sheet/").text


@pytest.mark.parametrize(
    ("asked", "ids", "cause"),
    [
        ("optional", (ONE, OTHER), "concept ids tie"),
        ("", (ONE, OTHER), "concept ids tie"),
        ("optional", ("", ""), "none was given"),
        ("optional", (ONE, ONE), None),
        ("", ("", ""), None),
    ],
)
def test_spans_that_are_kept_without_an_id_are_counted(project, gave, lead, pages_as, api_as, asked, ids, cause):
    ask_for_ids(project, asked)
    gave(*ids)
    for preview in (True, False):
        assert built(project, drop_undecided=True, preview=preview).get("spans_without_id") == (cause and {cause: 1})
        page = pages_as(lead).get("/p/trial/gold/", follow=True).text
        assert (f"<b>1</b> span kept without a concept id: {cause}." in page) == bool(cause)
    assert (f"| Spans kept without a concept id: {cause} | 1 |" in data_sheet(project, api_as(lead))) == bool(cause)


def test_ids_that_no_label_asks_for_tie_as_ids(project, gave):
    gave(ONE, OTHER)
    assert [row["reason"] for row in built(project)["spans"] if row["standing"] == "undecided"] == ["concept ids tie"]


def test_the_data_sheet_and_the_report_name_and_credit_the_vocabularies(project, gave, lead, api_as, pages_as):
    for label, vocabulary in (("1", "mesh-diseases"), ("2", "mesh-chemicals")):
        schemes.change_label(project, label, vocabularies=(vocabulary,))
    gave(ONE, ONE)
    built(project)
    for text in (data_sheet(project, api_as(lead)), pages_as(lead).get("/p/trial/report.html").text):
        assert "Disease uses the vocabulary “Diseases, signs and symptoms (MeSH)”" in text
        assert text.count("MeSH 2024, courtesy of the U.S. National Library of Medicine") == 1


@pytest.mark.parametrize("directed", [True, False])
def test_relations_between_concepts_agree_however_the_ids_are_written(
    project, first, second, lead, api_as, pages_as, directed
):
    schemes.add_labels(project, [Label("Induces", kind="relation", between="concepts", directed=directed)])
    batch, drug = labelled(project, [TEXT], {first: [[GOUT]], second: [[GOUT]]}), "MESH:D001241"
    for who, gout in ((first, "D006073"), (second, ONE)):
        own = [GOUT.replace(concept=gout), ASPIRIN.replace(concept=drug), Relation("4", drug, gout)]
        batch.worksheets.filter(user=who).update(annotations=Annotations.of(own))
    assert figure_rows(api_as(lead), "headline", layer="relations", match="strict")[1]["value"] == 1
    page = pages_as(lead).get("/p/trial/compare/").text
    assert ("1 relation" in page, "not everyone has" in page) == (True, False)
    assert start_adjudication(project, adjudicators=[lead]).unanimous == 1
    built(project)
    assert gold() == ("rule", [ONE, drug])
    assert [one.ends for one in Gold.objects.get().annotations.relations] == [(drug, ONE)]
