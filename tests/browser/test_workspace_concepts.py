"""Giving spans their concept ids, for a label that asks for them."""

import pytest
from playwright.sync_api import expect

from annotator.actions import schemes
from annotator.text import Document, Label, Relation, Scheme, Span
from metrics import log
from preannotate.concepts.indexes import shipped_folder
from preannotate.vocabularies.shipped import vocabulary_named
from tests.browser.desk import Desk, address
from tests.preannotate.concepts.support import CHILL, CODES, COLD, FAILURE, GOUT, upload
from tests.support import add_batches, give, run_jobs

TEXT = "Cold and podagra, then cold and xyzzy after aspirin"
SPANS = Span(0, 4, "1"), Span(9, 16, "1"), Span(23, 27, "1"), Span(32, 37, "1"), Span(44, 51, "2")


@pytest.fixture(autouse=True)
def _vocabulary(project):
    upload(project, CODES)
    schemes.change_label(project, "1", vocabularies=("dictionary:codes",), concept_ids="required")
    assert run_jobs() == []


@pytest.fixture
def note(browse, project, first):
    """Opens the note as it is imported, so that the linker suggests its ids."""

    def open_it(**options):
        document = Document("note", TEXT, tuple(one.replace(label=project.scheme.label_of(one).name) for one in SPANS))
        [assignment] = give(add_batches(project, [document]), first)
        return Desk(browse(first, address(assignment), **options), assignment)

    return open_it


def ids(at):
    return [span.concept + "?" * span.doubt for span in at.saved().annotations.spans]


def ready(at):
    """Waits for the selected span's candidates."""
    at.page.locator(".candidates:not([data-loading])").wait_for()
    return at


def key_of(at, concept):
    return ready(at).page.locator(".candidate", has_text=concept).locator("kbd").inner_text()


def tags(at):
    return at.page.locator(".active .tag")


def test_each_unsettled_concept_takes_one_key_and_like_mentions_none(note):
    at = note().sees("3 concepts to check")
    expect(tags(at).filter(has_text="?")).to_have_count(2)
    at.press(";").press(key_of(at, CHILL)).sees("2 mentions of “Cold” are now “Cold Injury”.")
    at.sees("xyzzy: Disease. no concept", "[aria-live]").press("n").sees("No concept is left to check.")
    assert ids(at) == [CHILL, GOUT, CHILL, "NIL", ""]
    expect(tags(at)).to_have_text(["D · Cold Injury", "D · Gout", "D · Cold Injury", "D · none fits (NIL)", "Drug"])
    assert [one[-1:] for one in ids(at.press("Control+z Control+z"))] == ["?", GOUT[-1], "?", "", ""]
    assert list(log.differences(at.assignment.batch)) == []


def test_space_confirms_a_doubt_for_good_and_enter_leads_to_a_missing_id(note):
    at = note().press("Tab Space").press("Enter").sees("“xyzzy” still needs a concept.")
    assert "?" not in "".join(ids(at))
    assert at.saved().state == "open"
    assert at.press("n Enter").saved().state == "finished"


def test_a_choice_can_be_kept_to_one_mention_and_later_ones_leave_it_alone(note):
    at = note().press("Tab n -")
    assert [one[-1:] for one in ids(at)] == ["L", GOUT[-1], "?", "", ""]
    at.press("Tab Tab").press(key_of(at, COLD))
    assert ids(at)[:3] == ["NIL", GOUT, COLD]


def test_a_span_is_reached_by_its_first_letters(note):
    assert ids(note().press("/ p o d Enter n"))[1] == "NIL"


def test_a_label_with_a_vocabulary_and_no_ids_has_candidates_only_in_its_search(desk, project):
    project.refresh_from_db()
    project.scheme = Scheme(tuple(one.replace(concept_ids="") for one in project.scheme.labels))
    project.save()
    at = desk((TEXT, *SPANS)).press("Tab Tab")
    expect(at.page.locator(".candidates, .unsettled")).to_have_count(0)
    at.press(",").sees("is one of its names", ".candidate.current")
    assert ids(at.press("Enter"))[1] == GOUT


def test_several_ids_are_entered_and_one_is_removed(note):
    at = note().press("Tab")
    at.press(f"{key_of(at, COLD)} Shift+{key_of(at, CHILL).upper()} ,").page.keyboard.type("failure kidny")
    at.press("Shift+Enter").sees("Renal Insufficiency", ".details .concept:last-of-type")
    assert ids(at)[2] == f"{COLD}|{CHILL}|{FAILURE}"
    assert ids(at.button("Remove Cold Injury"))[2] == f"{COLD}|{FAILURE}"


def test_a_further_id_straight_after_a_choice_goes_to_the_span_that_was_left(note):
    at = note().press(";")
    first, second = key_of(at, COLD), key_of(at, CHILL)
    at.press(first).sees("xyzzy", "[aria-live]").sees("Add to “Cold”").press(f"Shift+{second.upper()}")
    assert ids(at.sees("are now “Common Cold + Cold Injury”"))[::3] == [f"{COLD}|{CHILL}", ""]
    at.press("Space Shift+Tab Tab").sees("Add as a further concept")


def test_a_typed_id_that_the_vocabulary_lacks_says_so_and_is_accepted(note):
    at = note().press("Tab ,")
    at.page.keyboard.type(GOUT)
    expect(at.sees("Gout", ".candidate.current").page.locator(".foreign")).to_have_count(0)
    at.press("Control+a").page.keyboard.type("D999999")
    at.sees("Not in this label's vocabulary", ".candidate.current")
    assert ids(at.press("Enter").sees("D999999 is not in this label's vocabulary."))[0] == "MESH:D999999"


