"""Puts a pipeline together from a preset and from files, as the file commands do."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from annotator.errors import InputError
from annotator.text import Attribute, Label, Scheme
from preannotate.pipeline import Pipeline
from preannotate.presets import load_preset
from preannotate.presets.declared import declared, shipped_index, shipped_rules, stop_list
from preannotate.sources import Source, label_named
from preannotate.sources.dictionary import Dictionary, Labelling
from preannotate.sources.entries import Entry
from preannotate.sources.files import read_dictionary, read_rules
from preannotate.sources.patterns import group_names
from preannotate.sources.pubmed import BuiltInSource
from preannotate.sources.rules import Rule, RuleSource
from preannotate.sources.term_index import TermIndex
from preannotate.sources.type_table import TypeTable

MEDICAL_TYPES = "pubmed-queries"  # the preset whose type table serves where there is no other


def assemble(
    preset: str = "",
    dictionaries: Sequence[tuple[str, Path]] = (),
    rule_files: Sequence[Path] = (),
    table: TypeTable | None = None,
) -> tuple[Pipeline, list[str]]:
    """The pipeline, and notices about its files. `dictionaries` holds each file with its label, or with ""."""
    own = declared(preset)
    table = table or (own.type_table if preset else declared(MEDICAL_TYPES).type_table)
    language = load_preset(preset).language if preset else ""
    labels = _PresetLabels(load_preset(preset).scheme, table) if preset else _OpenLabels(table)
    rules = [rule for path in rule_files for rule in read_rules(path, labels.admit)]
    indexes, notices = [], []
    for label, path in dictionaries:
        if not path.name.upper().startswith("MRSTY"):
            together = [other for _, other in dictionaries if other.name.upper().startswith("MRSTY")]
            contents = read_dictionary([path, *together], label, labels.admit, language)
            indexes.append((path.name.partition(".")[0], TermIndex(contents.entries)))
            rules += contents.rules
            notices += contents.notices
    labelling = Labelling(labels.scheme, table, language, stop_list(preset))
    lists = [Dictionary(name, index, labelling) for name, index in indexes]
    lists += [Dictionary(one.name, shipped_index(preset, one.file), labelling, one.priority) for one in own.dictionary]
    sources: list[Source] = [*lists]
    sources += [RuleSource(rule, labels.scheme, labelling.stop_list) for rule in rules + shipped_rules(preset)]
    sources += [BuiltInSource(key, labels.scheme, lists) for key in own.built_in]
    return Pipeline(labels.scheme, sources, by_section=own.section_attribute, inside=own.inside), notices


class _PresetLabels:
    def __init__(self, scheme: Scheme, table: TypeTable) -> None:
        self.scheme, self._table = scheme, table

    def admit(self, found: Entry | Rule) -> None:
        if isinstance(found, Rule):
            RuleSource(found, self.scheme)
        elif found.label and not self._table.label(found):
            label_named(found.label, self.scheme)


class _OpenLabels:
    """With no preset, the scheme is whatever the dictionaries and rules name."""

    def __init__(self, table: TypeTable) -> None:
        self._table = table
        self._attributes: dict[str, set[str]] = {}

    @property
    def scheme(self) -> Scheme:
        labels: dict[str, Label] = {}
        for name, attributes in self._attributes.items():
            labels.setdefault(name.casefold(), Label(name, attributes=tuple(map(Attribute, sorted(attributes)))))
        return Scheme(tuple(labels.values()))

    def admit(self, found: Entry | Rule) -> None:
        if isinstance(found, Entry):
            for label in [found.label] if found.label else {*self._table.types.values(), *self._table.terms.values()}:
                self._add(label, (name for name, _ in found.attributes))
        elif found.block or found.label:
            self._add(found.label, [*found.attributes, *group_names(found.pattern)])
            RuleSource(found, self.scheme) if "{{@" not in found.pattern else None
        else:
            raise InputError("the rule has no label.")

    def _add(self, label: str, attributes: Iterable[str]) -> None:
        if label:
            self._attributes.setdefault(label, set()).update(attributes)
