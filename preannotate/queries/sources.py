"""A project's dictionaries and rules, as its pages and files show them."""

from io import BytesIO
from typing import Any

import msgspec
from django.db.models import QuerySet

from annotator.formats.csv_table import write_rows
from annotator.models import Project
from preannotate.models import SourceKind, StoredSource
from preannotate.sources.files import rule_file
from preannotate.sources.rule_kinds import portable
from preannotate.sources.rules import Rule
from preannotate.sources.type_table import TypeTable


def removed(project: Project) -> QuerySet[StoredSource]:
    """The sources that were deleted and the files that were replaced, the latest first."""
    return StoredSource.with_removed.filter(project=project, removed_at__isnull=False).order_by("-removed_at")


def rule_fields(source: StoredSource) -> dict[str, Any]:
    """A stored rule as RuleDetails would take it."""
    assert source.rule
    rule = portable(source.rule, source.project.scheme)
    label = rule.label_in(source.project.scheme)
    attributes = label.in_todays_words(rule.attributes) if label else rule.attributes
    return {
        **{name: getattr(rule, name) for name in ("ignore_case", "whole_words", "sections", "reason")},
        "name": source.name,
        "priority": source.priority,
        "label": label.name if label and not rule.block else "",
        "kind": rule.kind or "span",
        **({"backwards": rule.backwards} if rule.kind == "relation" else {}),
        "syntax": "tokens" if rule.tokens else "regex",
        "pattern": msgspec.json.format(msgspec.json.encode(rule.tokens), indent=0).decode()
        if rule.tokens
        else rule.pattern,
        "definitions": rule_file.written_definitions(rule),
        "attributes": [f"{name} = {value}" for name, value in attributes.items()],
    }


def form_content(source: StoredSource) -> dict[str, Any]:
    """The rule as its page's form shows it."""
    fields = rule_fields(source)
    label = source.project.scheme.find(fields["label"], fields.pop("kind"))
    lines = {name: "\n".join(fields[name]) for name in ("attributes", "sections")}
    return fields | lines | {"label": label.id if label else ""}


def rules_as_file(project: Project) -> str:
    """The rules that are on, for another project or for --rules."""
    return rule_file.written(map(as_written, project.sources.filter(kind=SourceKind.RULE, enabled=True)))


def as_written(source: StoredSource) -> Rule:
    """The stored rule as a file would have it."""
    return portable(source.current_rule, source.project.scheme)


def terms_as_file(project: Project) -> bytes:
    """The added terms as a CSV dictionary, for another project or for --dictionary."""
    labels, out = project.scheme.by_reference, BytesIO()
    rows = ((term.phrase, labels[term.label].name, term.concept) for term in project.added_terms.order_by("id"))
    write_rows([("term", "label", "id"), *rows], out)
    return out.getvalue()


def table_content(table: TypeTable) -> dict[str, Any]:
    """The table as its versions keep it. The types' order is spelled out, as versions ignore the order of keys."""
    return {"types": table.types, "concepts": table.concepts, "terms": table.terms, "order": list(table.types)}
