"""The category that each answer to a question stands for, so that one column is read alike in every file."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from annotator.formats.notices import Notices
from annotator.text.label import Group, Label, label_key
from annotator.text.scheme import Scheme

Answer = tuple[str, ...]  # the values that one document has for one question
TICKS = {"x", "✓"}
YES = {"yes", "y", "true", "1", "1.0", "1,0", "sí", "si", "verdadero", *TICKS}
NO = {"no", "n", "false", "0", "0.0", "0,0", "falso"}
NEGATIONS = ("not ", "no ", "non-")


def is_yes_or_no(keys: Collection[str]) -> bool:
    return bool(keys) and set(keys) <= YES | NO and not {"x", "y"} <= set(keys)


def notices_for(scheme: Scheme) -> Notices:
    """Notices that know a scheme's categories, so that a column's answers are read as those."""
    notices = Notices()
    for label in (*scheme.merged, *scheme.active):
        if label.kind == "category":
            notices.declare(label)
    return notices


def labels_for(
    answers: Mapping[str, Iterable[Answer]], known: Iterable[Label] = (), *, are_cells: bool = False
) -> dict[str, dict[str, Label]]:
    """For each question, the label of each value by its `label_key`. A question is a group.

    A value is the `known` category that it stands for, if there is one. A question's name goes before each of its new
    values if it shares one with another question, or if they are cells that say only yes and no.
    """
    spellings: dict[str, dict[str, str]] = {question: {} for question in answers}
    several = set()
    for question, given in answers.items():
        for answer in given:
            for value in answer:
                spellings[question].setdefault(label_key(value), value)
            if len(set(map(label_key, answer))) > 1:
                several.add(question)
    uses = Counter(key for values in spellings.values() for key in values)
    taken = {label_key(name): one for one in known if one.kind == "category" for name in (*one.former_names, one.name)}
    labels = {}
    for question, values in spellings.items():
        group = Group(question, one_of=bool(question) and question not in several)
        is_shared = any(uses[key] > 1 for key in values)
        labels[question] = _Question(group, values, taken, are_cells and is_yes_or_no(values)).labels(is_shared)
    return labels


class _Question:
    """One question's values, beside the categories that are known already."""

    def __init__(self, group: Group, values: dict[str, str], known: Mapping[str, Label], is_yes_or_no: bool) -> None:
        self._group, self._values, self._known, self._is_yes_or_no = group, values, known, is_yes_or_no
        self._key = label_key(group.name)
        prefix = f"{self._key}: "
        self._prefixed = {key.removeprefix(prefix): label for key, label in known.items() if key.startswith(prefix)}
        self._own = {key: one for key, one in known.items() if label_key(one.group.name) == self._key} | self._prefixed

    def labels(self, is_shared: bool) -> dict[str, Label]:
        """The category of each value. A no has none where the question is itself a category that is ticked or not."""
        found = {key: label for key in self._values if (label := self._meant_by(key))}
        new = {key: value for key, value in self._values.items() if key not in found}
        if (tick := self._known.get(self._key)) and not tick.group.one_of:
            new = {key: value for key, value in new.items() if key not in NO}
        if self._is_yes_or_no:  # “1” and “yes” are one answer
            new = {key: next(new[one] for one in new if (one in YES) == (key in YES)) for key in new}
        # A column may hold the categories of a group with another name, but a yes answers only its own question.
        clashes = any(key in self._known and (self._own or key in YES | NO) for key in new)
        needs_name = is_shared or clashes or self._prefixed or self._is_yes_or_no
        prefix = f"{self._group.name}: " if self._key and needs_name else ""
        group = next((one.group for one in (*found.values(), tick) if one and one.group.one_of), self._group)
        return found | {key: Label(prefix + value, kind="category", group=group) for key, value in new.items()}

    def _meant_by(self, key: str) -> Label | None:
        if key in self._own or key not in YES | NO:
            return self._own.get(key)
        words, names = (YES, [self._key]) if key in YES else (NO, [word + self._key for word in NEGATIONS])
        alike = (
            one for word, one in self._own.items() if word in words and (self._is_yes_or_no or word not in self._values)
        )
        return next(alike, None) or next(filter(None, map(self._known.get, names)), None)
