"""What imported work and gold lack of the things that a scheme requires. This only reads."""

from annotator.models import Batch, Gold, Project
from annotator.queries.windows import rows_in
from annotator.text import Annotations, Scheme, requirements


def lacks(scheme: Scheme, stored: Annotations) -> list[str]:
    """Each required thing that a document lacks, in words, such as "a category of “Relevance”"."""
    now = scheme.resolved(stored)
    found = [f"a category of “{group.name}”" for group in requirements.missing_groups(scheme, now)]
    found += [f"a span's “{attribute.name}”" for _, attribute in requirements.missing_attributes(scheme, now)]
    found += ["a span's concept id" for _ in requirements.missing_concepts(scheme, now)]
    return list(dict.fromkeys(found))


def newly_lacking(project: Project, before: Scheme, after: Scheme) -> int:
    """How many documents' gold has all that the first scheme requires, and not all that the second does.

    Imported gold is not counted, since a change of the scheme does not unsettle it.
    """
    if _required(after) <= _required(before):
        return 0
    gold = rows_in(Batch.objects.of(project), Gold.objects.exclude(made_from=None), "annotations", size=500)
    return sum(bool(lacks(after, stored)) and not lacks(before, stored) for _, stored in gold)


def _required(scheme: Scheme) -> set[object]:
    groups = {frozenset(one.id for one in labels) for group, labels in scheme.groups.items() if group.required}
    values = {(label.id, one.name) for label in scheme.span_labels for one in label.attributes if one.required}
    return {*groups, *values, *(label.id for label in scheme.span_labels if label.concept_ids == "required")}
