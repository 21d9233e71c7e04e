"""What a release says about itself: its size, labels and agreement, and how it was built."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from annotator.db.paging import in_pages
from annotator.models import (
    Assignment,
    Batch,
    Condition,
    Gold,
    Project,
    Purpose,
    State,
    StoredDocument,
    User,
    Worksheet,
)
from annotator.queries.guidelines import current_guidelines
from annotator.text import Document
from annotator.text.annotations import TYPES, Kind
from annotator.text.layers import Layer
from annotator.text.scripts import word_count
from curation.gold.rules import reasons
from curation.gold.rules.details import missing_ids
from curation.models import Panel
from curation.releases import layer_facts
from curation.review.figures import Sample, samples_in
from metrics.counts import recounting
from metrics.figures.credits import VocabularyFacts, vocabularies_of
from metrics.measures.agreement import Agreement
from metrics.measures.counting import MIXED, ORDINARY
from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate
from metrics.measures.units import spans_in_no_sentence, unit_columns
from preannotate.queries.picks import ways_chosen


class LabelFacts(Struct):
    name: str
    definition: str
    spans: int
    agreement: Estimate


class AgreementFacts(Struct, omit_defaults=True):
    work: str
    documents: int
    lenient: Estimate
    strict: Estimate
    sentences: int | None = None  # where whole texts were compared sentence by sentence


class DataSheet(Struct, omit_defaults=True):
    """The facts about a release, as they are stored with it and given by the API."""

    project: str
    language: str
    batches: list[int]
    documents: int
    texts: int
    words: int
    spans: int
    left_out: int  # documents whose gold was undecided or out of date
    annotators: int
    adjudicators: int
    simulated: int  # of those people
    labels: list[LabelFacts]
    agreement: list[AgreementFacts]
    documents_by_method: dict[str, int]
    spans_by_reason: dict[str, int]
    guidelines: str
    spans_without_id: dict[str, int] = {}  # by cause
    spans_not_compared: int = 0  # of the annotators', which are in no sentence
    vocabularies: list[VocabularyFacts] = []
    concepts: layer_facts.ConceptFacts | None = None
    relations: layer_facts.RelationFacts | None = None  # where the scheme has such labels
    categories: layer_facts.CategoryFacts | None = None
    corrected: int = 0  # documents whose gold people have corrected
    samples: list[Sample] = []  # reviews of a random share
    documents_by_choice: dict[str, int] = {}  # if any were picked from a pool


class Survey:
    """Gathers the data sheet while the release's documents go by."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.left_out = 0
        self._words = self._corrected = 0
        self._texts: set[str] = set()
        self._labels: dict[Kind, Counter[str]] = {kind: Counter() for kind in TYPES}
        self._reasons: dict[Kind, Counter[str]] = {kind: Counter() for kind in TYPES}
        self._concepts: Counter[tuple[str, str]] = Counter()
        self._without_id: Counter[str] = Counter()
        self._methods: dict[int, tuple[str, str]] = {}  # each document's origin, and the note of a rule
        self._batches: set[int] = set()

    def add(self, stored: StoredDocument, document: Document) -> None:
        origin = stored.gold.origin
        self._methods[stored.id] = origin, stored.gold.note if origin == Gold.Origin.RULE else ""
        self._corrected += stored.gold.uncorrected is not None
        self._batches.add(stored.batch_id)
        self._words += word_count(document.text)
        self._texts.add(document.source or document.id)
        self._concepts.update((span.label, span.concept) for span in document.spans if span.concept)
        self._without_id.update(missing_ids(document.spans, self._project.scheme))
        is_imported = origin == Gold.Origin.IMPORTED
        for kind in TYPES:
            for one in document.annotations.layer(kind):
                self._labels[kind][one.label] += 1
                is_as_imported = is_imported and not one.reason.startswith(reasons.CORRECTED)
                self._reasons[kind][reasons.IMPORTED if is_as_imported else reasons.kind_of(one)] += 1

    def _counted(self, table: str, layer: Layer = "spans") -> Facts:
        facts = recounting.stored(self._project, table, layer)
        return facts.where(facts.has("document", *self._methods), latest=1)

    def _adjudications(self) -> tuple[set[int], dict[int, bool]]:
        """Who adjudicated, and for each document whether its last panel was blind."""
        shares = Assignment.objects.of(self._project).filter(purpose=Purpose.ADJUDICATION)
        judged = Worksheet.objects.filter(assignment__in=shares, state=State.FINISHED)
        rows = sorted(
            (round, batch, document, person)
            for page in in_pages(judged, "round", "batch", "document", "user")
            for _, round, batch, document, person in page
            if self._methods.get(document) == (Gold.Origin.ADJUDICATED, "")
        )
        blind = set(Panel.objects.filter(batch__project=self._project, blind=True).values_list("round", "batch"))
        return {row[3] for row in rows}, {row[2]: row[:2] in blind for row in rows}

    def data_sheet(self, batches: Sequence[Batch]) -> DataSheet:
        project, pairs, uses, why = self._project, self._counted("pairs"), self._labels, self._reasons
        sheets = self._counted("sheets").where(purpose=ORDINARY)
        annotators, by_sentence = set(sheets.distinct("annotator")), "sentence" in unit_columns(pairs)
        adjudicators, blind = self._adjudications()
        methods = Counter(_method(origin, note, blind.get(pk)) for pk, (origin, note) in self._methods.items())
        overall = Agreement(pairs)
        parts = {"both from scratch": Condition.SCRATCH, "both assisted": Condition.ASSISTED, "one assisted": MIXED}
        by_condition = {
            name: overall if len(own) == len(pairs) else Agreement(own)
            for name, part in parts.items()
            if pairs and (own := pairs.where(condition=part))
        }
        return DataSheet(
            project=project.name,
            language=project.language,
            batches=[batch.number for batch in batches if batch.id in self._batches],
            documents=methods.total(),
            texts=len(self._texts),
            words=self._words,
            spans=uses["span"].total(),
            left_out=self.left_out,
            annotators=len(annotators),
            adjudicators=len(adjudicators),
            simulated=User.objects.filter(id__in=annotators | adjudicators, simulated=True).count(),
            labels=[
                LabelFacts(label.name, label.definition, uses["span"][label.name], overall.micro(label=label.id))
                for label in project.scheme.span_labels
            ],
            agreement=[_agreement(*each, by_sentence) for each in {"all pairs": overall, **by_condition}.items()],
            documents_by_method=dict(methods.most_common()),
            spans_by_reason=dict(why["span"].most_common()),
            guidelines=current_guidelines(project).text,
            spans_without_id=dict(self._without_id.most_common()),
            spans_not_compared=spans_in_no_sentence(sheets, pairs),
            vocabularies=vocabularies_of(project),
            concepts=layer_facts.of_concepts(project.scheme, self._concepts, self._counted),
            relations=layer_facts.of_relations(project.scheme, uses["relation"], why["relation"], self._counted),
            categories=layer_facts.of_categories(project.scheme, uses["category"], why["category"], self._counted),
            corrected=self._corrected,
            samples=samples_in(project, self._batches),
            documents_by_choice=ways_chosen(project, self._methods),
        )


def _agreement(name: str, lenient: Agreement, by_sentence: bool) -> AgreementFacts:
    scores = lenient.micro(), lenient.matching("strict").micro()
    return AgreementFacts(name, lenient.documents, *scores, lenient.units if by_sentence else None)


def _method(origin: str, note: str, blind: bool | None) -> str:
    if origin == Gold.Origin.RULE:
        return "every annotator agreed" if note == reasons.UNANIMOUS else f"by rule: {note}"
    if blind is None:
        return Gold.Origin(origin).label
    return "adjudicated blind" if blind else "adjudicated with names and votes shown"
