"""What a data sheet says about concept ids, relations and categories."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct

from annotator.text import Group, Scheme
from annotator.text.concepts import agreement_key, split_ids
from annotator.text.layers import Layer, labels_in
from annotator.text.span import NO_CONCEPT
from metrics.measures import category_kappa
from metrics.measures.agreement import Agreement, on_shared_ends
from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate

Counted = Callable[[str, Layer], Facts]  # a layer's table of the stored counts, for the released documents


class ConceptLabelFacts(Struct):
    name: str
    count: int  # of its spans that have an id
    agreement: Estimate  # on the spans that both people have exactly
    agreement_end_to_end: Estimate


class ConceptFacts(Struct):
    count: int
    distinct: int
    agreement: Estimate
    agreement_end_to_end: Estimate
    labels: list[ConceptLabelFacts]


class RelationLabelFacts(Struct):
    name: str
    definition: str
    directed: bool
    between: str
    heads: tuple[str, ...]  # empty for any label
    tails: tuple[str, ...]
    count: int
    agreement: Estimate
    agreement_on_shared_ends: Estimate


class RelationFacts(Struct):
    count: int
    agreement: Estimate
    agreement_on_shared_ends: Estimate
    labels: list[RelationLabelFacts]
    by_reason: dict[str, int]


class CategoryLabelFacts(Struct):
    name: str
    definition: str
    group: Group
    count: int
    agreement: Estimate


class QuestionFacts(Struct):
    """A group that takes one category, or a category of any other group."""

    name: str
    method: str
    kappa: Estimate


class CategoryFacts(Struct):
    count: int
    agreement: Estimate
    labels: list[CategoryLabelFacts]
    questions: list[QuestionFacts]
    by_reason: dict[str, int]


def of_concepts(scheme: Scheme, uses: Counter[tuple[str, str]], counted: Counted) -> ConceptFacts | None:
    """`uses` counts the spans that have an id, by their label's name and their concept."""
    if not (with_ids := labels_in(scheme, "concepts")):
        return None
    shared, whole = (Agreement(counted(name, "concepts"), layer="concepts") for name in ("pairs", "end_to_end"))
    labels, ids = [], set[str]()
    for label in with_ids:
        own = {concept: count for (name, concept), count in uses.items() if name == label.name}
        ids.update(agreement_key(one) for concept in own for one in split_ids(concept) if one != NO_CONCEPT)
        scores = shared.micro(label=label.id), whole.micro(label=label.id)
        labels.append(ConceptLabelFacts(label.name, sum(own.values()), *scores))
    return ConceptFacts(sum(one.count for one in labels), len(ids), shared.micro(), whole.micro(), labels)


def of_relations(scheme: Scheme, uses: Counter[str], reasons: Counter[str], counted: Counted) -> RelationFacts | None:
    if not scheme.of_kind["relation"]:
        return None
    overall = Agreement(counted("pairs", "relations"), layer="relations")
    shared = Agreement(on_shared_ends(counted("shared_ends", "relations"), "lenient"), layer="relations")
    labels = [
        RelationLabelFacts(
            name=label.name,
            definition=label.definition,
            directed=label.directed,
            between=label.between,
            heads=label.heads,
            tails=label.tails,
            count=uses[label.name],
            agreement=overall.micro(label=label.id),
            agreement_on_shared_ends=shared.micro(label=label.id),
        )
        for label in scheme.of_kind["relation"]
    ]
    return RelationFacts(uses.total(), overall.micro(), shared.micro(), labels, dict(reasons.most_common()))


def of_categories(scheme: Scheme, uses: Counter[str], reasons: Counter[str], counted: Counted) -> CategoryFacts | None:
    if not scheme.groups:
        return None
    overall = Agreement(pairs := counted("pairs", "categories"), layer="categories")
    labels = [
        CategoryLabelFacts(label.name, label.definition, group, uses[label.name], overall.micro(label=label.id))
        for group, members in scheme.groups.items()
        for label in members
    ]
    questions = []
    for question in category_kappa.questions(scheme):
        found = category_kappa.of(category_kappa.answers_to(question, pairs))
        questions.append(QuestionFacts(question.name, found.method, found.kappa))
    return CategoryFacts(uses.total(), overall.micro(), labels, questions, dict(reasons.most_common()))
