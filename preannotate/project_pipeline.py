"""A project's pipeline, built once for each change of its sources. For workers: it may load numpy and spaCy."""

import threading
from weakref import WeakValueDictionary

import msgspec

from annotator.errors import InputError
from annotator.models import Project
from preannotate.models import Kind, Setup, StoredSource
from preannotate.pipeline import Pipeline
from preannotate.presets.declared import declared, for_own_terms
from preannotate.project_dictionaries import content_of, entries_of, labelling_of
from preannotate.sources import Source
from preannotate.sources.built_in import BuiltInSource
from preannotate.sources.dictionary import Dictionary, Labelling
from preannotate.sources.metamap import Analysis, MetaMap
from preannotate.sources.rules import RuleSource
from preannotate.sources.term_index import TermIndex

KEPT = 4  # projects whose pipelines a process keeps
_pipelines: dict[int, tuple[object, Pipeline]] = {}
# An index outlives a change to the other sources, and is shared between projects, for as long as a pipeline uses it.
_indexes: WeakValueDictionary[tuple[str, str], TermIndex] = WeakValueDictionary()
_building = threading.Lock()


def edition_of(project: Project) -> str:
    return Setup.objects.filter(project=project).values_list("edition", flat=True).first() or ""


def pipeline_for(project: Project) -> Pipeline:
    """Its spans carry label ids. Sources that are switched off, or have failed, are left out."""
    state = (edition_of(project), project.scheme, project.language, project.as_published)
    with _building:
        known = _pipelines.get(project.id)
        pipeline = known[1] if known and known[0] == state else _build(project)
        _pipelines.pop(project.id, None)
        _pipelines[project.id] = state, pipeline
        if len(_pipelines) > KEPT:
            del _pipelines[next(iter(_pipelines))]
    return pipeline


def _build(project: Project) -> Pipeline:
    labelling, sources, failures = labelling_of(project), [], {}
    stored = sorted(project.sources.filter(enabled=True, error=""), key=lambda source: source.rank)
    dictionaries = {source.id: _dictionary(source, labelling) for source in stored if source.is_dictionary}
    for source in stored:
        try:
            sources.append(dictionaries.get(source.id) or _other(source, labelling, list(dictionaries.values())))
        except InputError as error:
            failures[source.name] = error.cause
    labels = project.scheme.by_reference
    muted = [(one.phrase, one.label and labels[one.label].reference) for one in project.muted_terms.all()]
    own = declared(project.preset)
    pipeline = Pipeline(project.scheme, sources, muted, own.section_attribute, own.inside)
    pipeline.failures.update(failures)
    return pipeline


def _dictionary(source: StoredSource, labelling: Labelling) -> Dictionary:
    if source.kind == Kind.ADDED:
        unstopped = labelling._replace(stop_list=frozenset())
        return Dictionary(source.name, TermIndex(entries_of(source)), unstopped, source.priority, by_hand=True)
    key = (source.project.preset if source.kind == Kind.SHIPPED else "", source.key)
    index = _indexes[key] = _indexes.get(key) or TermIndex(entries_of(source))
    labelling = for_own_terms(labelling, index) if source.kind == Kind.UPLOADED else labelling
    return Dictionary(source.name, index, labelling, source.priority)


def _other(source: StoredSource, labelling: Labelling, dictionaries: list[Dictionary]) -> Source:
    if source.kind == Kind.METAMAP:
        analyses = msgspec.msgpack.decode(content_of(source.file), type=list[Analysis])
        return MetaMap(source.name, analyses, labelling, source.priority)
    if source.kind == Kind.BUILT_IN:
        return BuiltInSource(source.key, labelling.scheme, dictionaries, source.project.as_published, source.priority)
    rule = msgspec.structs.replace(source.rule, name=source.name, priority=source.priority)
    return RuleSource(rule, labelling.scheme, labelling.stop_list)
