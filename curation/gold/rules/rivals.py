"""Relations and categories that answer one question, and what a scheme does not let stand in a gold standard."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

from annotator.text import Annotations, Relation, Scheme
from annotator.text.annotations import Annotation
from annotator.text.requirements import missing_attributes, missing_concepts, missing_groups
from curation.gold.rules.votes import Candidate


def question_of(scheme: Scheme, annotation: Annotation) -> Hashable:
    """What its rivals have in common with it: two ends, either way round, or a group that takes one category."""
    if isinstance(annotation, Relation):
        return frozenset(annotation.ends)
    label = scheme.label_of(annotation)
    return label.group if label and label.group.one_of else annotation.key


def by_question(scheme: Scheme, candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    """Each set of two or more relations or categories that answer one question."""
    answers = defaultdict(list)
    for candidate in candidates:
        answers[question_of(scheme, candidate.annotation)].append(candidate)
    return (several for several in answers.values() if len(several) > 1)


def rival_pairs(answers: Iterable[Candidate]) -> Iterator[tuple[Candidate, Candidate]]:
    """Which answers to one question cannot both stand. Two relations can, if anyone drew both."""
    for one, other in combinations(answers, 2):
        if not isinstance(one.annotation, Relation) or one.marks.keys().isdisjoint(other.marks):
            yield one, other


def clashes(scheme: Scheme, resolved: Annotations) -> Iterator[tuple[Annotation, Annotation]]:
    """The pairs that the scheme forbids: spans that overlap, and categories of a group that takes one."""
    yield from scheme.conflicts(resolved.spans)
    for one, other in combinations(resolved.categories, 2):
        if question_of(scheme, one) == question_of(scheme, other):
            yield one, other


def breaks_scheme(scheme: Scheme, resolved: Annotations) -> bool:
    """Whether these cannot be a document's gold, since two clash or something required is missing."""
    return (
        any(clashes(scheme, resolved))
        or any(missing_attributes(scheme, resolved))
        or any(missing_concepts(scheme, resolved))
        or any(missing_groups(scheme, resolved))
    )
