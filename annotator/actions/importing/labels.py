"""Which of the project's labels each name in a file becomes."""

from collections import defaultdict
from typing import NamedTuple

from annotator.actions.importing.staging import Stage
from annotator.errors import InputError
from annotator.text import Label, Scheme
from annotator.text.label import label_key
from annotator.text.scheme_checks import completed


class LabelPlan(NamedTuple):
    ids: dict[str, str]  # by the name in the file, without those that are left out
    new: tuple[Label, ...]  # those that the project lacks, with the ids that adding them now would give


def plan_labels(stage: Stage, scheme: Scheme) -> LabelPlan:
    """Works out, without changing the scheme, which label each name becomes and which labels must be added."""
    targets = _targets(stage)
    missing: dict[str, list[str]] = defaultdict(list)
    for name, target in targets.items():
        if not scheme.find(target):
            missing[label_key(target)].append(name)
    # Of names that differ only in case or spacing, the most used is kept.
    new = [stage.label_like(targets[max(names, key=stage.labels.__getitem__)], names) for names in missing.values()]
    try:
        extended = completed([*scheme.labels, *new])
    except InputError as error:
        raise InputError(f"The file's labels cannot be added. {error.cause} Map them, or leave them out.") from None
    ids = {name: label.id for name, target in targets.items() if (label := extended.find(target))}
    return LabelPlan(ids, extended.labels[len(scheme.labels) :])


def _targets(stage: Stage) -> dict[str, str]:
    """A name is mapped in any letter case, unless its own spelling is mapped too."""
    exact = stage.options.labels
    loose = {label_key(name): target for name, target in exact.items()}
    present = set(map(label_key, stage.labels))
    if unknown := [name for name in exact if label_key(name) not in present]:
        raise InputError(f"No span has the label “{unknown[0]}”. The labels are: {'; '.join(stage.labels) or 'none'}.")
    if stage.options.spans_as == "nothing":
        return {}
    return {name: target for name in stage.labels if (target := exact.get(name, loose.get(label_key(name), name)))}
