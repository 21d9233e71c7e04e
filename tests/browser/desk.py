"""Works the workspace as a person does: by keys, and by a mouse aimed at words."""

from contextlib import contextmanager
from pathlib import Path

from django.urls import reverse
from playwright.sync_api import expect

from annotator.actions.suggestions import store_suggestions
from annotator.models import Worksheet
from annotator.text import Annotations
from benchmarks.support.browser import BOX
from tests.support import add_batches, give, need

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def address(assignment):
    return reverse("workspace", args=[assignment.batch.project.slug, assignment.id])


def assigned(project, people, *documents, **plan):
    """Each document is a text, or a text and its suggestions. Returns an assignment for each person."""
    documents = [(document,) if isinstance(document, str) else document for document in documents]
    [batch] = add_batches(project, [text for text, *_ in documents])
    ids = batch.documents.order_by("position").values_list("id", flat=True)
    store_suggestions({pk: Annotations.of(shown) for pk, (_, *shown) in zip(ids, documents, strict=True)}, "test")
    return give([batch], *people, **plan)


def desk_of(browse, assignment):
    return Desk(browse(assignment.user, address(assignment)), assignment)


def serious_faults(page):
    """What axe finds that would keep someone from using the page."""
    need(AXE.exists(), "run npm ci for axe-core")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    page.locator(".busy").first.wait_for(state="detached")
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]


class Desk:
    def __init__(self, page, assignment):
        self.page, self.assignment = page, assignment
        self._last_key = ""
        page.locator(".desk").wait_for()

    def another_tab(self):
        page = self.page.context.new_page()
        page.goto(address(self.assignment))
        return Desk(page, self.assignment)

    def gets_focus(self):
        self.page.evaluate("dispatchEvent(new Event('focus'))")
        return self

    def comes_back(self):
        """Returns to the tab, and waits until the page has caught up. That may take it several requests."""
        self.gets_focus().page.locator(".save-state.saved:not([data-syncing])").wait_for()
        return self

    @contextmanager
    def sync_held(self):
        """The page's next request waits, as it does while another tab has the turn."""
        self.page.evaluate("""() => new Promise((held) => {
          const { urls } = JSON.parse(document.getElementById("start").textContent);
          navigator.locks.request(urls.sync, () => new Promise((release) => held(void (window.release = release))));
        })""")
        yield
        self.page.evaluate("release()")

    def press(self, keys):
        for key in keys.split():
            if key == "Enter" and self._last_key.endswith("Enter"):  # at a hand's pace, or it counts as a bounce
                self.page.wait_for_timeout(400 if self.page.locator(".desk.reading").count() else 100)
            self.page.keyboard.press(key)
            self._last_key = key
        return self

    def box(self, characters, nth=0):
        return self.page.evaluate(BOX, [characters, nth])

    def middle(self, characters, nth=0):
        box = self.box(characters, nth)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, characters, **options):
        self.page.mouse.click(*self.middle(characters), **options)
        return self

    def drag(self, first, last=None, holding=None):
        """From the left of the first characters to the right of the last."""
        start, end = self.box(first), self.box(last or first)
        return self.pull((start["left"] + 1, start["top"] + 10), (end["right"] - 1, end["top"] + 10), holding)

    def pull(self, source, target, holding=None):
        if holding:
            self.page.keyboard.down(holding)
        self.page.mouse.move(*source)
        self.page.mouse.down()
        self.page.mouse.move(*target, steps=3)
        self.page.mouse.up()
        if holding:
            self.page.keyboard.up(holding)
        return self

    def button(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name).click()
        return self

    def sees(self, words, within="body"):
        expect(self.page.locator(within)).to_contain_text(words, timeout=20_000)
        return self

    def saved(self, position=1):
        """The worksheet in the database, once the page says that all is saved."""
        self.page.locator(".save-state.saved").wait_for()
        return Worksheet.objects.get(assignment=self.assignment, position=position)

    def spans(self, position=1):
        return [(span.start, span.end, span.label) for span in self.saved(position).annotations.spans]

    def marked(self, position=1):
        sheet = self.saved(position)
        return [f"{span.quote(sheet.document.text)}:{span.label}" for span in sheet.annotations.spans]

    def logged(self, position=1):
        events = self.saved(position).events.exclude(kind="time").order_by("id")
        return list(events.values_list("kind", "gesture"))

    def comes_to_draw(self, keys):
        """For a page that may still be fetching its documents again."""
        for _ in range(300):
            if self.drawn() == keys:
                break
            self.page.wait_for_timeout(100)
        assert self.drawn() == keys

    def drawn(self):
        keys = self.page.locator(".active .mark.span").evaluate_all("marks => marks.map((mark) => mark.dataset.key)")
        return set(keys)

    def links(self, position=1):
        """The saved links, each as the words or the concept of its head, its label's id, and its tail."""
        sheet = self.saved(position)
        quotes = {span.key: span.quote(sheet.document.text) for span in sheet.annotations.spans}
        return {
            f"{quotes.get(link.head, link.head)} {link.label} {quotes.get(link.tail, link.tail)}"
            for link in sheet.annotations.relations
        }

    def categories(self, position=1):
        return [category.label for category in self.saved(position).annotations.categories]

    def middle_of(self, selector, nth=0):
        box = self.page.locator(selector).nth(nth).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def serious_faults(self):
        return serious_faults(self.page)