def test_a_chosen_id_is_no_suggestion_after_a_reload(note):
    at = note().press("Tab Space Tab Tab n")
    at.saved()
    at.page.reload()
    expect(at.page.locator(".active .mark.span:not(.tentative)")).to_have_count(3)
    expect(at.page.locator(".active .mark.span.tentative")).to_have_count(2)


def test_a_new_label_without_the_vocabulary_clears_the_id_and_says_so(note):
    at = note().press("Tab Tab 2").sees("This cleared a concept that was for the old label: “Gout”.")
    assert ids(at)[1] == ""
    assert ids(at.button("Undo", ".alerts"))[1] == GOUT


def test_beside_a_long_text_the_grid_is_not_covered_and_does_not_move_the_text(desk, project):
    project.refresh_from_db()
    project.scheme = Scheme((*project.scheme.labels, Label("CID", id="4", kind="relation", between="concepts")))
    project.save()
    spans = SPANS[0], SPANS[1].replace(concept=GOUT), SPANS[2], SPANS[4].replace(concept=FAILURE)
    at = desk((TEXT + ". And so on" * 400, *spans)).press("Tab")
    at.press(key_of(at, COLD)).sees("2 mentions")
    notice, grid = (at.page.locator(one).bounding_box() for one in (".alert", ".reading .grids"))
    assert notice["x"] + notice["width"] <= grid["x"]
    at.page.mouse.click(*at.middle_of(".grids td button"))
    assert len(at.links()) == 1
    expect(at.page.locator(".mark.selected")).to_be_in_viewport()


def test_a_drawn_span_gets_a_sure_id_as_a_suggestion_and_one_undo_takes_both(desk):
    at = desk(("podagra, or rather gout", Span(12, 18, "2")))
    at.press("Control+a Backspace Home 1").sees("D · Gout", ".mark.filled").sees("suggested", ".concept-state")
    [span] = at.saved().annotations.spans
    assert (span.concept, span.offered) == (GOUT, GOUT)
    assert at.press("Control+z").spans() == []
    assert list(log.differences(at.assignment.batch)) == []


def test_from_scratch_nothing_is_offered_but_a_span_takes_the_id_of_its_like_mention(desk):
    at = desk("gout or Gout", condition="scratch").press("Home 1")
    expect(ready(at).page.locator(".candidate")).to_have_count(1)
    assert ids(at) == [""]
    at.press(", Enter").sees("D · Gout", ".active")
    assert ids(at.press("End 1")) == [GOUT, GOUT]


def test_a_late_answer_to_earlier_letters_does_not_replace_a_later_one(note):
    at, held = note(), []
    at.page.route("**/*q=cold&*", lambda route: held.append(route))
    at.press("Tab , Control+a").page.keyboard.insert_text("cold")
    at.press("Control+a").page.keyboard.insert_text("podagra")
    at.sees("Gout", ".candidate.current")
    with at.page.expect_request_finished():
        held[0].continue_()
    assert ids(at.press("Enter"))[0] == GOUT


def test_offline_the_candidates_in_hand_and_a_typed_id_serve(note):
    at = ready(note().press("Tab"))
    at.page.context.set_offline(True)
    at.press(f"{key_of(at, COLD)} ; ,").sees("There is no connection. You can still type an id", ".concepts")
    at.press("Enter").page.keyboard.type("d051437")
    at.sees("Use this as the id").press("Enter ArrowRight 1").sees("There is no connection", ".candidates")
    at.press("y").page.context.set_offline(False)
    assert ids(at)[:5] == [COLD, GOUT, COLD, FAILURE, FAILURE]


def test_the_page_says_when_the_vocabulary_is_not_ready_or_fails_and_recovers(note):
    at = note()
    at.page.route("**/candidates/", lambda route: route.fulfill(json={"candidates": [[]], "preparing": True}))
    at.press("Home ArrowRight 1").sees("being prepared", ".candidates")
    at.page.route("**/candidates/", lambda route: route.fulfill(status=500))
    at.sees("This could not be loaded.", ".candidates").page.unroute("**/candidates/")
    expect(ready(at.button("Try again", ".candidates")).page.locator(".candidates")).not_to_contain_text("could not")


def test_the_grid_and_the_side_of_any_label_have_names(desk, project):
    project.refresh_from_db()
    project.scheme = Scheme((*project.scheme.labels, Label("CID", id="4", kind="relation", between="concepts")))
    project.save()
    at = desk((TEXT, SPANS[1].replace(concept=GOUT), SPANS[4].replace(concept=COLD), Relation("4", COLD, GOUT)))
    at.sees("Gout", ".grids thead").press("Shift+Tab Shift+Tab").sees(f"Common Cold {COLD}", ".details .concept")
    expect(tags(at).last).to_have_text("Drug")
    expect(at.page.locator(".candidates")).to_have_count(0)


@pytest.mark.parametrize(("colours", "locale"), [("light", "en"), ("dark", "es")])
def test_axe_finds_nothing_serious(note, colours, locale):
    at = ready(note(color_scheme=colours, locale=locale).press(";"))
    for keys in ("", "q", ", Control+a c o l", "Escape ?"):
        assert at.press(keys).serious_faults() == [], keys


def test_a_label_that_asks_for_no_ids_names_the_one_that_its_selected_span_has(project, desk, no_indexes):
    schemes.change_label(project, "2", vocabularies=("mesh-anatomy",))
    project.scheme = Scheme(tuple(label.replace(concept_ids="") for label in project.scheme.labels))
    project.save()
    at = desk(("the sweetbread", Span(4, 14, "2", concept="MESH:D010179")))
    at.press("Tab").sees("MESH:D010179", ".concept")
    vocabulary_named("mesh-anatomy").index(shipped_folder()).build()
    at.sees("Pancreas", ".concept")
