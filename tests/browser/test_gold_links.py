"""Adjudicating links and categories, and training on them, by keys."""

import pytest

from annotator.actions import schemes
from annotator.models import Gold
from annotator.text import Annotations, Relation
from curation.adjudication.adjudicating import start_adjudication
from tests.browser.desk import desk_of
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
)
from tests.support import give, opened

TEXT = "severe gout on aspirin, then rash"
GOUT, SEVERE_GOUT, RASH = (mark(TEXT, words, "1") for words in ("gout", "severe gout", "rash"))
ASPIRIN = mark(TEXT, "aspirin", "2")
TREATED, CAUSED = link(TREATS, ASPIRIN, GOUT), link(CAUSES, ASPIRIN, RASH)


@pytest.fixture(autouse=True)
def _other_kinds(project):
    add_other_kinds(project)


def gold_is(*annotations):
    return Gold.objects.settled().get().annotations.bare() == Annotations.of(annotations)


def test_each_dispute_takes_one_key_and_votes_follow_a_link_to_the_span_that_stays(
    browse, project, lead, first, second, person
):
    work = {
        first: [[GOUT, ASPIRIN, RASH, TREATED, CAUSED, YES]],
        second: [[GOUT, ASPIRIN, RASH, TREATED, CAUSED.reversed(), YES]],
        person("third", project): [[SEVERE_GOUT, ASPIRIN, RASH, link(TREATS, ASPIRIN, SEVERE_GOUT), CAUSED, NO]],
    }
    labelled(project, [TEXT], work)
    start_adjudication(project, adjudicators=[lead], blind=False)
    desk = desk_of(browse, judging(lead)).sees("1 span to decide. 1 link to decide. 1 category to decide.")
    desk.press("Space").sees("Not marked by second.").sees("aspirin causes rash · 2/3")
    desk.press("Space").sees("Not marked by third.").press("Space").sees("Nothing left to settle")
    desk.press("Enter").saved()
    assert gold_is(GOUT, ASPIRIN, RASH, TREATED, CAUSED, YES)


@pytest.mark.parametrize("keys", ["Space", "Tab Backspace"])
def test_the_links_of_a_dropped_rival_go_over_to_the_span_that_stays(keys, browse, project, lead, first, second):
    labelled(project, [TEXT], {first: [[GOUT, ASPIRIN, TREATED]], second: [[SEVERE_GOUT, ASPIRIN]]})
    start_adjudication(project, adjudicators=[lead])
    desk = desk_of(browse, judging(lead))
    pool = desk.saved().annotations
    assert desk.press(f"{keys} Control+z").saved().annotations == pool
    desk.press("Control+Shift+z Enter").saved()
    assert gold_is(SEVERE_GOUT, ASPIRIN, link(TREATS, ASPIRIN, SEVERE_GOUT))


def test_a_relation_between_concepts_goes_over_to_the_concept_of_the_span_that_stays(
    browse, project, lead, first, second
):
    schemes.change_label(project, INDUCES, between="concepts")
    gout, severe, aspirin = GOUT.replace(concept="D1"), SEVERE_GOUT.replace(concept="D2"), ASPIRIN.replace(concept="C")
    labelled(project, [TEXT], {first: [[gout, aspirin, Relation(INDUCES, "C", "D1")]], second: [[severe, aspirin]]})
    start_adjudication(project, adjudicators=[lead], blind=False)
    desk_of(browse, judging(lead)).press("Space").sees("1 link to decide").press("Space Enter").saved()
    assert gold_is(severe, aspirin, Relation(INDUCES, "C", "D2"))


def test_a_blind_adjudicator_settles_rival_links_and_categories_before_finishing(browse, project, lead, first, second):
    also = link(CAUSES, ASPIRIN, GOUT)
    labelled(project, [TEXT], {first: [[GOUT, ASPIRIN, TREATED, YES]], second: [[GOUT, ASPIRIN, also, NO]]})
    start_adjudication(project, adjudicators=[lead])
    desk = desk_of(browse, judging(lead)).press("Enter").sees("Some links still have a rival")
    desk.press(f"{project.scheme.by_reference[TREATS].key} Tab Space Enter").sees("Only one of these categories")
    desk.press(f"{project.scheme.by_reference[NO.label].key} Enter").saved()
    assert gold_is(GOUT, ASPIRIN, TREATED, also, NO)


def test_enter_goes_to_the_first_rival_and_a_link_that_stays_is_not_called_removed(
    browse, project, lead, first, second
):
    longer = [SEVERE_GOUT, ASPIRIN, RASH, link(TREATS, ASPIRIN, SEVERE_GOUT)]
    labelled(project, [TEXT], {first: [[GOUT, ASPIRIN, RASH, TREATED]], second: [longer]})
    start_adjudication(project, adjudicators=[lead])
    desk = desk_of(browse, judging(lead)).click("rash").press("Enter").sees("Some spans still have a rival")
    desk.press("Space").sees("Remove what is wrong")
    assert desk.page.get_by_text("This removed").count() == 0
    desk.press("Enter").saved()
    assert gold_is(*longer)


def test_a_consensus_tells_which_links_and_categories_the_other_recorded(browse, project, lead, first, second, person):
    works = [GOUT, ASPIRIN, TREATED, YES], [GOUT, ASPIRIN, NO]
    labelled(project, [TEXT], {first: [works[0]], second: [works[1]]})
    judges = [lead, person("judge", project)]
    start_adjudication(project, adjudicators=judges)
    for judge, own in zip(judges, works, strict=True):
        finish_with(*opened(judging(judge)), own)
    one, two = (desk_of(browse, judging(judge, "consensus")) for judge in judges)
    one.sees("aspirin treats gout · lead").press("Space Space Enter a Enter").saved()
    two.press("Backspace Backspace Enter b Enter").sees("Only theirs has: “aspirin treats gout”, Yes.").sees(
        "Only yours has: No."
    )
    assert gold_is(*works[0])


def test_a_trainee_sees_missed_and_extra_links_and_categories(browse, project, first, second, person):
    right = [GOUT, ASPIRIN, RASH, TREATED, YES]
    batch = labelled(project, [TEXT], {first: [right], second: [right]})
    built(project)
    [training] = give([batch], person("new", project), purpose="training", condition="scratch")
    finish_with(*opened(training), [GOUT, ASPIRIN, RASH, CAUSED, YES])
    desk = desk_of(browse, training).press("ArrowUp").sees("Your score: 80 of 100")
    desk.sees("aspirin treats gout · missed", ".lesson").sees("Yes · ✓", ".lesson").sees(
        "causes rash · not in the gold"
    )
