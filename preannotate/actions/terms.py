"""Single terms that a lead adds or mutes. A label is given by its id or its name."""

from annotator import history
from annotator.errors import InputError
from annotator.models import Project, User
from annotator.text.folding import phrase_key
from preannotate.actions.sources import changing, free_name
from preannotate.history import TermAdded, TermMuted, TermWithdrawn
from preannotate.models import AddedTerm, MutedTerm, SourceKind
from preannotate.sources import digest, label_given
from preannotate.sources.entries import MAX_TERM_LENGTH


def add_term(project: Project, author: User | None, *, term: str, label: str, concept: str = "") -> AddedTerm:
    """Has a term suggested with this label, even if it was muted. Adding it again changes its spelling and concept."""
    key, label = _key(term), label_given(label, project.scheme).id
    with changing(project):
        was_off = project.sources.filter(kind=SourceKind.ADDED, enabled=False).exists()
        if not project.sources.filter(kind=SourceKind.ADDED).update(enabled=True):
            project.sources.create(kind=SourceKind.ADDED, name=free_name(project, "Added terms"))
        was_muted, _ = project.muted_terms.filter(key=key, label__in=["", *_merged_into(project, label)]).delete()
        details = {"phrase": " ".join(term.split())} | ({"concept": concept} if concept else {})
        if was_off or was_muted or not project.added_terms.filter(key=key, label=label, **details).exists():
            history.record(project, TermAdded(details["phrase"], project.scheme.by_reference[label].name))
        return project.added_terms.update_or_create(key=key, label=label, defaults=details | {"author": author})[0]


def mute_term(project: Project, author: User | None, *, term: str, label: str = "") -> MutedTerm:
    """No source suggests the phrase any more with this label or, if none is given, with any."""
    key, label = _key(term), label and label_given(label, project.scheme).id
    with changing(project):
        details = {"phrase": " ".join(term.split()), "author": author}
        muted, is_new = project.muted_terms.get_or_create(key=key, label=label, defaults=details)
        if is_new:
            history.record(project, TermMuted(muted.phrase, label and project.scheme.by_reference[label].name))
    return muted


def withdraw(term: AddedTerm | MutedTerm) -> None:
    """Takes back the adding or muting of a term."""
    with changing(term.project):
        if term.delete()[0]:
            history.record(term.project, TermWithdrawn(term.phrase, was_muted=isinstance(term, MutedTerm)))


def _key(term: str) -> str:
    if not phrase_key(term) or len(term) > MAX_TERM_LENGTH:
        raise InputError(f"A term needs a letter or a digit, and at most {MAX_TERM_LENGTH:,} characters.", field="term")
    return digest(phrase_key(term))


def _merged_into(project: Project, label_id: str) -> list[str]:
    return [former for former, label in project.scheme.by_reference.items() if label.id == label_id]
