"""What an annotator needs is on the screen, on a laptop and on a phone, in either language."""

import pytest
from playwright.sync_api import expect

from annotator.actions import answers, questions, rounds
from annotator.text import Attribute, Document, Label, Section, Span
from tests.browser.desk import Desk, address, desk_of
from tests.curation.cast import built, labelled
from tests.support import add_batches, give

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize("screen", [{"viewport": LAPTOP}, TOUCH])
def test_the_main_buttons_are_whole_and_labels_have_the_names_that_spans_show(desk, relabel, screen):
    relabel(Label("Disease", short="Enfermedad", definition="Una situación clínica. " * 80))
    at = desk(("gota aguda", Span(0, 4, "1")), "tos", condition="assisted", locale="es", **screen)
    at.press("Enter ArrowUp Tab")
    for name in ("Quitar", "Preguntar", "Siguiente"):
        expect(at.page.locator(".at-hand, .finish").get_by_role("button", name=name)).to_be_in_viewport(ratio=0.99)
    at.button("Guía").sees("Enfermedad", "dialog .meanings").press("Escape")
    at.button("Buscar en mi trabajo").sees("Enfermedad", "dialog .filters")


def test_a_link_and_a_change_of_language_keep_the_place_in_a_long_text(desk):
    before = "A line of no interest.\n" * 400
    at = desk("first " * 100, before + "aspirin\n" + before, condition="scratch", viewport=LAPTOP)
    sheet = at.assignment.worksheets.get(position=2)
    at.page.goto(f"{address(at.assignment)}?at={sheet.id}&place={len(before)}-{len(before) + 7}")
    expect(at.page.locator(".mark.selected")).to_be_in_viewport()
    expect(at.page.locator(".captions .scratch")).to_have_count(0)
    at.button("Español").sees("Documento 2", ".captions").sees("aspirin", ".aside .quote")
    expect(at.page.locator(".mark.selected")).to_be_in_viewport()


def test_the_caption_names_the_section_that_is_in_view(browse, project, first):
    part = "A line of no interest.\n" * 100
    document = Document("d", part * 2, sections=(Section(0, "4.1", "Uses"), Section(len(part), "4.8", "Side effects")))
    [assignment] = give(add_batches(project, [document]), first)
    at = Desk(browse(first, address(assignment)), assignment).press("Home").sees("4.1 Uses", ".captions")
    at.page.locator(".desk").evaluate("desk => desk.scrollTo(0, desk.scrollHeight)")
    at.sees("4.8 Side effects", ".captions").press("ArrowRight").sees("4.1 Uses", ".captions")


def test_on_a_phone_neither_answers_nor_the_menu_hide_a_span_s_values(desk, relabel, project, lead, first):
    relabel(Label("Drug", attributes=(Attribute("by", ("mouth",)),)), *(Label(f"Other {n}") for n in range(7)))
    at = desk(("gout\n" * 7 + "aspirin", Span(35, 42, "1")), **TOUCH)
    asked = questions.ask(project, first, worksheet=at.saved().id, start=0, end=4, text="Is it one?")
    answers.answer(project, asked, lead, answer="It is. " * 40)
    at.comes_back().sees("It is.", ".aside").page.touchscreen.tap(*at.middle_of(".active .mark.span .tag"))
    menu, aside = (at.page.locator(part).bounding_box() for part in (".label-menu", ".aside"))
    assert menu["y"] + menu["height"] <= aside["y"]
    expect(at.page.get_by_role("button", name="mouth")).to_be_in_viewport(ratio=0.99)
    at.sees("It is.", ".aside").press("Home")
    expect(at.page.get_by_text("Is it one?")).to_be_in_viewport()


def test_on_a_phone_trouble_neither_moves_the_text_nor_covers_the_buttons(desk, relabel):
    relabel(Label("Drug", attributes=(Attribute("by", ("mouth",), required=True),)))
    at = desk("aspirin", locale="es", **TOUCH)
    at.saved()
    before = at.box("aspirin")
    at.page.context.set_offline(True)
    at.press("Home 1").sees("No hay conexión").press("Enter").sees("aún le falta")
    assert at.box("aspirin") == before
    assert at.button("Quitar", ".at-hand").drawn() == set()


def test_a_trainee_is_told_of_a_wrong_label_and_offered_no_more_changes(browse, project, first, second, person):
    right = [[Span(0, 4, "1")]]
    batch = labelled(project, ["gout, and gout again. " * 30], {first: right, second: right})
    built(project)
    [training] = give([batch], person("trainee", project), purpose="training")
    at = desk_of(browse, training).press("Home 2").sees("Same change at", ".alerts").press("Enter")
    at.sees("Missed: “gout” (Disease)").sees("Not in the gold: “gout” (Drug)")
    expect(at.page.locator(".repeat")).to_have_count(0)


def test_the_front_page_offers_to_continue_a_text_that_is_begun(desk):
    at = desk("gout").press("Home 1")
    at.saved()
    at.page.goto("/")
    expect(at.page.get_by_role("link", name="Continue")).to_be_visible()


def test_an_earlier_round_leads_to_the_new_one_from_its_end_and_from_each_document(browse, project, first):
    batch = labelled(project, ["gout", "flu"], {first: [[], []]})
    earlier = first.assignments.get()
    [new] = rounds.reopen(project, batch, note="Look again")
    at = desk_of(browse, earlier)
    link = at.page.get_by_role("link", name="Go to the new round")
    expect(link).to_have_attribute("href", address(new))
    at.press("ArrowUp").sees("only to read", ".active")
    link.press("Enter")
    at.sees("Round 2", ".bar").sees("flu", ".active")
    expect(link).to_have_count(0)


@pytest.mark.parametrize("locale", ["en", "es"])
def test_on_the_smallest_phone_the_state_of_saving_is_whole_beside_new_guidelines(desk, project, locale):
    project.guidelines.update(text="Mark diseases.")
    at = desk("gout", locale=locale, **TOUCH | {"viewport": {"width": 320, "height": 568}})
    at.saved()
    expect(at.page.locator(".bar .news")).to_be_visible()
    assert at.page.locator(".save-state").evaluate("state => state.scrollWidth <= state.clientWidth")
