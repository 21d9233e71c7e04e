"""What stands beside the text, and that the page is for everyone."""

import pytest
from playwright.sync_api import expect

from annotator.actions import schemes
from annotator.actions.guidelines import write_guidelines
from annotator.actions.rounds import reopen
from annotator.text import Attribute, Document, Label, Section, Span
from annotator.text.scheme_checks import COLOURS
from preannotate.actions.terms import add_term
from tests.browser.desk import Desk, address
from tests.support import add_batches, give, run_jobs

GOUT = ("gout after aspirin", Span(0, 4, "1", source="list", reason="“gout” is in the word list"))


def test_the_panel_gives_the_definition_the_reason_and_one_s_own_precedents(desk, relabel):
    relabel(Label("Disease", definition="An illness.", examples=("hay fever",)), Label("Drug", short="Fármaco"))
    at = desk(GOUT, GOUT).press("Enter")
    at.sees("Fármaco Drug", ".palette")
    at.saved()
    at.press("Tab")
    for words in ("An illness.", "hay fever", "“gout” is in the word list", "Disease once"):
        at.sees(words, ".aside")
    at.press("2").sees("“gout” was suggested as Disease. You chose another label.")


def test_a_concept_is_found_in_the_project_s_dictionaries_by_keys(desk, project, lead):
    add_term(project, lead, term="aspirin tablets", label="2", concept="MESH:D001241")
    run_jobs()
    at = desk(GOUT).press("End 2 ,").sees("MESH:D001241", ".concepts").press("Enter")
    assert at.saved().annotations.spans[1].concept == "MESH:D001241"
    assert at.press("Enter").saved().state == "finished"


def test_a_sentence_shows_its_section_and_a_batch_without_suggestions_says_what_to_do(browse, project, first):
    sentence = Document("s1", "Produce náuseas.", sections=(Section(0, "4.8", "Reacciones adversas"),))
    [assignment] = give(add_batches(project, [sentence]), first, condition="scratch")
    at = Desk(browse(first, address(assignment)), assignment)
    at.sees("4.8 Reacciones adversas", ".active").sees("Select the words to mark", ".aside")
    assert at.press("Enter").sees("That was the last one").page.locator(".scale").count() == 0


def test_only_a_control_document_says_why_it_is_bare(browse, project, first):
    [assignment] = give(add_batches(project, ["gout", "flu"]), first, control_share=0.5)
    control = assignment.worksheets.get(condition="scratch")
    at = Desk(browse(first, address(assignment)), assignment)
    at.sees("No suggestions here, on purpose", f"#worksheet-{control.id}")
    expect(at.page.locator(".captions .scratch")).to_have_count(1)


def test_a_question_reaches_the_lead_and_the_answer_reaches_the_guidelines(desk, browse, lead):
    at = desk(GOUT, "next").button("Guidelines").sees("has not written guidelines").press("Escape Tab")
    at.button("Ask the lead").page.keyboard.type("<b>Disease</b>?\n")
    at.sees("No answer yet").press("Enter")
    desk_of_lead = browse(lead, "/p/trial/questions/")
    expect(desk_of_lead.get_by_role("heading", name="<b>Disease</b>?")).to_be_visible()
    desk_of_lead.get_by_label("Your answer").fill("Yes, always.")
    desk_of_lead.get_by_role("button", name="add it to the guidelines").click()
    expect(desk_of_lead.get_by_text("No questions are waiting")).to_be_visible()
    at.comes_back().sees("Yes, always.", ".aside").page.get_by_role("link", name="Show it in the text").click()
    at.sees("gout after aspirin", ".active").button("Got it").button("Guidelines changed")
    at.sees("“gout” Yes, always.", ".changes")
    expect(at.page.locator(".news")).to_have_count(0)


def test_skipping_needs_a_reason_and_the_end_asks_for_satisfaction_once(desk):
    at = desk(GOUT, "???").press("Enter Shift+Enter Enter").sees("Write a few words first").press("o d d Enter")
    assert (at.saved(2).state, at.saved(2).note) == ("skipped", "odd")
    at.press("Tab Tab").page.keyboard.press("Enter")  # keys that overshoot the last document rate nothing
    assert at.page.locator(":checked").count() == 0
    at.page.get_by_label("Satisfied", exact=True).check()
    at.sees("Thank you").page.reload()
    at.assignment.refresh_from_db()
    assert (at.assignment.satisfaction, at.sees("That was the last one").page.locator(".scale").count()) == (4, 0)
    assert at.button("Look again").press("Enter").saved(2).state == "finished"


