"""What the stages ask of each tool."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Locator, Page

from annotator.text import Document, Scheme
from annotator.text.annotations import Kind
from benchmarks.support.client import Client
from benchmarks.support.processes import Process
from benchmarks.support.workloads import SCHEME

Project = int | str
Servers = list[Process]
Gesture = Callable[[], object]  # one key, click or drag

SPANS_AWAITED = 5  # two of the tools draw only what is near the screen
_WORD_BOX = """([selector, word]) => {
  for (const root of document.querySelectorAll(selector)) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const at = node.data.indexOf(word);
      if (at < 0) continue;
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + word.length);
      return range.getBoundingClientRect().toJSON();
    }
  }
}"""


class Place(NamedTuple):
    programs: Path  # where the peers are installed
    data: Path
    postgres: str = ""  # with neither of these, a tool runs as it comes, on SQLite
    redis: str = ""


def _middle_of(element: Locator) -> tuple[float, float]:
    box = element.evaluate("element => element.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Hand:
    """A real mouse and keyboard, aimed at the words of the text."""

    def __init__(self, page: Page, text_selector: str) -> None:
        self.page, self._text_selector = page, text_selector

    def press(self, key: str) -> None:
        self.page.keyboard.press(key)

    def click(self, word: str, **options: Any) -> None:
        self.page.mouse.click(*self._middle(word), **options)

    def select(self, first_word: str, last_word: str = "") -> None:
        self._drag(self._ends(first_word)[0], self._ends(last_word or first_word)[1])

    def pull(self, handle_selector: str, to_word: str) -> None:
        self._drag(_middle_of(self.page.locator(handle_selector)), self._ends(to_word)[1])

    def drop(self, element: Locator, on_word: str) -> None:
        self._drag(_middle_of(element), self._middle(on_word))

    def _middle(self, word: str) -> tuple[float, float]:
        (left, y), (right, _) = self._ends(word)
        return (left + right) / 2, y

    def _ends(self, word: str) -> tuple[tuple[float, float], tuple[float, float]]:
        box = self.page.evaluate(_WORD_BOX, [self._text_selector, word])
        y = box["y"] + box["height"] / 2
        return (box["left"] + 1, y), (box["right"] - 1, y)

    def _drag(self, source: tuple[float, float], target: tuple[float, float]) -> None:
        self.page.mouse.move(*source)
        self.page.mouse.down()
        self.page.mouse.move(*target, steps=8)
        self.page.mouse.up()


class Tool(ABC):
    TITLE: str
    TEXT: str  # a selector for the text that is being labelled
    SHOWN_LABELS: str  # JavaScript for the names on its spans
    SHOWN_LINKS: str  # and for how many relations it has drawn or listed
    GO_ON: list[str]  # the keys that finish a document and show the next
    BEFORE_PAGE = ""  # JavaScript that stands for the way to the labelling page

    servers: Servers
    lead: Client

    def __init__(self, place: Place) -> None:
        self.place = place
        self.projects: dict[str, Project] = {}  # by workload, from the stage that imports them

    @classmethod
    @abstractmethod
    def install(cls, programs: Path) -> None:
        """With its bytecode compiled, so that no start pays for that."""

    @abstractmethod
    def serving(self) -> AbstractContextManager[Servers]:
        """Sets up the database if it must, and enters once a page answers."""

    @abstractmethod
    def sign_in_lead(self) -> None: ...

    @abstractmethod
    def create(self, title: str, scheme: Scheme = SCHEME) -> Project:
        """With the labels of spans on the keys 1, 2, 3 and so on."""

    @abstractmethod
    def file_of(self, project: Project, documents: Sequence[Document], finished: bool = False) -> bytes:
        """The annotations are suggestions, or else finished work."""

    @abstractmethod
    def load(self, project: Project, file: bytes, finished: bool = False) -> None:
        """Returns once the documents can be labelled."""

    @abstractmethod
    def export(self, project: Project) -> bytes: ...

    @abstractmethod
    def exported(self, file: bytes) -> list[Document]: ...

    @abstractmethod
    def stored(self, project: Project) -> Counter[Kind]:
        """How many annotations of each kind its API says that the import brought."""

    @abstractmethod
    def listed(self, project: Project, search: str = "") -> int:
        """Fetches the first 30 documents, and says how many there are in all."""

    def give_to_lead(self, project: Project) -> None:  # noqa: B027 (in the peers anyone may take any document)
        """Lets the lead label the first 200 documents."""

    @abstractmethod
    def team(self, project: Project, names: Sequence[str]) -> list[Client]:
        """New annotators, signed in, with documents to do."""

    @abstractmethod
    def work(self, person: Client, project: Project, positions: range) -> Iterator[int]:
        """Finishes one document a step, and yields its id. `positions` are for a tool that keeps no queue."""

    @abstractmethod
    def labelling_page(self, project: Project) -> str: ...

    @abstractmethod
    def gestures(self, hand: Hand) -> dict[str, list[Gesture]]:
        """The shortest way to each of the corrections in `stages.gestures`, with nothing selected or held."""

    def shows(self, document: Document) -> str:
        """JavaScript that holds once this document's text and spans are drawn, and a relation if it has any."""
        labels = [span.label for span in document.spans[:SPANS_AWAITED]]
        texts = f"[...document.querySelectorAll({self.TEXT!r})]"
        return (
            f"{texts}.some((text) => text.textContent.startsWith({document.text.splitlines()[0][:30]!r}))"
            f" && ((shown) => {labels!r}.every((label) => shown.includes(label)))({self.SHOWN_LABELS})"
        ) + (f" && {self.SHOWN_LINKS} > 0" if document.relations else "")
