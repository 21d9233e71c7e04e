"""Cuts a stream of documents into the portions that a pipeline takes at a time."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

STEP_CHARACTERS = 100_000
Text = TypeVar("Text", bound="_HasText")


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


def in_steps(documents: Iterable[Text]) -> Iterator[list[Text]]:
    """Enough text at a time that the fixed cost of a step does not count, and little enough to report progress."""
    step: list[Text] = []
    size = 0
    for document in documents:
        step.append(document)
        if (size := size + len(document.text) + 1) >= STEP_CHARACTERS:
            yield step
            step, size = [], 0
    if step:
        yield step
