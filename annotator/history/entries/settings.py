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
    relations: list[Quoted] = []
    categories: list[Quoted] = []

    def __str__(self) -> str:
        kinds = [("label", "labels", self.labels), ("relation", "relations", self.relations)]
        kinds.append(("category", "categories", self.categories))
        return "added " + wording.listed(wording.named(one, names, many) for one, many, names in kinds if names)


class LabelChanged(Entry):
    label: Quoted
    new_name: Quoted
    settings: list[str]
    noun: str = "label"  # or relation, category

    def __str__(self) -> str:
        return wording.changed(f"the {self.noun} “{self.label}”", self.settings, self.new_name)


class GroupAdded(Entry):
    group: Quoted
    setting: str
    categories: list[Quoted]

    def __str__(self) -> str:
        categories = wording.named("category", self.categories, "categories")
        return f"added the group “{self.group}” ({self.setting}) with {categories}"


class GroupChanged(Entry):
    group: Quoted
    new_name: Quoted
    setting: str  # the new one, if it changed
    added: list[Quoted]

    def __str__(self) -> str:
        steps = ["set {} to “{setting}”"] * bool(self.setting) + ["added {added} to {}"] * bool(self.added)
        steps += ["renamed {} to “{new}”"] * bool(self.new_name)
        thing = f"the group “{self.group}”" if self.group else "the group without a name"
        added = wording.named("category", self.added, "categories")
        return wording.done_to(thing, steps, setting=self.setting, added=added, new=self.new_name)


class LabelMoved(Entry):
    label: Quoted
    place: int  # from 1, among its kind
    noun: str = "label"

    def __str__(self) -> str:
        return f"moved the {self.noun} “{self.label}” to place {self.place} in the list"


class LabelMerged(Entry):
    label: Quoted
    into: Quoted
    noun: str = "label"

    def __str__(self) -> str:
        return f"merged the {self.noun} “{self.label}” into “{self.into}”"


class MergeUndone(Entry):
    label: Quoted
    into: Quoted
    noun: str = "label"

    def __str__(self) -> str:
        return f"undid the merge of the {self.noun} “{self.label}” into “{self.into}”"
