"""What a file does with each of its labels, and the labels of a scheme that allow just that."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from itertools import product
from typing import Literal, get_args

from annotator.text.annotations import TYPES, Kind
from annotator.text.concepts import NO_CONCEPT, split_ids
from annotator.text.document import Document
from annotator.text.label import Attribute, Group, Label, Overlap
from annotator.text.label_mapping import labels_at_ends
from annotator.text.renaming import MAX_NAME
from annotator.text.scheme import widen_overlaps
from annotator.text.scheme_checks import MAX_VALUE

MAX_LISTED_VALUES = 20
# Fewer relations than this say little of what their label does not join, and annotators could not draw the rest.
ENOUGH_TO_NARROW = 20
NEARLY_ALL = 0.9
SAMPLED_CONCEPTS = 500  # of each label, to tell its vocabulary by
# Each gives the vocabularies that these ids plainly come from. The app that has the vocabularies enters itself here.
VOCABULARY_FINDERS: list[Callable[[frozenset[str]], tuple[str, ...]]] = []

Between = Literal["spans", "concepts"]
Declared = Mapping[tuple[Kind, str], Label]  # what files say of their labels, apart from using them


class LabelSurvey:
    """Goes through documents once, and keeps what new labels are made from."""

    def __init__(self) -> None:
        self.counts: dict[Kind, Counter[str]] = {kind: Counter() for kind in TYPES}
        self.declared: Declared = {}
        self._overlaps: dict[str, Overlap] = {}
        self._values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._with_ids: Counter[str] = Counter()
        self._concepts: dict[str, set[str]] = defaultdict(set)
        self._between: Counter[tuple[str, Between]] = Counter()
        self._joined: dict[tuple[str, Between], Counter[tuple[str, str]]] = defaultdict(Counter)
        self._together: set[tuple[str, ...]] = set()  # the categories of each document that has several

    @property
    def has_only_spans(self) -> bool:
        return not self.counts["relation"] and not self.counts["category"]

    @property
    def noun(self) -> str:
        """As `Scheme.noun`, for what the documents have."""
        return "spans" if self.has_only_spans else "annotations"

    def add(self, document: Document) -> None:
        if document.spans:
            counts = self.counts["span"]
            for span in document.spans:
                counts[span.label] += 1
                if span.concept:
                    self._with_ids[span.label] += 1
                    if len(concepts := self._concepts[span.label]) < SAMPLED_CONCEPTS:
                        concepts.add(span.concept)
                for attribute, value in span.attributes.items():
                    if len(values := self._values[span.label][attribute]) <= MAX_LISTED_VALUES:
                        values.add(value)
            widen_overlaps(self._overlaps, document.spans)
        if document.relations:
            for relation, heads, tails in labels_at_ends(document.annotations):
                between: Between = "concepts" if isinstance(relation.head, str) else "spans"
                self.counts["relation"][relation.label] += 1
                self._between[relation.label, between] += 1
                for pair in product(heads, tails):
                    self._joined[relation.label, between][pair] += 1
        if document.categories:
            names = tuple(category.label for category in document.categories)
            self.counts["category"].update(names)
            if len(names) > 1:
                self._together.add(names)

    def span_label(self, title: str, names: Collection[str]) -> Label:
        """A label that allows what the file does with all of these: their overlaps, attributes and concept ids."""
        used: dict[str, set[str]] = defaultdict(set)
        for name in names:
            for attribute, values in self._values[name].items():
                used[attribute] |= values
        attributes = (Attribute(attribute, _choices(values)) for attribute, values in used.items())
        overlap = max((self._overlaps.get(name, "none") for name in names), key=get_args(Overlap).index)
        label = Label(title, overlap=overlap, attributes=tuple(attributes))
        with_ids, spans = (sum(counts[name] for name in names) for counts in (self._with_ids, self.counts["span"]))
        if not with_ids or with_ids < NEARLY_ALL * spans:
            return label
        found = tuple(name for find in VOCABULARY_FINDERS for name in find(self.sampled_ids(names)))
        return label.replace(concept_ids="optional", vocabularies=found)

    def sampled_ids(self, names: Collection[str]) -> frozenset[str]:
        """Some of the concept ids that spans with these labels have."""
        ids = frozenset(one for name in names for concept in self._concepts[name] for one in split_ids(concept))
        return ids - {NO_CONCEPT}

    def relation_label(self, title: str, names: Collection[str], span_names: Mapping[str, str]) -> Label:
        """A label that joins what the file joins with these. `span_names` has what each span label becomes.

        A label is between spans or between concepts, so a name that is used for both follows the more common use.
        """
        between: Between = max(get_args(Between), key=lambda way: sum(self._between[name, way] for name in names))
        joined: Counter[tuple[str, str]] = Counter()
        for name in names:
            for (head, tail), count in self._joined[name, between].items():
                if head in span_names and tail in span_names:
                    joined[span_names[head], span_names[tail]] += count
        declared = [self.declared.get(("relation", name), Label(name)) for name in names]

        def ends(used: set[str], allowed: list[tuple[str, ...]]) -> tuple[str, ...]:
            if all(allowed):
                used |= {span_names[name] for own in allowed for name in own if name in span_names}
            return tuple(sorted(used)) if all(allowed) or joined.total() >= ENOUGH_TO_NARROW else ()

        heads = ends({head for head, _ in joined}, [label.heads for label in declared])
        tails = ends({tail for _, tail in joined}, [label.tails for label in declared])
        directed = any(label.directed for label in declared)
        return Label(title, kind="relation", directed=directed, between=between, heads=heads, tails=tails)

    def group_of(self, category: str) -> Group:
        """The group that the file puts a category in, such as its column. It is nameless if there is none."""
        group = label.group if (label := self.declared.get(("category", category))) else Group()
        name = " ".join(group.name.split())[:MAX_NAME].strip()  # a questionnaire's heading can be a whole question
        return Group(name, group.one_of) if name else Group()

    def exclude_each_other(self, categories: Mapping[str, str]) -> bool:
        """Whether no document has two of these categories, each given with what it becomes."""
        return all(len({categories[name] for name in names if name in categories}) < 2 for names in self._together)


def _choices(values: set[str]) -> tuple[str, ...]:
    """None, which means free text, unless they make a short list."""
    is_list = len(values) <= MAX_LISTED_VALUES and all(len(one) <= MAX_VALUE and one.isprintable() for one in values)
    return tuple(sorted(values)) if is_list else ()
