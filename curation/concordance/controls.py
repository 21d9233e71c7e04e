"""The page's control for each filter, so that nobody has to learn how to type one."""

from collections.abc import Iterable
from typing import NamedTuple

from annotator.models import Project
from annotator.queries.people import usernames
from annotator.text import Scheme
from curation.concordance.query import NO_ID, Query

FITS = {
    "": "Marked or not",
    "unmarked": "Unmarked",
    "exact": "Marked exactly",
    "longer": "Inside a longer span",
    "partly": "Partly marked",
    "suggested": "Only suggested",
    "pending": "Not labelled yet",
}
LAYERS = {"": "As it stands", "gold": "Gold", "work": "Finished work", "suggestions": "Suggestions"}


class Control(NamedTuple):
    """A list of `options` by their values, or without any a box to type in."""

    name: str
    title: str
    value: str
    options: dict[str, str] | None = None
    hint: str = ""


class Controls(NamedTuple):
    main: list[Control]
    more: list[Control]

    @property
    def more_in_use(self) -> bool:
        return any(one.value for one in self.more)


def attributes_of(scheme: Scheme) -> dict[str, list[str]]:
    """The values of each attribute, under any label. Free text has none."""
    values: dict[str, list[str]] = {}
    for attribute in (one for label in scheme.span_labels for one in label.attributes):
        values[attribute.name] = list(dict.fromkeys((*values.get(attribute.name, ()), *attribute.values)))
    return values


def controls_of(project: Project, query: Query) -> Controls:
    """Lists with nothing to choose from are left out."""

    def chosen(name: str, title: str, options: dict[str, str]) -> Control:
        typed = query.filters.get(name, "")
        value = next((one for one in options if one.casefold() == typed.casefold()), typed)
        return Control(name, title, value, options | {value: options.get(value, value)})

    def named(name: str, title: str, unset: str, names: Iterable[str]) -> Control:
        return chosen(name, title, {"": unset} | {one: one for one in names})

    def typed(name: str, title: str, hint: str) -> Control:
        return Control(name, title, query.filters.get(name, ""), hint=hint)

    labels = {kind: [label.name for label in own] for kind, own in project.scheme.of_kind.items()}
    values = {"": "Any"}
    for name, own in attributes_of(project.scheme).items():
        values |= {name: f"{name}: any value", f"{name}=": f"{name}: no value"}
        values |= {f"{name}={value}": f"{name}: {value}" for value in own}
    main = [
        named("label", "Label", "Any label", labels["span"]),
        chosen("is", "Marked or not", FITS),
        chosen("in", "Layer", LAYERS),
    ]
    more = [
        typed("concept", "Concept id", f"An id, or {NO_ID}"),
        chosen("attribute", "Attribute", values),
        named("relation", "In the relation", "Any or none", labels["relation"]),
        named("category", "Category", "Any", labels["category"]),
        named("by", "Finished by", "Anyone", sorted(usernames(project).values())),
        typed("text", "The span's words", "All of them"),
        typed("meta", "Metadata", "year=2020"),
        typed("batch", "Batch", "Its number"),
    ]
    return Controls(main, [one for one in more if one.options is None or len(one.options) > 1])
