"""The pipeline of a command on files, put together from a preset and from files."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from annotator.errors import InputError
from annotator.text import Attribute, Label, Scheme
from annotator.text.label import Group
from annotator.text.scheme_checks import MAX_LABELS
from preannotate.pipeline import Pipeline
from preannotate.pipeline_spec import (
    BuiltInSpec,
    DictionarySpec,
    MetaMapSpec,
    PipelineSpec,
    RuleSpec,
    SourceSpec,
    VocabularySpec,
    build,
)
from preannotate.presets import load_preset
from preannotate.presets.declared import declared, shipped_index, shipped_rules, stop_list, stop_list_for_own
from preannotate.sources import label_named
from preannotate.sources.catalogue import Summary
from preannotate.sources.dictionary import Labelling
from preannotate.sources.entries import Entry
from preannotate.sources.files import read_dictionary, read_rules, umls
from preannotate.sources.patterns import group_names
from preannotate.sources.rule_kinds import compile_rule
from preannotate.sources.rules import Rule
from preannotate.sources.term_index import TermIndex
from preannotate.sources.type_table import TypeTable
from preannotate.vocabularies.shipped import vocabulary_named

MEDICAL_TYPES = "pubmed-queries"  # the preset whose type table serves where there is no other


def assemble(
    preset: str = "",
    dictionaries: Sequence[tuple[str, Path]] = (),
    rule_files: Sequence[Path] = (),
    table: TypeTable | None = None,
    vocabularies: Sequence[VocabularySpec] = (),
    *,
    background: bool = True,
) -> tuple[Pipeline, list[str]]:
    """The pipeline, and notices about its files. `dictionaries` holds each file with its label, or with ""."""
    spec, notices = describe(preset, dictionaries, rule_files, table, vocabularies, background=background)
    return build(spec), notices


def describe(
    preset: str,
    dictionaries: Sequence[tuple[str, Path]],
    rule_files: Sequence[Path],
    table: TypeTable | None,
    vocabularies: Sequence[VocabularySpec] = (),
    *,
    background: bool = True,
    encoding: str = "",
) -> tuple[PipelineSpec, list[str]]:
    """Reads and checks the files. Without a preset, the scheme has the labels that they name."""
    own = declared(preset)
    table = table or (own.type_table if preset else declared(MEDICAL_TYPES).type_table)
    language = load_preset(preset).language if preset else ""
    labels = _PresetLabels(load_preset(preset).scheme, table) if preset else _OpenLabels(table)
    for one in vocabularies:
        usual = vocabulary_named(one.name).label
        labels.admit(Entry((), one.label or usual))
    rules = [rule for path in rule_files for rule in read_rules(path, labels.admit)]
    files = [
        (name_of(paths[0]), read_dictionary(paths, label, labels.admit, language, encoding))
        for label, paths in _grouped(dictionaries)
    ]
    rules += [rule for _, contents in files for rule in contents.rules]
    if any(contents.analyses for _, contents in files):
        labels.admit(Entry(()))
    labelling, stops = Labelling(labels.scheme, table), stop_list(preset)
    sources: list[SourceSpec] = [
        *(MetaMapSpec(name, contents.analyses) for name, contents in files if contents.analyses),
        *(_dictionary(name, contents.entries, labelling, preset) for name, contents in files if contents.entries),
        *dict.fromkeys(vocabularies),
        *(DictionarySpec(one.name, shipped_index(preset, one.file), stops, one.priority) for one in own.dictionary),
        *map(RuleSpec, rules + shipped_rules(preset)),
        *map(BuiltInSpec, own.built_in),
    ]
    spec = PipelineSpec(
        scheme=labels.scheme,
        sources=sources,
        type_table=table,
        language=language,
        stop_list=stops,
        by_section=own.section_attribute,
        inside=own.inside,
        background=background,
    )
    return spec, [notice for _, contents in files for notice in contents.notices]


def name_of(path: Path) -> str:
    """What a dictionary is called, after its file."""
    return Path(path.name.removesuffix(".gz")).stem or "Dictionary"


def _grouped(dictionaries: Sequence[tuple[str, Path]]) -> list[tuple[str, list[Path]]]:
    """UMLS's two files are one dictionary."""
    types = [path for _, path in dictionaries if fnmatchcase(path.name.upper(), umls.TYPES)]
    others = [(label, path) for label, path in dictionaries if path not in types] or dictionaries
    return [(label, [path, *types] if fnmatchcase(path.name.upper(), umls.NAMES) else [path]) for label, path in others]


