"""That a tool really holds what it was given."""

from collections import Counter
from collections.abc import Iterable, Sequence

from annotator.text import Document
from annotator.text.annotations import Key, kind_of
from benchmarks.peers.tools.tool import Project, Tool


def check_stored(tool: Tool, project: Project, documents: Sequence[Document]) -> None:
    given = Counter(kind_of(one) for document in documents for one in document.annotations.all)
    if (stored := tool.stored(project)) != given:
        raise RuntimeError(f"{tool.TITLE} was given {dict(given)}, and has {dict(stored)}.")


def check_same(given: Iterable[Document], returned: Iterable[Document], where: str) -> None:
    """The same texts, with the same spans, relations and categories, in any order."""
    before, after = Counter(map(_content, given)), Counter(map(_content, returned))
    if before != after:
        missing, extra = next(iter(before - after), None), next(iter(after - before), None)
        raise RuntimeError(f"{where} differs from what was given. It lacks {missing}, and has {extra}.")


def _content(document: Document) -> tuple[str, frozenset[Key]]:
    return document.text, frozenset(one.key for one in document.annotations.all)
