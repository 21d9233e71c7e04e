"""The table that turns semantic types and tree numbers into labels."""

import re
from typing import Literal

from msgspec import structs

from annotator import history
from annotator.actions.versions import Versioned
from annotator.errors import InputError
from annotator.models import Project
from preannotate.actions.sources import changing
from preannotate.history import TypeRowRemoved, TypeRowSet, TypeTableReplaced
from preannotate.models import Setup, SourceKind
from preannotate.project_dictionaries import labelling_of, summary_of
from preannotate.queries.sources import table_content
from preannotate.sources import label_named
from preannotate.sources.semantic_types import standard_type
from preannotate.sources.type_table import TypeTable

Part = Literal["types", "concepts", "terms"]


def versioned_table(project: Project) -> Versioned:
    return Versioned(project, "type table", lambda: table_content(labelling_of(project).table))


def bring_back(project: Project, *, version: int) -> None:
    """Makes an earlier version the type table again."""
    if not (kept := versioned_table(project).history().filter(id=version).first()):
        raise InputError("The type table has no such version.")
    table = TypeTable(*(kept.content[part] for part in ("types", "concepts", "terms")))
    replace_table(project, table, is_earlier=True)


def set_row(project: Project, *, part: Part, key: str, label: str, first: bool = False) -> None:
    """Gives a type, concept or term a label; an empty one means no suggestion. A new row goes last, or `first`."""
    name = label and label_named(label, project.scheme).name
    with changing(project) as setup:
        rows = getattr(setup.type_table, part)
        listed = {known.casefold(): known for known in rows}
        key = key if key.casefold() in listed else _new_key(project, part, key)
        key = listed.get(key.casefold(), key)
        rows = ({key: ""} if first else {}) | rows | {key: name}
        _store(setup, structs.replace(setup.type_table, **{part: rows}), TypeRowSet(key, name))


def _new_key(project: Project, part: Part, key: str) -> str:
    """The key as dictionaries spell it. One that could never match anything is refused."""
    if part == "terms":
        return key
    if part == "concepts":
        if not re.search(r"[\d:]", key):
            raise InputError(
                f"“{key}” is no concept id, such as MESH:D009369. For a word, choose “One term”.", field="key"
            )
        return key
    summaries = [summary_of(source) for source in project.sources.exclude(kind=SourceKind.RULE)]
    in_use = {name.casefold() for one in summaries for name in (*one.types, *one.labels)}
    if {key.casefold(), key.casefold().partition(".")[0]} & in_use:
        return key
    if standard := standard_type(key):
        return standard
    known = "a semantic type such as T047, a MeSH tree number such as C04.588, or a type in one of your dictionaries"
    raise InputError(f"“{key}” is not {known}. For a word, choose “One term”.", field="key")


def remove_row(project: Project, *, part: Part, key: str) -> None:
    with changing(project) as setup:
        rows = {known: label for known, label in getattr(setup.type_table, part).items() if known != key}
        _store(setup, structs.replace(setup.type_table, **{part: rows}), TypeRowRemoved(key))


def replace_table(project: Project, table: TypeTable, *, is_earlier: bool = False) -> TypeTable:
    for label in filter(None, (*table.types.values(), *table.concepts.values(), *table.terms.values())):
        label_named(label, project.scheme)
    with changing(project) as setup:
        _store(setup, table, TypeTableReplaced(is_earlier))
    return table


def _store(setup: Setup, table: TypeTable, entry: history.Entry) -> None:
    if table_content(table) != table_content(setup.type_table):
        history.record(setup.project, entry)
    setup.type_table = table
