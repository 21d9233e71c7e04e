"""Categories from answers to questions: the cells of a table's columns, or Label Studio's choices."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache

from annotator.formats.parts.category_cells import READ_ANYWAY, values_in
from annotator.formats.reading.inputs import InputFile
from annotator.formats.tables.columns import chosen_column, is_column
from annotator.text.annotations import Category, distinct
from annotator.text.document import Document
from annotator.text.label import Group, Label, label_key

Answer = tuple[str, ...]  # the values that one document has for one question
YES = {"yes", "y", "true", "1", "1.0", "1,0", "x", "sí", "si", "verdadero", "✓"}
NO = {"no", "n", "false", "0", "0.0", "0,0", "falso"}
UNANSWERED = {"n/a", "#n/a", "na", "nan", "null", "-", "–", "—"}
DOUBTFUL_SEPARATORS = ",#"  # they also stand inside names, as in "Diabetes, type 2"


def labels_for(answers: Mapping[str, Iterable[Answer]], taken: Iterable[str] = ()) -> dict[str, dict[str, Label]]:
    """For each question, the label of each value by its `label_key`. A question is a group.

    Where a question shares a value with another, or with `taken`, its name goes before each of its values.
    """
    spellings: dict[str, dict[str, str]] = {question: {} for question in answers}
    several = set()
    for question, given in answers.items():
        for answer in given:
            for value in answer:
                spellings[question].setdefault(label_key(value), value)
            if len(set(map(label_key, answer))) > 1:
                several.add(question)
    uses = Counter([*map(label_key, taken), *(key for values in spellings.values() for key in values)])
    labels = {}
    for question, values in spellings.items():
        prefix = f"{question}: " if question and any(uses[key] > 1 for key in values) else ""
        group = Group(question, one_of=bool(question) and question not in several)
        labels[question] = {key: Label(prefix + name, kind="category", group=group) for key, name in values.items()}
    return labels


class CategoryColumns:
    """Turns the chosen columns, which every reader gives as metadata, into categories.

    What a cell means depends on its whole column, so this is made from a first reading of the documents.
    """

    def __init__(self, given: InputFile, documents: Iterable[Document], headings: Iterable[str]) -> None:
        choices = given.options.category_columns
        self._is_chosen = cache(lambda name: any(is_column(name, choice) for choice in choices))
        self._columns: dict[str, str] = {}  # files of one folder may spell a heading differently
        names, cells = dict.fromkeys(headings), defaultdict[str, dict[Answer, None]](dict)
        has_categories, document = False, None
        for document in documents:
            names |= dict.fromkeys(document.meta)
            has_categories |= bool(document.categories)
            for column, _, values in self._cells(document):
                cells[column][tuple(value for value in values if label_key(value) not in UNANSWERED)] = None
        for choice in choices if document else ():  # an input without documents is refused for that
            if not (has_categories and choice in READ_ANYWAY):
                chosen_column(list(names), choice, "category_columns")
        self._flags = {column: Label(column, kind="category") for column in cells if _is_yes_or_no(cells[column])}
        self._separators = {column: _separator(cells[column]) for column in cells if column not in self._flags}
        answers = {column: [_parted(one, sign) for one in cells[column]] for column, sign in self._separators.items()}
        self._labels = labels_for(answers, taken=self._flags)
        self._labels |= {column: dict.fromkeys(YES, label) for column, label in self._flags.items()}
        for labels in self._labels.values():
            for label in labels.values():
                given.notices.declare(label)

    def _cells(self, document: Document) -> Iterator[tuple[str, str, list[str]]]:
        """Each chosen column, with its name in this document and its values."""
        for name, cell in document.meta.items():
            if self._is_chosen(name):
                yield self._columns.setdefault(label_key(name), name), name, values_in(cell)

    def categorised(self, document: Document, file: InputFile) -> Document:
        """The document with categories in the place of its cells."""
        meta, categories, where = dict(document.meta), list(document.categories), f"document {document.id}"
        for column, name, values in self._cells(document):
            del meta[name]
            for value in _parted(values, self._separators.get(column, "")):
                if label := self._labels[column].get(label_key(value)):
                    categories.append(Category(label.name))
                    message = f"Cells with a comma under “{column}” read as one category. For several, write “a; b”"
                    file.note(message, where, "," in value and column not in self._flags)
                elif label_key(value) in UNANSWERED:
                    file.note(f"Cells such as “N/A” under “{column}” read as no category", where)
        return document.replace(meta=meta, categories=distinct(categories))


def _is_yes_or_no(answers: Iterable[Answer]) -> bool:
    keys = {label_key(value) for answer in answers for value in answer}
    return bool(keys) and keys <= YES | NO and not keys >= {"x", "y"}


def _separator(answers: Collection[Answer]) -> str:
    """The doubtful sign that separates values here: one does if what follows it also comes first somewhere."""
    values = [value for answer in answers for value in answer]
    for sign in DOUBTFUL_SEPARATORS:
        parts = [list(map(label_key, value.split(sign))) for value in values]
        if not {first for first, *_ in parts if first}.isdisjoint(later for _, *rest in parts for later in rest):
            return sign
    return ""


def _parted(values: Iterable[str], separator: str) -> Answer:
    if not separator:
        return tuple(values)
    return tuple(part.strip() for value in values for part in value.split(separator) if part.strip())
