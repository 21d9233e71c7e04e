"""Nothing that a person did is lost, doubled or given to someone else, and their time is told truly."""

import random
from datetime import UTC, datetime

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotator.actions.reassigning import reassign
from annotator.models import Job, StoredDocument, Worksheet
from annotator.text import Annotations, Span
from annotator.text.edits import Edit
from metrics import log
from preannotate.learner.learner import Learner
from tests.browser.desk import Desk, address, assigned
from tests.support import PASSWORD, add_batches, give, run_jobs, save

SYNC = "**/sync/"
GOUT = ("gout after aspirin", Span(0, 4, "2"))
IDLE_MS, LOOKUP_CAP_MS = 30_000, 300_000


def lose_reply(route):
    route.fetch()
    route.abort()


def cut_off(at):
    """Unlike going offline, this still lets pages load."""
    at.page.context.route(SYNC, lambda route: route.abort())
    return at


def sign_in(page, name):
    page.goto("/sign-in/")
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="My work").wait_for()


def test_a_change_whose_reply_is_lost_applies_and_is_logged_once(desk):
    at = desk(GOUT)
    at.page.route(SYNC, lose_reply)
    at.press("Tab 1").sees("Offline · 1 change waiting").page.reload()
    at.press("End 2").page.unroute_all(behavior="ignoreErrors")
    assert at.marked() == ["gout:1", "aspirin:2"]
    assert [kind for kind, _ in at.logged()] == ["relabel", "add"]
    assert at.page.locator(".alert").count() == 0


def test_work_goes_on_offline_and_is_saved_when_the_connection_returns(desk):
    at = desk(*[GOUT] * 5)
    at.page.context.set_offline(True)
    at.press("Tab 1 Enter " * 4).sees("Offline · 8 changes waiting").page.context.set_offline(False)
    assert [at.marked(position) for position in range(1, 6)] == [["gout:1"]] * 4 + [["gout:2"]]


def test_what_a_closed_tab_left_is_shown_and_sent_by_the_next(desk):
    closed = cut_off(desk(GOUT, GOUT)).press("Tab 1 Enter Tab Backspace").sees("3 changes waiting")
    closed.page.goto("about:blank")
    at = closed.another_tab().sees("2", ".active .number")
    assert at.drawn() == set()
    at.page.context.unroute_all(behavior="ignoreErrors")
    assert (at.marked(1), at.saved(1).state, at.marked(2)) == (["gout:1"], "finished", [])


def test_an_expired_session_keeps_the_edits_for_their_author_alone(desk, second):
    at = desk(GOUT)
    Session.objects.all().delete()
    at.press("Tab 1").sees("Signed out · 1 change waiting")
    other = at.page.context.new_page()
    sign_in(other, "second")
    with at.page.expect_response(lambda reply: reply.status == 409):
        at.page.bring_to_front()
    assert Worksheet.objects.get().revision == 0
    at.page.goto("about:blank")
    sign_in(other, "first")  # the home page sends what was left
    other.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes('outbox'))")
    assert Worksheet.objects.get().annotations.spans == (Span(0, 4, "1"),)


def test_two_tabs_keep_each_other_s_edits_and_show_a_real_conflict(desk):
    one = desk(GOUT)
    two = one.another_tab()
    two.page.route(SYNC, lambda route: route.abort())
    two.page.evaluate("() => { Storage.prototype.setItem = () => {}; }")  # as if it were another browser
    assert one.press("Tab 1").marked() == ["gout:1"]
    two.press("Tab Shift+ArrowRight End 2").page.unroute_all(behavior="ignoreErrors")
    assert two.sees("your change to “gout after” was not made").marked() == ["gout:1", "aspirin:2"]
    assert two.button("Make it anyway").marked() == ["gout after:2", "aspirin:2"]


def test_a_conflict_waits_through_a_reload_until_it_is_answered(desk):
    at = desk(GOUT)
    save(at.saved(), "edit", Edit(GOUT[1], None))  # as from another computer
    at.press("Tab 1").sees("was not made").saved()
    at.page.reload()
    assert at.sees("your change to “gout” was not made").button("Make it anyway").marked() == ["gout:1"]
    at.page.reload()
    expect(at.page.locator(".desk")).to_be_visible()
    expect(at.page.get_by_text("was not made")).to_have_count(0)


def test_after_random_edits_with_dropped_and_repeated_replies_page_worksheet_and_log_agree(desk):
    chance, network = random.Random(4), random.Random(5)
    at = desk(*[("🙂 flu and gout (10mg) flu,\r\ngout flu", Span(2, 5, "1"), Span(10, 14, "2"))] * 3)

    def unreliable(route):
        luck = network.random()
        if luck < 0.15:
            return route.abort()
        if luck < 0.3:
            return lose_reply(route)
        if luck < 0.45:
            route.fetch()
        return route.continue_()

    at.page.route(SYNC, unreliable)
    keys = "Tab Tab ArrowRight ArrowRight ArrowLeft Shift+ArrowRight Alt+Shift+ArrowLeft 1 2 3 Shift+A Backspace . + -"
    keys += " Control+z Control+Shift+Z ArrowUp ArrowDown"
    for _ in range(3):
        at.press(" ".join(chance.choices(keys.split(), k=80)))
        before = at.press("ArrowUp ArrowUp").drawn()
        at.page.reload()
        at.saved()
        at.comes_to_draw(before)
    for position in (1, 2, 3):
        spans = at.saved(position).annotations.spans
        at.comes_to_draw({f"{','.join(str(n) for piece in s.pieces for n in piece)}:{s.label}" for s in spans})
        at.press("ArrowDown")
    at.page.unroute_all(behavior="ignoreErrors")
    assert sum(len(at.logged(position)) for position in (1, 2, 3)) > 40
    assert list(log.differences(at.assignment.batch)) == []
    assert at.page.locator(".alert button").count() == 0