def test_search_leads_back_to_a_finished_document_which_can_still_be_corrected(desk):
    at = desk(GOUT, "asthma", "flu").press("Enter Enter")
    at.saved()
    at.button("My work").page.keyboard.type("aspirin")
    expect(at.page.locator("dialog .option")).to_have_text(["gout Disease after aspirinBatch 1 · Finished"])
    assert (at.press("Enter Tab 2").marked(), at.saved().state) == (["gout:2"], "finished")
    at.press("Enter").sees("flu", ".active")


def test_another_round_shows_the_note_and_leaves_the_first_as_it_was(desk, browse, project, first):
    earlier = desk(GOUT).press("End 2 Enter")
    earlier.saved()
    [again] = reopen(project, earlier.assignment.batch, note="Leave drugs out.")
    at = Desk(browse(first, address(again)), again).sees("Leave drugs out.").sees("Round 2")
    assert at.press("Shift+Tab Backspace Enter").marked() == ["gout:1"]
    earlier.page.reload()
    earlier.sees("That was the last one").press("ArrowUp").sees("only to read")
    assert earlier.press("Tab Backspace").marked() == ["gout:1", "aspirin:2"]


def test_labels_merged_while_the_page_is_open_lose_no_edit(desk, project):
    at = desk(GOUT)
    schemes.merge_label(project, "1", into="2")
    with at.sync_held():  # the first reply tells of the merge, and from then on the key 1 is nobody's
        at.press("Tab Shift+ArrowRight End 1")
    at.comes_back()
    expect(at.page.locator(".tag")).to_have_text(["Drug", "Drug"])
    assert at.press("Backspace").marked() == ["gout after:1"]


@pytest.mark.parametrize("locale", ["en", "es"])
def test_the_tour_waits_to_be_asked_and_touches_no_real_work(desk, locale):
    at = desk(GOUT, locale=locale)
    assert at.press("Tab 2").marked() == ["gout:2"]
    at.press("Escape").page.locator(".tour-offer .link").click()  # the offer gives way to a selection
    for step, keys in enumerate(("Tab Tab Backspace", "Tab 1", "Tab Shift+ArrowRight", "ArrowRight 2", "Enter"), 1):
        at.sees(f"{step} of 5" if locale == "en" else f"paso {step} de 5", ".tour").press(keys)
    assert (at.sees("gout after aspirin", ".active").logged(), at.saved().state) == (
        [("relabel", "relabel keys")],
        "open",
    )
    at.page.reload()
    assert at.sees("gout").page.locator(".tour-offer").count() == 0


def test_reasons_and_a_preset_s_attributes_show_in_spanish_and_are_stored_in_english(desk, relabel):
    relabel(Label("Disease", attributes=(Attribute("type", ("interaction",)),)))
    at = desk(GOUT, locale="es").press("Tab").sees("«gout» está en the word list", ".aside")
    at.press("Shift+A").sees("Disease · interacción", ".active")
    assert at.saved().annotations.spans[0].attributes == {"type": "interaction"}


def test_the_language_is_switched_from_the_page(desk):
    at = desk(GOUT).button("Español").sees("1 sugerencia por revisar")
    at.page.get_by_role("link", name="Forelabel").click()
    at.sees("Lote 1")


def test_markup_in_a_text_or_a_label_stays_text(desk, relabel):
    markup = "</script><img src=x>"
    relabel(Label(markup, definition=markup))
    at = desk((markup, Span(0, 9, "1", reason=markup))).press("Tab").sees(markup, ".words").sees(markup, ".origin")
    assert at.page.locator("img").count() == 0


@pytest.mark.parametrize(("colours", "length"), [("light", 1), ("dark", 1), ("light", 6)])
def test_axe_finds_nothing_serious(desk, relabel, project, colours, length):
    relabel(*project.scheme.labels, *(Label(colour, colour=colour) for colour in COLOURS))
    write_guidelines(project, None, text="# Rules\n\nMark [illness](https://example.org).")
    rainbow = ("word " * 19 * length, *(Span(5 * n, 5 * n + 4, str(n + 1)) for n in range(19)))
    at = desk(rainbow, rainbow, color_scheme=colours, viewport={"width": 1024, "height": 768})
    for keys in (
        "Tab",
        "?",
        "Escape /",
        "g u i Enter",
        "Escape / s e a r Enter",
        "Escape Shift+Enter",
        "Escape Enter Enter",
    ):
        assert at.press(keys).serious_faults() == [], keys
