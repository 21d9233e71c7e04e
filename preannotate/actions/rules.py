"""Writing rules."""

import msgspec
from django.core.files.uploadedfile import UploadedFile

from annotator.errors import InputError
from annotator.inputs.on_disk import on_disk
from annotator.models import Project
from preannotate.actions.sources import changing, free_name, require_free_name
from preannotate.models import Kind, StoredSource
from preannotate.sources.files import MAX_RULES, read_rules, rule_file
from preannotate.sources.rules import Rule, RuleSource

MAX_FILE_BYTES = 2_000_000


def save_rule(project: Project, source: StoredSource | None = None, *, rule: Rule) -> StoredSource:
    RuleSource(rule, project.scheme)
    with changing(project):
        require_free_name(project, rule.name, source)
        if source is None:
            return add_rules(project, [rule])[0]
        source.name, source.priority, source.rule, source.error = rule.name, rule.priority, rule, ""
        source.save(update_fields=["name", "priority", "rule", "error"])
        return source


def upload_rules(project: Project, *, file: UploadedFile) -> list[StoredSource]:
    if (file.size or 0) > MAX_FILE_BYTES:
        raise InputError(f"A rule file holds at most {MAX_FILE_BYTES // 10**6} MB.", field="file")
    with on_disk(file) as path:
        rules = read_rules(path, lambda rule: RuleSource(rule, project.scheme))
    with changing(project):
        return add_rules(project, rules)


def add_rules(project: Project, rules: list[Rule]) -> list[StoredSource]:
    """For use inside `changing`. A rule takes the place of one that has the same name."""
    project.sources.filter(kind=Kind.RULE, name__in=[rule.name for rule in rules]).delete()
    if project.sources.filter(kind=Kind.RULE).count() + len(rules) > MAX_RULES:
        raise InputError(f"A project holds at most {MAX_RULES:,} rules. Put plain phrases in a dictionary.")
    return [
        project.sources.create(kind=Kind.RULE, name=free_name(project, rule.name), rule=rule, priority=rule.priority)
        for rule in rules
    ]


def as_file(project: Project) -> str:
    """The rules that are on, for another project or for --rules."""
    return rule_file.written(
        msgspec.structs.replace(
            source.rule,
            name=source.name,
            priority=source.priority,
            label=label.name if (label := project.scheme.find(source.rule.label)) else "",
        )
        for source in project.sources.filter(kind=Kind.RULE, enabled=True)
    )
