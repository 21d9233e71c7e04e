"""Writing, uploading and downloading a project's suggestion rules."""

from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import msgspec
from django.core.files.uploadedfile import UploadedFile

from annotator import history
from annotator.actions.versions import Content, Versioned
from annotator.errors import InputError
from annotator.models import Project, User
from annotator.serializers.on_disk import on_disk
from preannotate.actions.sources import changing, free_name, numbered_like, require_free_name
from preannotate.history import RuleAdded, RuleChanged, RulesUploaded
from preannotate.models import SourceKind, StoredSource
from preannotate.queries.sources import as_written, form_content
from preannotate.same_names import NamesInUse, SameName
from preannotate.sources.files import MAX_RULES, read_rules
from preannotate.sources.rule_kinds import compile_rule, pinned, portable
from preannotate.sources.rules import Rule

MAX_FILE_BYTES = 2_000_000


class Uploaded(NamedTuple):
    """What came of a file of rules."""

    rules: list[StoredSource]  # one for each of the file's
    added: int
    replaced: int


def versioned_rule(source: StoredSource) -> Versioned:
    """Keeps the rule's versions, and guards it against two leads who edit it at once."""

    def read() -> Content:
        if current := source.project.sources.filter(id=source.id).first():
            return form_content(current)
        raise InputError("Someone has deleted this rule. Bring it back on the page Rules, then save again.")

    return Versioned(source.project, source.versions_key, read)


def noting_version(source: StoredSource, author: User | None) -> AbstractContextManager[None]:
    """Wraps a change of any source's name or priority. If the source is a rule, that makes a new version of it."""
    return versioned_rule(source).writing(author) if source.kind == SourceKind.RULE else nullcontext()


def save_rule(project: Project, source: StoredSource | None = None, *, rule: Rule) -> StoredSource:
    with changing(project):
        rule = pinned(rule, project.scheme)
        require_free_name(project, rule.name, source)
        if source is None:
            require_room(project, 1)
            history.record(project, RuleAdded(rule.name))
            return _create(project, rule)
        source.refresh_from_db()
        if source.error or as_written(source) != portable(rule, project.scheme):
            history.record(project, RuleChanged(source.name, rule.name if rule.name != source.name else ""))
        _overwrite(source, rule)
        return source


def upload_rules(
    project: Project, author: User | None = None, *, file: UploadedFile, same_name: str = SameName.REFUSE
) -> Uploaded:
    if (file.size or 0) > MAX_FILE_BYTES:
        raise InputError(f"A rule file holds at most {MAX_FILE_BYTES // 10**6} MB.", field="file")
    with on_disk(file) as path:
        rules = read_rules(path, lambda rule: compile_rule(rule, project.scheme))
    with changing(project):
        uploaded = add_rules(project, author, rules, same_name)
        if uploaded.added or uploaded.replaced:
            history.record(project, RulesUploaded(file.name or "", uploaded.added, uploaded.replaced))
    return uploaded


def add_rules(project: Project, author: User | None, rules: list[Rule], same_name: str) -> Uploaded:
    """Stores a file's rules, inside `changing`. One that is here already is left alone; one replaced keeps its
    versions.
    """
    if len(rules) > MAX_RULES:
        require_room(project, len(rules))
    rules = [pinned(rule, project.scheme) for rule in rules]
    pairs, differing = _with_namesakes(project, rules), differing_rules(project, rules)
    if differing and same_name == SameName.REFUSE:
        raise NamesInUse(differing)
    stored, added, replaced = [], 0, 0
    for rule, source in pairs:
        if source is None or (rule.name in differing and same_name == SameName.KEEP_BOTH):
            source = _kept_earlier(project, rule)
            if source is None:
                source, added = _create(project, rule), added + 1
        elif rule.name in differing:
            with versioned_rule(source).writing(author):
                _overwrite(source, rule)
            replaced += 1
        stored.append(source)
    require_room(project, 0)
    return Uploaded(stored, added, replaced)


def differing_rules(project: Project, rules: list[Rule]) -> list[str]:
    """The names under which the project has another rule than these."""
    pairs = _with_namesakes(project, rules)
    scheme = project.scheme
    return [rule.name for rule, own in pairs if own and portable(pinned(rule, scheme), scheme) != as_written(own)]


def check_link_rules(project: Project) -> None:
    """After a change to the labels, stops the link rules that the scheme now forbids, and starts the others."""
    for source in project.sources.filter(kind=SourceKind.RULE):
        if source.rule.kind == "relation":
            try:
                rule, error = pinned(source.rule, project.scheme), ""
            except InputError as fault:
                rule, error = source.rule, fault.cause
            project.sources.filter(id=source.id).update(rule=rule, error=error)


def require_room(project: Project, more: int) -> None:
    """Refuses if so many more rules would be more than a project may hold."""
    if project.sources.filter(kind=SourceKind.RULE).count() + more > MAX_RULES:
        raise InputError(f"A project holds at most {MAX_RULES:,} rules. Put plain phrases in a dictionary.")


def _with_namesakes(project: Project, rules: list[Rule]) -> list[tuple[Rule, StoredSource | None]]:
    """If a file uses a name twice, only the first rule has a namesake."""
    here = {source.name: source for source in project.sources.filter(kind=SourceKind.RULE)}
    return [(rule, here.pop(rule.name, None)) for rule in rules]


def _kept_earlier(project: Project, rule: Rule) -> StoredSource | None:
    """The same rule, under the numbered name that an earlier upload gave it."""
    copies = numbered_like(project, rule.name).filter(kind=SourceKind.RULE)
    written = portable(rule, project.scheme)
    return next((one for one in copies if as_written(one) == msgspec.structs.replace(written, name=one.name)), None)


def _create(project: Project, rule: Rule) -> StoredSource:
    return project.sources.create(
        kind=SourceKind.RULE, name=free_name(project, rule.name), rule=rule, priority=rule.priority
    )


def _overwrite(source: StoredSource, rule: Rule) -> None:
    source.name, source.priority, source.rule, source.error = rule.name, rule.priority, rule, ""
    source.save(update_fields=["name", "priority", "rule", "error"])
