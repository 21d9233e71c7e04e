"""The sources that a preset declares in its `sources.toml`."""

from collections.abc import Iterable
from functools import cache

import msgspec

from annotator.text.folding import phrase_key
from preannotate.pipeline import SectionAttribute
from preannotate.presets import FOLDER, load_preset
from preannotate.sources import NORMAL, digest
from preannotate.sources.built_in import built_in
from preannotate.sources.entries import Entry, streamed
from preannotate.sources.files import read_dictionary, read_rules
from preannotate.sources.rules import Rule
from preannotate.sources.term_index import TermIndex
from preannotate.sources.type_table import TypeTable


class ShippedDictionary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A dictionary file in a preset's folder."""

    name: str
    file: str
    credit: str
    label: str = ""  # for a file that names none
    attributes: dict[str, str] = {}  # for all its terms
    priority: int = NORMAL
    published: bool = False  # whether the study itself pre-annotated with such a dictionary


class Declared(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of a `sources.toml`."""

    dictionary: tuple[ShippedDictionary, ...] = ()
    rules: tuple[str, ...] = ()  # files
    built_in: tuple[str, ...] = ()  # modules of `sources.built_in`
    stop_list: tuple[str, ...] = ()
    section_attribute: tuple[SectionAttribute, ...] = ()
    inside: dict[str, tuple[str, ...]] = {}
    type_table: TypeTable = TypeTable()


@cache
def declared(preset: str) -> Declared:
    """What the preset declares or, with no name, what every other pipeline starts from."""
    if preset:
        load_preset(preset)
    path = FOLDER / preset / "sources.toml"
    return msgspec.toml.decode(path.read_bytes(), type=Declared) if path.exists() else Declared()


@cache
def stop_list(preset: str) -> frozenset[str]:
    """The keys of the phrases that are not suggested: everyone's, and the preset's own."""
    return frozenset(map(phrase_key, (*declared("").stop_list, *declared(preset).stop_list)))


@cache
def shipped_version(preset: str) -> str:
    """A hash of all that shapes a project's suggestions and stays in the program. Rules and types are copied."""
    own = declared(preset)
    files = [(one.label, one.attributes, (FOLDER / preset / one.file).read_bytes()) for one in own.dictionary]
    code = [built_in(key).version for key in own.built_in]
    return digest((files, code, stop_list(preset), own.section_attribute, own.inside))


def stop_list_for_own(terms: TermIndex, preset: str) -> frozenset[str]:
    """The stop list for a user's dictionary.

    A preset's list is only for whole vocabularies: terms that someone gave a label are meant.
    """
    return stop_list(preset if "" in terms.labels else "")


def shipped_rules(preset: str) -> list[Rule]:
    return [rule for file in declared(preset).rules for rule in read_rules(FOLDER / preset / file)]


def shipped_entries(preset: str, file: str) -> Iterable[Entry]:
    dictionary = next(one for one in declared(preset).dictionary if one.file == file)
    path = FOLDER / preset / file
    if path.name.endswith(".jsonl.gz"):
        return streamed(path)
    fixed = tuple(dictionary.attributes.items())
    entries = read_dictionary([path], dictionary.label).entries
    return [msgspec.structs.replace(entry, attributes=fixed + entry.attributes) for entry in entries]


@cache
def shipped_index(preset: str, file: str) -> TermIndex:
    return TermIndex(shipped_entries(preset, file))
