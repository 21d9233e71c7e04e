"""Adjudicating concept ids, and training on them, by keys."""

import pytest
from playwright.sync_api import expect

from annotator import concept_names
from annotator.actions import schemes
from annotator.models import Gold
from annotator.text import Relation, Span
from annotator.text.edits import Edit
from curation.adjudication.adjudicating import start_adjudication
from tests.browser.desk import desk_of
from tests.curation.cast import INDUCES, add_other_kinds, ask_for_ids, built, judging, labelled
from tests.preannotate.concepts import support as codes
from tests.support import give, opened, run_jobs, save

TEXT = "gout on aspirin, rash, and gout"
GOUT, AGAIN, RASH, ASPIRIN = Span(0, 4, "1"), Span(27, 31, "1"), Span(17, 21, "1"), Span(8, 15, "2", concept="C")
NAMES = {"D1": "Podagra", "D2": "Gouty arthritis", "D3": "Exanthema"}


@pytest.fixture(autouse=True)
def _ids_with_names(project, monkeypatch):
    ask_for_ids(project, "optional")
    monkeypatch.setattr(concept_names, "LOOK_UPS", [lambda _, ids: {one: NAMES[one] for one in NAMES.keys() & ids}])


def coded(concept, *spans):
    return [span.replace(concept=concept) for span in spans]


def gold():
    return Gold.objects.settled().get().annotations


@pytest.mark.parametrize("blind", [True, False])
def test_enter_waits_for_each_disputed_id_and_one_key_settles_like_mentions(
    browse, project, lead, first, second, blind
):
    work = {first: [[*coded("D1", GOUT, AGAIN), *coded("D3", RASH)]], second: [[*coded("D2", GOUT, AGAIN), RASH]]}
    labelled(project, [TEXT], work)
    start_adjudication(project, adjudicators=[lead], blind=blind)
    desk = desk_of(browse, judging(lead)).press("Space Enter").sees("“gout” was given different concepts")
    desk.sees("Podagra", ".aside").sees("Gouty arthritis", ".aside")
    assert (first.username in desk.page.locator(".aside").inner_text()) != blind
    expect(desk.page.locator(".candidate", has_text="Given by an annotator")).to_have_count(2 if blind else 0)
    desk.press("w Enter").sees("Not everyone gave “rash” a concept").press("Space Enter").saved()
    assert [span.concept for span in gold().spans] == ["D2", "D3", "D2"]


@pytest.mark.parametrize("both", [True, False])
def test_the_links_of_an_id_that_is_passed_over_go_to_the_one_chosen(browse, project, lead, first, second, both):
    add_other_kinds(project)
    schemes.change_label(project, INDUCES, between="concepts")
    ours, theirs = (Relation(INDUCES, "C", concept) for concept in ("D1", "D2"))
    work = {first: [[*coded("D1", GOUT), ASPIRIN, ours]], second: [[*coded("D2", GOUT), ASPIRIN, *[theirs] * both]]}
    labelled(project, [TEXT], work)
    start_adjudication(project, adjudicators=[lead])
    desk = desk_of(browse, judging(lead))
    pool = desk.saved().annotations
    assert desk.press("w Control+z").saved().annotations == pool
    desk.press("Control+Shift+z Enter").saved()
    assert [one.bare() for one in gold().relations] == [theirs]


def test_a_choice_changes_no_agreed_id_and_passes_no_disputed_span(browse, project, lead, first, second):
    agreed, lone = coded("D3", AGAIN), Span(33, 37, "1")
    work = {first: [[*coded("D1", GOUT), *agreed, lone]], second: [[*coded("D2", GOUT), *agreed]]}
    labelled(project, [f"{TEXT}, gout"], work)
    start_adjudication(project, adjudicators=[lead], blind=False)
    desk_of(browse, judging(lead)).press("w").sees("1 span to decide").press("Backspace Enter").saved()
    assert [span.concept for span in gold().spans] == ["D2", "D3"]


def test_a_blind_pool_describes_each_given_id_alike_and_lists_none_of_the_linkers(
    browse, project, lead, first, second, monkeypatch
):
    monkeypatch.undo()
    codes.upload(project, codes.CODES)
    schemes.change_label(project, "1", vocabularies=("dictionary:codes",))
    assert run_jobs() == []
    labelled(project, ["cold"], {first: [coded(codes.COLD, GOUT)], second: [coded(codes.GOUT, GOUT)]})
    start_adjudication(project, adjudicators=[lead])
    rows = desk_of(browse, judging(lead)).page.locator(".candidates:not([data-loading]) .candidate")
    expect(rows.locator("code")).to_have_text(sorted([codes.COLD, codes.GOUT]))
    expect(rows.locator(".why")).to_have_text(["Given by an annotator"] * 2)
    expect(rows.filter(has_text=codes.GOUT)).to_contain_text("podagra", ignore_case=True)


def test_a_disputed_span_counts_its_ids_lists_nil_once_and_space_says_what_is_left(
    browse, project, lead, first, second
):
    labelled(project, [TEXT], {first: [[*coded("D1", GOUT), RASH]], second: [[*coded("NIL", GOUT), RASH]]})
    start_adjudication(project, adjudicators=[lead])
    desk = desk_of(browse, judging(lead)).sees("2 concepts", ".passage")
    expect(desk.page.locator(".candidate b")).to_have_text(["Podagra", "No concept fits"])
    desk.press("Space").sees("“gout” was given different concepts").press("w Enter").saved()
    assert [span.concept for span in gold().spans] == ["NIL", ""]


def test_a_trainee_sees_the_score_and_the_corrections_of_a_long_text_at_once(browse, project, first, second, person):
    before = "Nothing of note was seen that day. " * 80
    gout, rash = (one.replace(start=one.start + len(before), end=one.end + len(before)) for one in (GOUT, RASH))
    right = [[*coded("D1", gout), rash]]
    batch = labelled(project, [before + TEXT], {first: right, second: right})
    built(project)
    [training] = give([batch], person("trainee", project), purpose="training")
    save(*opened(training), "edit", Edit(None, *coded("D2", gout)))
    desk = desk_of(browse, training).press("Tab Enter")
    for words in ("Your score: 40 of 100", "“gout” is Podagra", "Missed: “rash”"):
        expect(desk.page.locator(".desk").get_by_text(words)).to_be_in_viewport(ratio=1)
    desk.sees("“gout” is Podagra · D1", ".aside").sees("✗ gold: Podagra", ".mark.wrong")


def test_a_trainee_reads_the_right_concept_beside_their_own(browse, project, first, second, person):
    batch = labelled(project, [TEXT], {first: [coded("D1", GOUT)], second: [coded("D1", GOUT)]})
    built(project)
    [training] = give([batch], person("trainee", project), purpose="training")
    save(*opened(training), "edit", Edit(None, *coded("D2", GOUT)))
    desk = desk_of(browse, training).press("Enter")
    desk.sees("“gout” is Podagra · D1. You chose Gouty arthritis · D2.").sees("Your score: 50 of 100")
