"""Which of the project's labels each name in a file becomes."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from annotator.actions.importing.staging import Stage
from annotator.errors import InputError
from annotator.text import Group, Label, Scheme
from annotator.text.annotations import TYPES, Kind
from annotator.text.label import label_key
from annotator.text.label_mapping import LabelMapping
from annotator.text.scheme_checks import completed

GROUP_NAME = "Category"  # for categories that exclude each other, where the file names no group

Targets = dict[str, str]  # from a name in the file to one in the project, without those that are left out


class LabelPlan(NamedTuple):
    mapping: LabelMapping  # onto the scheme as it will be
    new: tuple[Label, ...]  # those that the project lacks, with the ids that adding them now would give


def plan_labels(stage: Stage, scheme: Scheme) -> LabelPlan:
    """Works out, without changing the scheme, which label each name becomes and which labels must be added."""
    targets, survey = _targets(stage), stage.survey
    _check_cuts(stage, targets)
    missing = {kind: _missing(stage, scheme, kind, targets[kind]) for kind in TYPES}
    extended = _extended(scheme, [survey.span_label(*each) for each in missing["span"].items()])
    # A file may let a relation join a label that it has no span of, and the project has.
    of_spans = {label.name: label.name for label in scheme.span_labels if label.name not in survey.counts["span"]}
    of_spans |= targets["span"]
    span_names = {name: label.name for name, target in of_spans.items() if (label := extended.find(target))}
    new = [survey.relation_label(*each, span_names) for each in missing["relation"].items()]
    new += _categories(stage, scheme, targets["category"], missing["category"])
    extended = _extended(extended, new)
    ids = {
        kind: {name: label.id for name, target in targets[kind].items() if (label := extended.find(target, kind))}
        for kind in TYPES
    }
    return LabelPlan(LabelMapping(extended, ids), extended.labels[len(scheme.labels) :])


def mapping_key(kind: Kind, name: str) -> str:
    """What the option `labels` calls a label of the file, even if one of another kind has the same name."""
    return name if kind == "span" else f"{kind}:{name}"


def chosen_targets(names: Mapping[Kind, Mapping[str, int]], chosen: Mapping[str, str]) -> dict[Kind, Targets]:
    """What the lead has mapped, by kind. A name is mapped in any letter case, unless its own spelling is mapped too.

    A name without its kind means the first of the span label, the relation label and the category that the file has.
    """
    keys = [(kind, name, mapping_key(kind, name)) for kind in TYPES for name in names[kind]]
    meant: dict[str, list[tuple[Kind, str]]] = defaultdict(list)
    for kind, name, key in keys + [(kind, name, name) for kind, name, _ in keys]:
        if not (others := meant[label_key(key)]) or others[0][0] == kind:
            others.append((kind, name))
    targets: dict[Kind, Targets] = {kind: {} for kind in TYPES}
    for key, target in chosen.items():
        for kind, name in meant.get(label_key(key), ()):
            exact = chosen.get(mapping_key(kind, name), chosen.get(name) if key == name else None)
            targets[kind][name] = target if exact is None else exact
    return targets


def _targets(stage: Stage) -> dict[Kind, Targets]:
    names, chosen = stage.survey.counts, stage.options.labels
    keys = [mapping_key(kind, name) for kind in TYPES for name in names[kind]]
    present = {label_key(key) for own in (keys, *names.values()) for key in own}
    if unknown := [key for key in chosen if label_key(key) not in present]:
        nothing = "No span" if stage.survey.has_only_spans else "Nothing"
        raise InputError(f"{nothing} has the label “{unknown[0]}”. The labels are: {'; '.join(keys) or 'none'}.")
    if stage.options.spans_as == "nothing":
        return {kind: {} for kind in TYPES}
    mapped = chosen_targets(names, chosen)
    return {kind: {name: to for name in names[kind] if (to := mapped[kind].get(name, name))} for kind in TYPES}


def _check_cuts(stage: Stage, targets: Mapping[Kind, Targets]) -> None:
    """Refuses what the project's sentences cannot hold, unless it is left out anyway."""
    for labels, (document, words) in stage.across_cuts.items():
        if all(name in targets[kind] for kind, name in labels):
            raise InputError(
                f"{words} lies across a cut that an earlier import made in this text, so no sentence can hold it. "
                "Undo that import and upload both together, or import both into a new project, which keeps such "
                "sentences in one piece. Or else leave this label out.",
                place=f"document {document}",
            )


def _missing(stage: Stage, scheme: Scheme, kind: Kind, targets: Targets) -> dict[str, list[str]]:
    """The name of each label to add, with the file's names that become it."""
    missing: dict[str, list[str]] = defaultdict(list)
    for name, target in targets.items():
        if not scheme.find(target, kind):
            missing[label_key(target)].append(name)
    # Of names that differ only in case or spacing, the most used is kept.
    return {targets[max(names, key=stage.survey.counts[kind].__getitem__)]: names for names in missing.values()}


def _extended(scheme: Scheme, new: list[Label]) -> Scheme:
    try:
        return completed([*scheme.labels, *new])
    except InputError as error:
        raise InputError(f"The file's labels cannot be added. {error.cause} Map them, or leave them out.") from None


def _categories(stage: Stage, scheme: Scheme, targets: Targets, missing: Mapping[str, list[str]]) -> list[Label]:
    """The new categories, grouped as the file groups them."""

    def group_of(name: str) -> Group:
        declared = stage.survey.declared.get(("category", name))
        return Group() if declared and declared.id else stage.survey.group_of(name)  # with an id, it is the project's

    by_group: dict[Group, Targets] = defaultdict(dict)
    for name, target in targets.items():
        by_group[group_of(name)][name] = target
    named, groups = {label_key(group.name): group for group in scheme.groups}, {}
    for given in sorted(by_group, key=lambda group: (not group.name, group.one_of)):  # so that a name has one setting
        group = groups[given] = _group(stage, scheme, named, given, by_group[given])
        named[label_key(group.name)] = group
    return [Label(title, kind="category", group=groups[group_of(names[0])]) for title, names in missing.items()]


def _group(stage: Stage, scheme: Scheme, named: Mapping[str, Group], given: Group, members: Targets) -> Group:
    """For the new ones among these categories: the project's group that they belong with, or else a new one."""
    if given.name and label_key(given.name) in named:
        return named[label_key(given.name)]
    known = {name: label for name, target in members.items() if (label := scheme.find(target, "category"))}
    becomes = {name: label_key(known[name].name if name in known else target) for name, target in members.items()}
    exclusive = stage.survey.exclude_each_other(becomes)
    theirs = {label.group for label in known.values()}
    if len(theirs) == 1 and (exclusive or not any(group.one_of for group in theirs)):
        return theirs.pop()
    new = {name: target for name, target in becomes.items() if name not in known}
    one_of = stage.survey.exclude_each_other(new)
    if given.name:
        return Group(given.name, given.one_of and one_of)
    if len(set(new.values())) < 2 or not one_of:
        return Group()
    titles = (GROUP_NAME if number == 1 else f"{GROUP_NAME} {number}" for number in count(1))
    return Group(next(one for one in titles if label_key(one) not in named), one_of=True)
