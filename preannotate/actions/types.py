"""The table that turns semantic types and tree numbers into labels."""

from typing import Literal

from msgspec import structs

from annotator import history
from annotator.actions.versions import Versioned
from annotator.errors import InputError
from annotator.models import Project
from preannotate.actions.sources import changing
from preannotate.history import TypeRowRemoved, TypeRowSet, TypeTableReplaced
from preannotate.models import Setup
from preannotate.project_dictionaries import labelling_of
from preannotate.queries.sources import table_content
from preannotate.sources import label_named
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
        key = next((known for known in rows if known.casefold() == key.casefold()), key)
        rows = ({key: ""} if first else {}) | rows | {key: name}
        _store(setup, structs.replace(setup.type_table, **{part: rows}), TypeRowSet(key, name))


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