def test_two_people_on_a_single_annotation_batch_never_meet_the_same_document(browse, project, first, second):
    texts = [f"text {number}" for number in range(8)]
    shares = assigned(project, [first, second], *texts, per_document=1, split_batches=True)
    desks = [Desk(browse(share.user, address(share)), share) for share in shares]
    assert sorted(text for at in desks for text in at.page.locator(".words").all_text_contents()) == texts


def test_a_document_reassigned_while_its_annotator_is_offline_keeps_both_people_s_work(desk, browse, project, second):
    at = cut_off(desk(GOUT, GOUT)).press("Tab 1 Enter End 2")
    reassign(project, at.assignment, to=[second])
    theirs = second.assignments.get()
    assert Desk(browse(second, address(theirs)), theirs).press("Tab Backspace Enter").marked() == []
    at.page.context.unroute_all(behavior="ignoreErrors")
    assert (at.marked(1), at.saved(1).state, at.marked(2)) == (["gout:1"], "finished", ["gout:2", "aspirin:2"])
    at.page.reload()
    at.sees("You finished 1 document")


def test_nothing_of_a_teammate_s_work_is_in_the_page(browse, project, first, second):
    mine, theirs = assigned(project, [first, second], "has gout")
    assert Desk(browse(first, address(mine)), mine).press("End 1 Enter").marked() == ["gout:1"]
    at = Desk(browse(second, address(theirs)), theirs).press("End").sees("You have not labelled this before")
    assert '"label":' not in at.page.locator("#start").text_content()
    assert at.drawn() == set()


def test_the_page_waits_for_suggestions_and_goes_on_by_itself(browse, project, first):
    [batch] = add_batches(project, ["has gout"])
    StoredDocument.objects.update(suggestions=None)
    job = Job.objects.create(kind="slow", project=project, batch=batch)
    [assignment] = give([batch], first)
    at = Desk(browse(first, address(assignment)), assignment).sees("Suggestions are still being made").press("Enter")
    StoredDocument.objects.update(suggestions=Annotations((Span(4, 8, "1"),)))
    job.delete()
    expect(at.page.locator(".tag")).to_have_text("Disease", timeout=20_000)
    assert at.saved().state == "open"


def on_a_stopped_clock(browse, project, first):
    [assignment] = assigned(project, [first], GOUT, GOUT)
    page = browse(first)
    page.clock.install(time=datetime(2030, 1, 1, tzinfo=UTC))
    page.clock.pause_at(datetime(2030, 1, 2, tzinfo=UTC))
    page.goto(address(assignment))
    return Desk(page, assignment)


def work(at, seconds):
    for _ in range(seconds // 5):
        at.press("Shift").page.clock.fast_forward(5000)
    at.press("Shift")


def away(at, seconds):
    hide = """(hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    at.page.evaluate(hide, True)
    at.page.clock.fast_forward(seconds * 1000)
    at.page.evaluate(hide, False)


def test_time_belongs_to_the_active_document_and_stops_while_the_tab_is_hidden(browse, project, first):
    at = on_a_stopped_clock(browse, project, first)
    work(at, 10)
    away(at, 20)
    work(at.press("ArrowDown"), 5)
    work(at.press("ArrowUp"), 5)
    at.press("Enter")
    assert (at.saved(1).active_ms, at.saved(2).active_ms) == (15_000, 5000)


def test_ten_idle_minutes_count_as_the_allowance(browse, project, first):
    at = on_a_stopped_clock(browse, project, first)
    work(at, 30)
    at.page.clock.fast_forward(600_000)
    work(at, 20)
    assert at.press("Enter").saved().active_ms == 50_000 + IDLE_MS


def test_time_away_after_a_look_up_is_verification_up_to_the_cap(browse, project, first, live_server):
    project.lookups = [{"name": "Atlas", "url": f"{live_server.url}/static/icon.svg?q={{}}"}]
    project.save()
    at = on_a_stopped_clock(browse, project, first).press("Control+a")
    for seconds in (40, 3600):
        with at.page.context.expect_page() as opened:
            at.page.get_by_role("link", name="Atlas").click()
        assert opened.value.url.endswith("?q=gout%20after%20aspirin")
        opened.value.close()
        away(at, seconds)
    sheet = at.press("Enter").saved()
    assert (sheet.active_ms, sheet.verification_ms) == (0, 40_000 + LOOKUP_CAP_MS)
    assert list(sheet.events.filter(kind="lookup").values_list("note", flat=True)) == ["Atlas"] * 2


def test_when_the_learner_fails_the_work_is_saved_and_the_lead_sees_why(desk, browse, lead, monkeypatch):
    at = desk(GOUT, GOUT)
    monkeypatch.setattr(Learner, "learn", lambda *_, **__: 1 / 0)
    at.press("Tab 1 Enter").saved()
    run_jobs()
    assert (at.press("End 2 Enter").marked(1), at.saved(2).state) == (["gout:1"], "finished")
    expect(browse(lead, "/p/trial/suggestions/learner/").get_by_role("alert")).to_contain_text("ZeroDivisionError")


def test_a_document_that_is_taken_back_while_it_is_active_says_so(desk, project):
    at = desk(GOUT)
    reassign(project, at.assignment, to=[])
    at.comes_back().sees("taken that document back").sees("nothing for you")
