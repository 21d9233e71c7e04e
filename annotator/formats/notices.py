"""Collects what an import or an export has to tell the person."""

from annotator.text.annotations import Kind
from annotator.text.label import Label


class Notices:
    """What was changed or left out on the way in or out: a count for each message, and where it first arose."""

    def __init__(self, counts: dict[str, int] | None = None) -> None:
        self.counts = dict(counts or {})
        self.first_places = dict.fromkeys(self.counts, "")
        # What the input says of its labels: a category's group, a relation's direction and ends. A label is here by
        # the time that the first document with it has been read. Some are here that no document has.
        self.labels: dict[tuple[Kind, str], Label] = {}

    def declare(self, label: Label) -> None:
        self.labels[label.kind, label.name] = label

    def add(self, message: str, place: str = "", count: int = 1) -> None:
        if count:
            self.counts[message] = self.counts.get(message, 0) + count
            self.first_places.setdefault(message, place)

    def lines(self) -> list[str]:
        return [f"{message}: {count:,}{self._where(message)}" for message, count in self.counts.items()]

    def _where(self, message: str) -> str:
        if not (place := self.first_places[message]):
            return ""
        return f" ({place})" if self.counts[message] == 1 else f" (first: {place})"
