"""The table that turns semantic types and tree numbers into labels."""

import re
from typing import Literal, get_args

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
PARTS: tuple[Part, ...] = get_args(Part)


def versioned_table(project: Project) -> Versioned:
    return Versioned(project, "type table", lambda: table_content(labelling_of(project).table))


def bring_back(project: Project, *, version: int) -> None:
    """Makes an earlier version the type table again."""
    if not (kept := versioned_table(project).history().filter(id=version).first()):
        raise InputError("The type table has no such version.")
    table = TypeTable(*(kept.content[part] for part in PARTS))
    replace_table(project, table, is_earlier=True)


def set_row(project: Project, *, part: Part, key: str, label: str, first: bool = False) -> None:
    """Gives a type, concept or term a label; an empty one means no suggestion. A new row goes last, or `first`."""
    name = label and label_named(label, project.scheme).name
    with changing(project) as setup:
        rows = getattr(setup.type_table, part)
        listed = {known.casefold(): known for known in rows}
        key = key if key.casefold() in listed else _new_key(part, key, _types_in_use(project))
        key = listed.get(key.casefold(), key)
        rows = ({key: ""} if first else {}) | rows | {key: name}
        _store(setup, structs.replace(setup.type_table, **{part: rows}), TypeRowSet(key, name))


def _types_in_use(project: Project) -> set[str]:
    summaries = [summary_of(source) for source in project.sources.exclude(kind=SourceKind.RULE)]
    return {name.casefold() for one in summaries for name in (*one.types, *one.labels)}


def _new_key(part: Part, key: str, in_use: set[str], field: str = "key") -> str:
    """The key as dictionaries spell it. One that could never match anything is refused."""
    if part == "terms" or (part == "concepts" and re.search(r"[\d:]", key)):
        return key
    if part == "concepts":
        wanted = "a concept id, such as MESH:D009369"
    elif {key.casefold(), key.casefold().partition(".")[0]} & in_use:
        return key
    elif standard := standard_type(key):
        return standard
    else:
        wanted = "a semantic type such as T047, a MeSH tree number such as C04.588, or a type in your dictionaries"
    raise InputError(f"“{key}” is not {wanted}. For a word, add a row for a term.", field=field)


def with_sound_keys(project: Project, table: TypeTable) -> TypeTable:
    """Checks and spells new keys as `set_row` does. Those of any version pass, so that it can be brought back."""
    versions = [
        table_content(labelling_of(project).table),
        *(one.content for one in versioned_table(project).history()),
    ]
    in_use = _types_in_use(project)

    def checked(part: Part) -> dict[str, str]:
        known = {key for content in versions for key in content[part]}
        rows = getattr(table, part).items()
        return {key if key in known else _new_key(part, key, in_use, field=part): label for key, label in rows}

    return TypeTable(*map(checked, PARTS))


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
