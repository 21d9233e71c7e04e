"""The main gestures in Firefox and in WebKit, and what each does otherwise than Chromium."""

import pytest
from django.conf import settings

from annotator.text import Span
from tests.browser.desk import Desk, address, assigned
from tests.browser.link_cast import LABELS, TEXT
from tests.browser.webdriver.firefox import firefox
from tests.browser.webdriver.page import Page
from tests.browser.webdriver.webkit import webkit

IN_VIEW = """(selector) => {
  const { x, y, height } = document.querySelector(selector).getBoundingClientRect();
  return !!document.elementFromPoint(x + 2, y + height / 2)?.closest(".passage");
}"""
# Selenium's own WebKitGTK class calls Selenium in a way that it has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")


@pytest.fixture(scope="class")
def driver(request, tmp_path_factory):
    with request.cls.browser(tmp_path_factory.mktemp("browser")) as started:
        started.set_window_rect(width=1280, height=800)
        yield started


@pytest.fixture
def desk(driver, live_server, _quiet_server, pages_as, project, first):
    """In the place of Chromium's."""

    def open_on(*documents):
        [assignment] = assigned(project, [first], *documents)
        session = pages_as(first).cookies[settings.SESSION_COOKIE_NAME]
        driver.get(live_server.url)  # a cookie can be set only on its own site
        driver.add_cookie({"name": session.key, "value": session.value, "path": "/"})
        driver.get(live_server.url + address(assignment))
        driver.execute_script("window.faults = []; addEventListener('error', ({ message }) => faults.push(message))")
        return Desk(Page(driver), assignment)

    yield open_on
    faults = driver.execute_script("return window.faults")
    driver.get("about:blank")
    assert faults == []


class InEveryBrowser:
    def test_the_main_gestures_are_saved(self, desk, relabel):
        relabel(*LABELS)
        at = desk(TEXT, "next")
        assert at.drag("500", "mg").press("2").marked() == ["500 mg:2"]
        assert at.page.locator(".mark.span").count() == 1
        assert at.press("Home 3 End 3").marked() == ["metformin:3", "500 mg:2", "gout:3"]
        assert at.press("Shift+Tab Shift+Tab 1").marked() == ["metformin:1", "500 mg:2", "gout:3"]
        assert at.press("' 1 Escape").links() == {"metformin 4 500 mg"}
        assert at.click("gout").press("Control+Shift+ArrowLeft").marked()[2] == "for gout:3"
        at.pull(at.middle_of(".handle.start"), (at.middle("10")[0], at.middle_of(".handle.start")[1]))
        assert at.marked()[2] == "10 mg for gout:3"
        assert at.press("Backspace").marked() == ["metformin:1", "500 mg:2"]
        assert at.press("Control+z").marked() == ["metformin:1", "500 mg:2", "10 mg for gout:3"]
        assert at.press("Enter").saved().state == "finished"
        assert at.press("Home 1").marked(2) == ["next:1"]


class TestFirefox(InEveryBrowser):
    browser = firefox

    def test_the_keys_that_start_a_search_in_firefox_leave_the_focus_in_the_text(self, desk):
        at = desk(TEXT).press("/ Escape '")
        assert at.press("Home 1").marked() == ["metformin:1"]
        assert at.page.evaluate("() => document.hasFocus()")


class TestWebKit(InEveryBrowser):
    browser = webkit

    def test_the_selection_stays_in_view_while_the_lines_above_it_make_room_for_names(self, desk):
        line = "Some lung cancer words. "
        nested = [Span(at + 5, at + end, label) for at in range(0, 9960, 48) for end, label in ((9, "3"), (16, "1"))]
        at = desk((line * 470, *nested)).press("End")
        at.page.wait_for_function("() => document.querySelector('.block:nth-last-child(2) .strut')")
        assert at.page.evaluate(IN_VIEW, ".mark.selected")

    def test_a_row_stays_under_the_pointer_when_the_list_drops_its_first_rows(self, desk):
        at = desk(*[TEXT] * 40).press("ArrowDown " * 31)
        at.page.locator(".active + .worksheet").wait_for()
        before = at.middle_of(".active + .worksheet .words")
        at.page.mouse.click(*before)
        assert at.middle_of(".active .words") == pytest.approx(before, abs=2)
