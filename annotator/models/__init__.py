"""The tables of projects, people, documents, their labelling, gold and jobs."""

from annotator.models.documents import Batch, SourceText, StoredDocument, Upload
from annotator.models.files import StoredFile
from annotator.models.gold import Gold, GoldRule
from annotator.models.jobs import Job, JobState, Priority
from annotator.models.people import ApiToken, Attempt, HistoryEntry, Identity, Link, Membership, Role, User, Via
from annotator.models.projects import Condition, Guidelines, Project
from annotator.models.questions import Question
from annotator.models.work import UNFINISHED, AppliedChange, Assignment, Purpose, State, Worksheet

__all__ = [
    "UNFINISHED",
    "ApiToken",
    "AppliedChange",
    "Assignment",
    "Attempt",
    "Batch",
    "Condition",
    "Gold",
    "GoldRule",
    "Guidelines",
    "HistoryEntry",
    "Identity",
    "Job",
    "JobState",
    "Link",
    "Membership",
    "Priority",
    "Project",
    "Purpose",
    "Question",
    "Role",
    "SourceText",
    "State",
    "StoredDocument",
    "StoredFile",
    "Upload",
    "User",
    "Via",
    "Worksheet",
]