def _dictionary(name: str, entries: list[Entry], labelling: Labelling, preset: str) -> DictionarySpec:
    if not any(labelling.label(entry.names[0], entry) for entry in entries):
        kinds = ", ".join(list(Summary.of(entries).types)[:5])
        cause = f"none of its terms gets a label. Give LABEL=FILE, or a table with --types for its types ({kinds})."
        raise InputError(cause, place=name)
    terms = TermIndex(entries)
    return DictionarySpec(name, terms, stop_list_for_own(terms, preset))


class KnownLabels:
    """Refuses entries and rules whose label the scheme lacks, and rules that are not sound."""

    def __init__(self, scheme: Scheme, table: TypeTable) -> None:
        self.scheme, self.table = scheme, table

    def admit(self, found: Entry | Rule) -> None:
        if isinstance(found, Rule):
            compile_rule(found, self.scheme)
        elif found.label and not self.scheme.find(found.label) and found.label not in self.table.types:
            label_named(found.label, self.scheme)


class _PresetLabels(KnownLabels):
    """A preset's span labels are fixed, but a rule that says its `kind` may bring a relation or a category."""

    def admit(self, found: Entry | Rule) -> None:
        if isinstance(found, Rule) and found.kind in ("relation", "category") and found.label:
            group = Group(found.one_of, one_of=bool(found.one_of))
            new = Label(found.label.strip(), kind=found.kind, between=found.between, group=group)
            label = self.scheme.find(found.label, found.kind) or new
            if (found.one_of and label.group != group) or found.between not in ("spans", label.between):
                raise InputError(f"an earlier rule for “{label.name}” has another `between` or `one_of`.")
            self._put(label)
        super().admit(found)

    def _put(self, label: Label) -> None:
        others = [other for other in self.scheme.labels if (other.kind, other.name) != (label.kind, label.name)]
        if len(others) >= MAX_LABELS:
            raise InputError(f"there are more than {MAX_LABELS} labels. Is “{label.name}” really one?")
        self.scheme = Scheme((*others, label))


class _OpenLabels(_PresetLabels):
    """With no preset, the scheme grows by whatever the dictionaries and rules name."""

    def __init__(self, table: TypeTable) -> None:
        super().__init__(Scheme(), table)
        self._seen: set[tuple[str, ...]] = set()

    def admit(self, found: Entry | Rule) -> None:
        if isinstance(found, Rule):
            if not found.block and not found.label:
                raise InputError("it has no label.")
            for mentioned in found.mentions:
                self._add(mentioned, ())
            if found.kind in (None, "span"):
                self._add(found.label, [*found.attributes, *group_names(found.expression)])
            super().admit(found)
        elif (kind := (found.label, *dict(found.attributes))) not in self._seen:
            self._seen.add(kind)
            table = self.table
            for name in (
                [found.label]
                if found.label
                else [*table.types.values(), *table.concepts.values(), *table.terms.values()]
            ):
                self._add(name, kind[1:])

    def _add(self, name: str, attributes: Iterable[str]) -> None:
        if not name:
            return
        label = self.scheme.find(name) or Label(name.strip())
        all_attributes = dict.fromkeys([*label.attributes, *map(Attribute, attributes)])
        self._put(label.replace(attributes=tuple(all_attributes)))
