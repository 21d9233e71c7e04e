import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotator.actions import schemes
from annotator.models import Gold
from curation.adjudication.adjudicating import start_adjudication
from curation.dictionary_check.checking import run_check, start_check
from preannotate.actions.terms import add_term
from tests.browser.desk import Desk, assigned, desk_of
from tests.curation.cast import built, gold_of, judging, labelled, mark
from tests.support import finish, give, opened

TEXT = "severe gout on aspirin"
GOUT, SEVERE_GOUT, ASPIRIN = mark(TEXT, "gout", "1"), mark(TEXT, "severe gout", "1"), mark(TEXT, "aspirin", "2")


def test_three_annotators_go_through_two_blind_adjudicators_to_an_exported_release(
    browse, worker, project, lead, person
):
    team = [person(name, project) for name in ("ana", "bea", "cai")]
    judges = [person(name, project) for name in ("judge one", "judge two")]
    assignments = assigned(project, team, TEXT, "flu in winter", "pox", condition="scratch")
    work = [
        [[("gout", "1"), ("aspirin", "2")], [("flu", "1")], [("pox", "1")]],
        [[("severe gout", "1"), ("aspirin", "2")], [("flu", "1"), ("winter", "2")], [("pox", "1")]],
        [[("aspirin", "2")], [("flu", "1")], [("pox", "1")]],
    ]
    for assignment, documents in zip(assignments, work, strict=True):
        desk = desk_of(browse, assignment)
        for spans in documents:
            for words, key in spans:
                desk.drag(words).press(key)
            desk.press("Enter")
        desk.sees("That was the last one").saved()

    page = browse(lead, "/p/trial/gold/adjudication/")
    page.get_by_label(lead.username, exact=True).uncheck()
    for judge in judges:
        page.get_by_label(judge.username).check()
    page.get_by_role("button", name="Hand them out").click()
    expect(page.get_by_role("status")).to_contain_text("Handed out 2 documents. All annotators agree on 1 document,")

    one, two = (desk_of(browse, judging(judge)).sees("Blind adjudication") for judge in judges)
    assert not any(f'"{user.username}"' in one.page.content() for user in team)
    one.press("Enter").sees("Some spans still have a rival").press("Space Enter Tab Tab Backspace Enter")
    two.press("Backspace Enter Tab Tab Backspace Enter")
    assert (one.marked(), two.marked()) == (["severe gout:1", "aspirin:2"], ["gout:1", "aspirin:2"])
    assert gold_of(project) == {"flu in winter": ("adjudicated", ["flu"]), "pox": ("rule", ["pox"])}

    two.page.get_by_role("link", name="Back to your work").click()
    two.page.get_by_role("row", name="consensus").get_by_role("link").click()
    together = Desk(two.page, judging(judges[1], "consensus")).sees("Not marked by judge two")
    together.press("Space Enter")
    together.page.get_by_label("What did you agree, and why?").fill("Severity is part of the disease.")
    together.press("Enter").sees("That was the last one").saved()

    page.get_by_role("link", name="Documents", exact=True).click()
    expect(page.locator("q")).to_have_text("Severity is part of the disease.")
    page.get_by_role("link", name="Releases").click()
    page.get_by_role("button", name="Freeze").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="trial-gold-1-0.jsonl").click()
    expect(page.get_by_role("row", name="adjudicated blind")).to_contain_text("2")
    lines = map(json.loads, Path(download.value.path()).read_text("utf-8").splitlines())
    assert [[(span["text"], span["reason"].split(":")[0]) for span in line["spans"]] for line in lines] == [
        [("severe gout", "consensus"), ("aspirin", "consensus")],
        [("flu", "adjudicated")],
        [("pox", "unanimous")],
    ]


def test_the_open_mode_goes_from_one_disagreement_to_the_next(browse, project, lead, first, second, person):
    schemes.change_label(project, "1", overlap="nest")
    text = "flu, severe gout, aspirin, tea"
    flu, short, long = (mark(text, words, "1") for words in ("flu", "gout", "severe gout"))
    aspirin, tea = mark(text, "aspirin", "2"), mark(text, "tea", "2")
    work = {first: [[flu, short, aspirin]], second: [[flu, short, aspirin, tea]]}
    labelled(project, [text], work | {person("third", project): [[flu, long, aspirin]]})
    start_adjudication(project, adjudicators=[lead], blind=False)
    desk = desk_of(browse, judging(lead)).sees("2 spans to decide").sees("Not marked by third")
    desk.press("Space").sees("Not marked by first, third").press("Backspace").sees("Nothing left to settle")
    assert desk.press("Enter").marked() == ["flu:1", "gout:1", "aspirin:2"]


def test_a_blind_adjudicator_must_look_at_a_disputed_attribute(browse, project, lead, first, second):
    mild, severe = (GOUT.replace(attributes={"severity": value}) for value in ("mild", "severe"))
    labelled(project, [TEXT], {first: [[mild]], second: [[severe]]})
    start_adjudication(project, adjudicators=[lead])
    desk = desk_of(browse, judging(lead)).sees("Values given for severity: mild, severe.")
    desk.press("Enter").sees("disputed attribute").press("Shift+B Enter").saved()
    assert Gold.objects.get().annotations.spans[0].attributes == {"severity": "severe"}


