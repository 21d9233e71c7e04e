"""What a release says about itself: its size, labels and agreement, and how it was built."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from annotator.actions.projects import current_guidelines
from annotator.models import Condition, Gold, Project, Purpose, State, User, Worksheet
from annotator.text import Document
from metrics.gold.work import DocumentWork
from metrics.measures.agreement import Agreement
from metrics.measures.counting import COLUMNS, MIXED, Work, WorkedDocument, count
from metrics.measures.facts import Facts
from metrics.measures.gold import reasons
from metrics.measures.intervals import Estimate
from metrics.models import Panel


class LabelFacts(Struct):
    name: str
    definition: str
    spans: int
    agreement: Estimate


class AgreementFacts(Struct):
    work: str
    documents: int
    lenient: Estimate
    strict: Estimate


class DataSheet(Struct):
    project: str
    language: str
    batches: list[int]
    documents: int
    texts: int
    words: int
    spans: int
    left_out: int  # documents that still awaited adjudication
    annotators: int
    adjudicators: int
    simulated: int  # of those people
    labels: list[LabelFacts]
    agreement: list[AgreementFacts]
    documents_by_method: dict[str, int]
    spans_by_reason: dict[str, int]
    guidelines: str


class Survey:
    """Gathers the data sheet while the release's documents go by."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.left_out = 0
        self._words = 0
        self._texts: set[str] = set()
        self._labels: Counter[str] = Counter()
        self._reasons: Counter[str] = Counter()
        self._methods: Counter[str] = Counter()
        self._annotators: set[int] = set()
        self._adjudicators: set[int] = set()
        self._pairs: list[Facts] = []

    def add(self, page: Iterable[tuple[Document, Gold, DocumentWork]]) -> None:
        page = list(page)
        blind = self._blindness([gold.pk for _, gold, _ in page if gold.origin == Gold.Origin.ADJUDICATED])
        worked = []
        for document, gold, work in page:
            self._words += len(document.text.split())
            self._texts.add(document.source or document.id)
            self._labels.update(span.label for span in document.spans)
            imported = gold.origin == Gold.Origin.IMPORTED
            self._reasons.update(reasons.IMPORTED if imported else reasons.kind_of(span) for span in document.spans)
            self._methods[_method(gold, blind.get(gold.pk))] += 1
            self._annotators.update(work.spans)
            if len(work.spans) > 1:
                works = [Work(person, spans, condition=work.conditions[person]) for person, spans in work.spans.items()]
                worked.append(WorkedDocument(work.id, work.text, works, document.source))
        self._pairs.append(count(worked)["pairs"])

    def _blindness(self, documents: list[int]) -> dict[int, bool]:
        judged = Worksheet.objects.filter(document__in=documents, purpose=Purpose.ADJUDICATION, state=State.FINISHED)
        rows = list(judged.order_by("round").values_list("document", "user", "batch", "round"))
        blind = set(Panel.objects.filter(batch__in={row[2] for row in rows}, blind=True).values_list("batch", "round"))
        self._adjudicators.update(row[1] for row in rows)
        return {row[0]: row[2:] in blind for row in rows}

    def sheet(self, batches: list[int]) -> DataSheet:
        project, pairs = self._project, Facts.joined(COLUMNS["pairs"], self._pairs)
        overall = Agreement(pairs)
        parts = {"both from scratch": Condition.SCRATCH, "both assisted": Condition.ASSISTED, "one assisted": MIXED}
        by_condition = {name: own for name, part in parts.items() if pairs and (own := pairs.where(condition=part))}
        return DataSheet(
            project=project.name,
            language=project.language,
            batches=batches,
            documents=self._methods.total(),
            texts=len(self._texts),
            words=self._words,
            spans=self._labels.total(),
            left_out=self.left_out,
            annotators=len(self._annotators),
            adjudicators=len(self._adjudicators),
            simulated=User.objects.filter(id__in=self._annotators | self._adjudicators, simulated=True).count(),
            labels=[
                LabelFacts(label.name, label.definition, self._labels[label.name], overall.micro(label=label.id))
                for label in project.scheme.active
            ],
            agreement=[_agreement(name, own) for name, own in {"all pairs": pairs, **by_condition}.items()],
            documents_by_method=dict(self._methods.most_common()),
            spans_by_reason=dict(self._reasons.most_common()),
            guidelines=current_guidelines(project).text,
        )


def _agreement(name: str, pairs: Facts) -> AgreementFacts:
    lenient = Agreement(pairs)
    return AgreementFacts(name, lenient.documents, lenient.micro(), Agreement(pairs, "strict").micro())


def _method(gold: Gold, blind: bool | None) -> str:
    if gold.origin == Gold.Origin.RULE:
        return "every annotator agreed" if gold.note == reasons.UNANIMOUS else f"by rule: {gold.note}"
    if blind is None:
        return gold.get_origin_display()
    return "adjudicated blind" if blind else "adjudicated with names and votes shown"
