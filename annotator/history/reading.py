"""Reads History, as sentences."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.text import capfirst

from annotator.history.entry import entry_of
from annotator.models import HistoryEntry, Project, Via


class Line(NamedTuple):
    """A stored entry in words. Those of releases up to 0.2 have no kind, and keep the words that they were given."""

    row: HistoryEntry
    who: str
    did: str

    @classmethod
    def of(cls, row: HistoryEntry) -> "Line":
        if not row.kind:
            return cls(row, row.user.username if row.user else "on the server", row.action)
        who = row.user_name or ("Forelabel" if row.via == Via.SERVER else "Someone")
        return cls(row, who, str(entry_of(row.kind, row.data)))

    @property
    def action(self) -> str:
        return capfirst(self.did)

    @property
    def sentence(self) -> str:
        if self.row.kind:
            return f"{self.who} {self.did}."
        return f"{self.who}: {self.did}" + (f" ({self.row.details})" if self.row.details else "")


def rows_of(project: Project | None) -> QuerySet[HistoryEntry]:
    """Of one project, or of the whole installation. The latest come first."""
    return (project.history if project else HistoryEntry.objects).select_related("user").order_by("-id")
