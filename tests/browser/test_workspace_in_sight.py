"""What an annotator needs is on the screen, on a laptop and on a phone, in either language."""

import pytest
from playwright.sync_api import expect

from annotator.text import Document, Label, Section, Span
from tests.browser.desk import Desk, address
from tests.support import add_batches, give

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}


@pytest.mark.parametrize("screen", [{"viewport": LAPTOP}, {"viewport": PHONE, "has_touch": True, "is_mobile": True}])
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
