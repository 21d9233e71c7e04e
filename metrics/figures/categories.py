"""Agreement on categories beyond chance."""

from metrics.figures.agreement import NOT_SHARED, pair_name, pair_url, shared
from metrics.figures.columns import CONDITION, PAIR
from metrics.figures.setting import once_per_study
from metrics.figures.study import PAIR_CONDITIONS, Study
from metrics.figures.table import Column, LazyRows, Row, Table, figure, with_interval
from metrics.measures import category_kappa
from metrics.measures.agreement import Pair
from metrics.measures.category_kappa import Question
from metrics.measures.facts import Facts

MOST_PAIRS = 120  # 16 people; each pair's row takes draws of its own
QUESTION = Column("question", "Group or category", "text")
KAPPA = [shared("document"), Column("agreed", "Same answer", "percent"), Column("kappa", "Kappa", "coefficient")]


def _questions(study: Study) -> list[Question]:
    return [each for each in category_kappa.questions(study.project.scheme) if study.label in (None, *each.labels)]


@once_per_study
def _answers(study: Study, question: Question, condition: str) -> Facts:
    """With a label in scope, its whole group is the question."""
    pairs = study.in_last_round(study.narrowed(study.stored("pairs"), label=False))
    return category_kappa.answers_to(question, pairs.where(condition=condition))


@once_per_study
def _kappa(study: Study, question: Question, condition: str) -> category_kappa.Kappa:
    return category_kappa.of(_answers(study, question, condition))


def kappa_in_words(study: Study, condition: str) -> str:
    """The lowest kappa. F alone flatters a category that most documents have."""
    kappas = [(_kappa(study, question, condition).kappa, question.name) for question in _questions(study)]
    if not (defined := [(kappa, name) for kappa, name in kappas if kappa.value is not None]):
        return ""
    kappa, name = min(defined, key=lambda each: each[0].value or 0)
    return f"{'lowest ' * (len(defined) > 1)}kappa {with_interval(kappa, 'coefficient')}, for {name}"


@figure(
    "category-kappa",
    "Agreement beyond chance",
    "Cohen's kappa for two people and Fleiss's for more, where 1 is full agreement and 0 is chance; a one-of group is "
    "one question, any other category is a yes or a no, and documents with no category count.",
    layers=["categories"],
)
def kappas(study: Study) -> Table:
    rows = []
    for condition, title in study.pair_conditions.items():
        for question in _questions(study):
            found = _kappa(study, question, condition)
            query = {} if question.labels[1:] else {"label": study.label_name(question.labels[0])}
            cells = [question.name, title, found.documents, found.agreed, found.kappa, found.method]
            rows.append(Row(cells, study.documents_url("disagreements", condition=condition, **query)))
    return Table([QUESTION, CONDITION, *KAPPA, Column("method", "Whose", "text")], rows, NOT_SHARED)


@figure(
    "category-kappa-by-pair",
    "Kappa, pair by pair",
    "Cohen's kappa over the documents that both people finished.",
    layers=["categories"],
)
def kappas_by_pair(study: Study) -> Table:
    def row(key: tuple[str, Pair, Question]) -> Row:
        condition, pair, question = key
        found = category_kappa.of(_answers(study, question, condition).where(first=pair[0], second=pair[1]))
        cells = [pair_name(study, pair), question.name, PAIR_CONDITIONS[condition], found.documents, found.agreed]
        return Row([*cells, found.kappa], pair_url(study, pair, condition=condition))

    pairs = [(condition, pair) for condition in study.pair_conditions for pair in study.agreement(condition).pairs]
    columns, most = [PAIR, QUESTION, CONDITION, *KAPPA], len({pair for _, pair in pairs})
    if most > MOST_PAIRS:
        return Table(columns, [], f"There are {most:,} pairs. Choose a person or a group to see theirs.")
    return Table(columns, LazyRows([(*key, each) for key in pairs for each in _questions(study)], row), NOT_SHARED)