def test_a_trainee_sees_the_gold_and_a_score_after_each_document(browse, project, first, second, person):
    right = [[SEVERE_GOUT, ASPIRIN], []]
    batch = labelled(project, [TEXT, "nothing"], {first: right, second: right})
    built(project)
    desk = desk_of(browse, *give([batch], person("new", project), purpose="training", condition="scratch"))
    desk.drag("gout").press("1 Enter").sees("Your score: 67 of 100").sees("missed", ".lesson .passage")
    assert desk.press("Backspace").marked() == ["gout:1"]
    desk.press("Enter Enter").sees("there is nothing to mark here").sees("After 2 documents: 67")


def test_a_lead_reviews_the_misses_and_builds_by_rule(browse, worker, project, lead, first, second):
    add_term(project, lead, term="aspirin", label="Drug")
    spans = [mark(TEXT, "severe", "2"), mark(TEXT, "aspiri", "2")]
    labelled(project, [TEXT], {first: [spans], second: [spans[1:]]})
    page = browse(lead, "/p/trial/gold/dictionary/")
    page.get_by_role("button", name="Check the spans").click()
    page.get_by_role("row", name="aspiri Drug").get_by_role("button", name="Fix the ends").click()
    page.get_by_role("checkbox", name="severe").check()
    page.get_by_role("button", name="They are errors").click()
    expect(page.get_by_role("row", name="Everyone All, micro")).to_contain_text("66.7", timeout=20_000)
    expect(page.locator("#misses")).to_contain_text("There are none.")
    page.get_by_role("link", name="By rule").click()
    page.get_by_label("Leave out what the rule cannot decide").check()
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Build this gold").click()
    page.get_by_role("link", name="Release it").wait_for()
    assert gold_of(project) == {TEXT: ("rule", ["aspirin"])}


def test_the_misses_appear_when_the_check_is_stored_before_its_job_has_ended(browse, project, lead, first):
    add_term(project, lead, term="aspirin", label="Drug")
    labelled(project, [TEXT], {first: [[mark(TEXT, "aspiri", "2")]]})
    job = start_check(project)
    page = browse(lead, "/p/trial/gold/dictionary/")
    run_check(job, lambda *_: None)
    expect(page.get_by_role("row", name="aspiri Drug")).to_be_visible()


def test_the_second_to_record_a_consensus_sees_the_first_and_chooses(browse, project, first, second, lead, person):
    labelled(project, [TEXT], {first: [[GOUT]], second: [[GOUT, ASPIRIN]]})
    judges = [lead, person("judge", project)]
    start_adjudication(project, adjudicators=judges)
    for judge, spans in zip(judges, ([GOUT], [GOUT, ASPIRIN]), strict=True):
        finish(*opened(judging(judge)), spans)
    one, two = (desk_of(browse, judging(judge, "consensus")) for judge in judges)

    def record(desk, note):
        desk.press("Enter").page.get_by_label("What did you agree, and why?").fill(note)
        return desk.press("Enter")

    record(one.press("Space"), "Both stay.").saved()
    record(two.press("Backspace"), "Only gout.").sees("Both stay.", ".attention").sees(
        "Only theirs has: “aspirin” (Drug)."
    )
    assert gold_of(project) == {TEXT: ("adjudicated", ["gout", "aspirin"])}
    record(two, "Only gout, after all.").sees("That was the last one").saved()
    assert gold_of(project) == {TEXT: ("adjudicated", ["gout"])}

    one.press("ArrowUp Tab Backspace").sees("judge has already recorded a consensus:", ".attention")
    assert one.button("Keep theirs").saved().state == "withdrawn"
    assert (gold_of(project), Gold.objects.get().note) == ({TEXT: ("adjudicated", ["gout"])}, "Only gout, after all.")


@pytest.mark.parametrize("hears", ["before finishing", "just after finishing"])
def test_a_page_that_hears_of_the_other_s_consensus_lets_one_finish_and_choose(
    hears, browse, project, first, second, lead, person
):
    labelled(project, [TEXT, TEXT + "."], {first: [[GOUT]] * 2, second: [[GOUT, ASPIRIN]] * 2})
    judges = [lead, person("judge", project)]
    start_adjudication(project, adjudicators=judges)
    for judge, spans in zip(judges, ([GOUT], [GOUT, ASPIRIN]), strict=True):
        for sheet in opened(judging(judge)):
            finish(sheet, spans)
    one, two = (desk_of(browse, judging(judge, "consensus")) for judge in judges)
    two.press("Backspace Enter b").saved()
    one.press("Space Enter a Enter").saved()
    if hears == "before finishing":
        two.comes_back().press("Enter")
    else:
        with two.sync_held():
            two.gets_focus().press("Enter")
    two.button("Go to the document", ".alerts").sees("Only theirs has", ".attention")
    assert Gold.objects.get().note == "a"
    expect(two.page.locator(".alert")).to_have_count(0)

    two.press("Enter Enter").saved()
    two.press("Backspace Enter c Enter").saved()
    one.comes_back().sees("The other adjudicator has settled it", ".alerts")
    assert sorted(Gold.objects.values_list("note", flat=True)) == ["b", "c"]


def test_a_lead_finds_a_decision_whose_work_has_changed_and_keeps_it(browse, project, lead, first, second):
    labelled(project, [TEXT], {first: [[GOUT]], second: [[GOUT, ASPIRIN]]})
    start_adjudication(project, adjudicators=[lead])
    finish(*opened(judging(lead)))
    finish(second.worksheets.get(), [GOUT])
    page = browse(lead, "/p/trial/gold/")
    page.get_by_role("link", name="1 out of date").click()
    page.get_by_role("row", name="out of date").get_by_role("button", name="Keep this decision").click()
    expect(page.get_by_role("status")).to_contain_text("Kept the adjudicated gold of 1 document.")
    assert Gold.objects.settled().count() == 1
