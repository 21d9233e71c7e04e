"""Gold is adjudicated for just as long as the adjudicators' worksheets say so, and neither overwrites the other."""

import pytest

from annotator.actions.reassigning import reassign
from annotator.models import Gold, State
from annotator.text.edits import Edit
from curation.adjudication.adjudicating import start_adjudication
from tests.curation.cast import built, exported, gold_of, judging, labelled, mark
from tests.support import finish, opened, run_jobs, save

TEXT = "gout on aspirin with flu"
GOUT, ASPIRIN, FLU = mark(TEXT, "gout", "1"), mark(TEXT, "aspirin", "2"), mark(TEXT, "flu", "1")


@pytest.fixture
def decide(project, first, second, judges):
    """Each adjudicator finishes with these spans. Gives their worksheets."""
    labelled(project, [TEXT], {first: [[GOUT]], second: [[GOUT, ASPIRIN]]})

    def alone(*decisions):
        start_adjudication(project, adjudicators=judges[: len(decisions)])
        sheets = [opened(judging(judge))[0] for judge in judges[: len(decisions)]]
        for sheet, spans in zip(sheets, decisions, strict=True):
            finish(sheet, spans)
        return sheets

    return alone


@pytest.fixture
def recorded(decide, judges):
    """Both have the consensus open, and the first has recorded it."""
    decide([GOUT], [GOUT, ASPIRIN])
    one, other = (opened(judging(judge, "consensus"))[0] for judge in judges)
    assert save(one, "submit", note="Both stay.").status == "applied"
    return one, other


@pytest.fixture
def settled(lead, api_as):
    return lambda: exported(api_as(lead))[0].get(TEXT)


def test_the_second_to_record_a_consensus_is_told_and_overwrites_nothing(recorded, settled):
    _, other = recorded
    save(other, "edit", Edit(ASPIRIN, None))
    for _ in range(2):
        outcome = save(other, "submit", note="Only gout.")
        assert (outcome.status, "judge one has already recorded" in outcome.reason) == ("refused", True)
    assert (settled(), Gold.objects.get().note) == (["gout", "aspirin"], "Both stay.")
    assert (other.state, other.annotations.spans, other.note) == (State.OPEN, (GOUT,), "Only gout.")


def test_the_second_may_then_replace_it_and_the_first_is_told_in_turn(recorded, settled):
    one, other = recorded
    save(other, "edit", Edit(ASPIRIN, None))
    assert save(other, "submit", note="Only gout.", replaces=one.id).status == "applied"
    assert (settled(), Gold.objects.get().note) == (["gout"], "Only gout.")
    assert "judge two has already recorded" in save(one, "edit", Edit(None, FLU)).reason
    assert (settled(), one.state, one.note) == (["gout"], State.OPEN, "Both stay.")


def test_the_second_may_keep_the_first_ones_record(recorded, settled):
    _, other = recorded
    save(other, "edit", Edit(ASPIRIN, None))
    save(other, "submit", note="Only gout.")
    save(other, "skip")
    assert (settled(), other.state) == (["gout", "aspirin"], State.WITHDRAWN)


def test_two_who_record_the_same_keep_both_notes(recorded):
    assert save(recorded[1], "submit", note="It is a drug.").status == "applied"
    assert Gold.objects.get().note == "Both stay. It is a drug."


@pytest.mark.parametrize("kind", ["skip", "unfinish"])
def test_an_adjudicator_who_takes_a_decision_back_unsettles_it(project, decide, settled, kind):
    [sheet] = decide([GOUT])
    save(sheet, kind)
    built(project, drop_undecided=True)
    assert settled() is None
    finish(sheet)
    assert settled() == ["gout"]


def test_a_change_after_both_agreed_calls_for_a_consensus(decide, settled, judges):
    one, _ = decide([GOUT], [GOUT])
    save(one, "edit", Edit(None, FLU))
    assert settled() is None
    assert opened(judging(judges[1], "consensus"))[0].annotations.spans == (GOUT, FLU)


def test_a_change_after_a_consensus_has_it_confirmed(recorded, settled, judges):
    one, other = recorded
    save(judging(judges[1]).worksheets.get(), "edit", Edit(None, FLU))
    for sheet in recorded:
        sheet.refresh_from_db()
    assert (settled(), one.state, other.state) == (None, State.OPEN, State.OPEN)
    assert save(one, "submit", note="Not flu.").status == "applied"
    assert settled() == ["gout", "aspirin"]


def test_only_looking_at_a_decision_again_changes_nothing(recorded, settled, judges):
    save(judging(judges[1]).worksheets.get(), "time", active_ms=500)
    assert settled() == ["gout", "aspirin"]


def test_a_consensus_that_is_skipped_after_all_is_unsettled(recorded, settled):
    save(recorded[0], "skip")
    assert settled() is None


def test_a_decision_that_is_handed_out_again_is_open_until_that_is_taken_back(project, decide, settled, judges):
    decide([GOUT])
    [again] = start_adjudication(project, adjudicators=judges[1:], again=True).assignments
    assert settled() is None
    reassign(project, again, to=[])
    assert settled() == ["gout"]


def test_a_rule_may_decide_again_once_no_adjudicator_has_the_document(project, decide):
    [sheet] = decide([GOUT, FLU])
    save(sheet, "skip")
    reassign(project, sheet.assignment, to=[])
    assert run_jobs() == []
    built(project, drop_undecided=True)
    assert gold_of(project) == {TEXT: ("rule", ["gout"])}
