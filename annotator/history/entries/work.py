"""What History says about giving out work, moving it, and answering questions about it."""

from annotator import wording
from annotator.history import Entry


class WorkAssigned(Entry):
    batches: list[int]
    people: list[str]
    purpose: str
    condition: str

    def __str__(self) -> str:
        purposes = {"training": ", as training", "quality": ", for a study with suggestions of known quality"}
        conditions = {"scratch": ", from scratch", "alternate": ", with and without suggestions in turn"}
        how = purposes.get(self.purpose) or conditions.get(self.condition, "")
        return f"assigned {wording.batches(self.batches)} to {wording.listed(self.people)}{how}"


class WorkReassigned(Entry):
    batch: int
    documents: int
    person: str
    to: list[str]  # nobody, if it was taken back

    def __str__(self) -> str:
        what = f"{wording.some(self.documents, 'document')} of batch {self.batch} from {self.person}"
        return f"moved {what} to {wording.listed(self.to)}" if self.to else f"took back {what}"


class WorkHandedOn(Entry):
    person: str
    moved: int
    to: list[str]
    taken_back: int

    def __str__(self) -> str:
        moved, taken = (wording.some(count, "unfinished document") for count in (self.moved, self.taken_back))
        if not self.moved:
            return f"took back {taken} from {self.person}"
        rest = f", and took back {self.taken_back:,}" if self.taken_back else ""
        return f"moved {moved} from {self.person} to {wording.listed(self.to)}{rest}"


class ImportedWorkGiven(Entry):
    name: str
    to: str
    documents: int

    def __str__(self) -> str:
        size = wording.some(self.documents, "document")
        return f"gave {self.to} the work that was imported under the name {self.name} ({size})"


class RoundStarted(Entry):
    batch: int
    round: int

    def __str__(self) -> str:
        return f"started round {self.round} of batch {self.batch}"


class QuestionAnswered(Entry):
    """Neither the question's words nor the answer's: a lead who also labels may not be meant to see them yet."""

    asker: str
    step: str  # "given", "changed", "withdrawn" or "kept"
    changed_guidelines: bool

    def __str__(self) -> str:
        question = f"a question from {self.asker}"
        if self.step == "kept":
            return f"changed what the guidelines say about {question}"
        verbs = {"given": "answered", "changed": "changed the answer to", "withdrawn": "withdrew the answer to"}
        return f"{verbs[self.step]} {question}" + (", and updated the guidelines" if self.changed_guidelines else "")
