"""The gold obeys the overlap rule after the labels change too."""

import pytest

from annotator.actions import schemes
from annotator.models import Gold
from curation.adjudication.adjudicating import start_adjudication
from tests.curation.cast import built, gold_of, judging, labelled, mark
from tests.support import finish, opened, run_jobs

TEXT = "HIV fever on aspirin"
FEVER, HIV, ASPIRIN = mark(TEXT, "HIV fever", "1"), mark(TEXT, "HIV", "3"), mark(TEXT, "aspirin", "2")
ALL = [HIV, FEVER, ASPIRIN]


def adjudicate(project, judge, spans, documents):
    start_adjudication(project, adjudicators=[judge], documents=documents)
    finish(*opened(judging(judge)), spans)


@pytest.fixture
def gold(project, first, second):
    labelled(project, [TEXT], {first: [ALL], second: [ALL]})

    def read():
        assert run_jobs() == []
        return gold_of(project)[TEXT]

    return read


def test_a_merge_sends_adjudicated_gold_that_now_clashes_back_to_people_and_no_rule(project, gold, judges):
    adjudicate(project, judges[0], ALL, "shared")
    schemes.merge_label(project, "3", into="2")
    assert gold() == ("undecided", ["aspirin"])
    built(project, drop_undecided=True)
    assert gold() == ("undecided", ["aspirin"])
    adjudicate(project, judges[1], [FEVER, ASPIRIN], "differing")
    assert gold() == ("adjudicated", ["HIV fever", "aspirin"])


def test_the_adjudicators_decision_returns_when_the_rule_is_loosened_again(project, gold, judges):
    adjudicate(project, judges[0], ALL, "shared")
    schemes.change_label(project, "3", overlap="none")
    assert gold() == ("undecided", ["aspirin"])
    schemes.change_label(project, "3", overlap="any")
    assert gold() == ("adjudicated", ["HIV", "HIV fever", "aspirin"])


def test_a_decision_stays_with_the_adjudicators_whatever_its_note_says(project, gold, judges):
    adjudicate(project, judges[0], ALL, "shared")
    schemes.change_label(project, "3", overlap="none")
    assert gold() == ("undecided", ["aspirin"])
    Gold.objects.update(note="Other words.")
    built(project, drop_undecided=True)
    assert gold() == ("undecided", ["aspirin"])


def test_gold_by_rule_is_voted_on_again_after_a_merge(project, first, second):
    labelled(project, [TEXT], {first: [[ASPIRIN]], second: [[ASPIRIN.replace(label="1")]]})
    built(project, drop_undecided=True)
    assert gold_of(project)[TEXT] == ("rule", [])
    schemes.merge_label(project, "2", into="1")
    assert run_jobs() == []
    assert gold_of(project)[TEXT] == ("rule", ["aspirin"])


def test_what_was_adjudicated_under_a_merge_is_out_of_date_once_that_is_undone(project, gold, judges):
    schemes.merge_label(project, "2", into="1")
    adjudicate(project, judges[0], None, "shared")
    schemes.undo_merge(project, "2")
    assert (gold()[0], Gold.objects.settled().count()) == ("adjudicated", 0)


def test_gold_by_rule_is_reopened_only_by_a_change_that_breaks_it(project, gold):
    built(project)
    schemes.merge_label(project, "2", into="1")
    assert gold() == ("rule", ["HIV", "HIV fever", "aspirin"])
    schemes.merge_label(project, "3", into="1")
    assert gold() == ("undecided", ["aspirin"])
