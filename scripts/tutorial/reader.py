"""A simulated reader of the tutorial, who uses only the buttons and fields that it names."""

from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Locator, expect

from benchmarks.support.browser import BOX

TUTORIAL = " ".join((Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8").split("\n   "))


@dataclass
class Visit:
    """What the readers of one run share."""

    browser: Browser
    pictures: Path | None
    used: set[str] = field(default_factory=set)  # of the names that the tutorial has in bold


class Reader:
    """One person, in a window of their own."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.page = visit.browser.new_page(viewport={"width": 1280, "height": 720})
        self.page.set_default_timeout(60_000)

    def named(self, name: str) -> str:
        if f"**{name}**" not in TUTORIAL:
            raise LookupError(f"The tutorial does not name “{name}”.")
        self.visit.used.add(name)
        return name

    def control(self, name: str, *, exact: bool = True) -> Locator:
        link, button = (self.page.get_by_role(role, name=self.named(name), exact=exact) for role in ("link", "button"))
        return link.or_(button).first

    def press(self, *names: str) -> None:
        for name in names:
            self.control(name).click()

    def field(self, name: str, *, exact: bool = False) -> Locator:
        return self.page.get_by_label(self.named(name), exact=exact)

    def download(self, name: str, folder: Path) -> Path:
        with self.page.expect_download() as download:
            self.control(name, exact=False).click()
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def point_at(self, text: str, place: int, across: float = 0.5) -> tuple[float, float]:
        """A point on one character of the workspace's active document, this far across it."""
        box = self.page.evaluate(BOX, [text[place], text.count(text[place], 0, place)])
        return box["x"] + box["width"] * across, box["y"] + box["height"] / 2

    def picture(self, name: str, height: int | None = None, of: Locator | None = None) -> None:
        """Of the window, of its top, or of one element. Lossless WebP takes half the space of PNG."""
        if self.visit.pictures is None:
            return
        self.page.mouse.move(0, 0)
        expect(self.page.get_by_text("Loading…")).to_have_count(0)
        self.page.wait_for_function("() => [...document.images].every((one) => one.complete || one.loading === 'lazy')")
        taken = Image.open(BytesIO((of or self.page).screenshot(animations="disabled"))).convert("RGB")
        path = self.visit.pictures / f"{name}.webp"
        path.parent.mkdir(parents=True, exist_ok=True)
        taken.crop((0, 0, taken.width, height or taken.height)).save(path, lossless=True)
