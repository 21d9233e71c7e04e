"""What History says about a project itself, its guidelines and its labels."""

from annotator import wording
from annotator.history import Entry, Quoted


class ProjectCreated(Entry):
    preset: str
    as_published: bool

    def __str__(self) -> str:
        start = f" from the preset {self.preset}" if self.preset else ""
        return f"created the project{start}" + (", to run its study as published" if self.as_published else "")


class ProjectChanged(Entry):
    name: Quoted
    new_name: Quoted
    settings: list[str]

    def __str__(self) -> str:
        return wording.changed(f"the project “{self.name}”", self.settings, self.new_name)


class ProjectDeleted(Entry):
    def __str__(self) -> str:
        return "deleted the project"


class ProjectRestored(Entry):
    def __str__(self) -> str:
        return "restored the project"


class ProjectRemoved(Entry):
    def __str__(self) -> str:
        return "removed the deleted project for good"


class GuidelinesChanged(Entry):
    def __str__(self) -> str:
        return "changed the guidelines"


class LabelsAdded(Entry):
    labels: list[Quoted]

    def __str__(self) -> str:
        return f"added {wording.named('label', self.labels)}"


class LabelChanged(Entry):
    label: Quoted
    new_name: Quoted
    settings: list[str]

    def __str__(self) -> str:
        return wording.changed(f"the label “{self.label}”", self.settings, self.new_name)


class LabelMoved(Entry):
    label: Quoted
    place: int  # from 1

    def __str__(self) -> str:
        return f"moved the label “{self.label}” to place {self.place} in the list"


class LabelMerged(Entry):
    label: Quoted
    into: Quoted

    def __str__(self) -> str:
        return f"merged the label “{self.label}” into “{self.into}”"


class MergeUndone(Entry):
    label: Quoted
    into: Quoted

    def __str__(self) -> str:
        return f"undid the merge of the label “{self.label}” into “{self.into}”"
