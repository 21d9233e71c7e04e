"""One label of a scheme: for a span, a relation or a category."""

import unicodedata
from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, structs

from annotator.text.annotations import Kind
from annotator.text.renaming import Renaming, reworded, reworded_proposals
from annotator.text.span import Span

# none: shares no character with another span. nest: may lie inside or around another nesting span. any: free.
Overlap = Literal["none", "nest", "any"]
ConceptIds = Literal["", "optional", "required"]
Ties = tuple[tuple[str, str], ...]  # span labels, each as today's name and the id that it was given for
DICTIONARY = "dictionary:"  # among a label's vocabularies, it stands before the name of one of the project's own
OWN_FIELDS: dict[Kind, tuple[str, ...]] = {  # what a lead can set only on a label of that kind
    "span": ("attributes", "overlap", "exact_agreement", "dictionary_check", "concept_ids", "vocabularies"),
    "relation": ("directed", "between", "heads", "tails"),
    "category": ("group",),
}


class Attribute(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A field that the spans of a label can have, such as severity."""

    name: str
    values: tuple[str, ...] = ()  # empty for free text
    former_names: tuple[str, ...] = ()
    former_values: tuple[tuple[str, str], ...] = ()  # each with what it is called today
    required: bool = False  # no document is finished while a span lacks it
    default: str = ""  # the value that a new or suggested span starts with

    def admits(self, value: str) -> bool:
        return not self.values or value in self.values

    def value_today(self, value: str) -> str:
        """The present spelling of a value that may have been renamed, or typed in another case."""
        known = {label_key(was): now for was, now in self.former_values} | {label_key(v): v for v in self.values}
        return known.get(label_key(value), value)


class Group(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Categories that answer one question. Each of its labels carries a copy, so that a label can travel alone."""

    name: str = ""
    one_of: bool = False  # otherwise a document may have any number of them
    required: bool = False  # no document is finished without one

    @property
    def setting(self) -> str:
        return ("one of" if self.one_of else "any of") + (", required" if self.required else "")


class Label(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A label of a scheme. One with `merged_into` is an alias: it is off the list, and its spans read as another's.

    Renaming attributes or values also leaves an alias behind, and the label goes on under a new id. A span's label id
    thus tells which names its attributes have, even if the same name has since been given to another attribute.
    """

    name: str
    id: str = ""  # given by the project and never reused; a scheme read from a file has none
    short: str = ""  # stands by the span where the name is long
    key: str = ""
    colour: str = ""
    definition: str = ""
    examples: tuple[str, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    overlap: Overlap = "none"
    exact_agreement: bool = False  # gold by rule needs the same offsets and attributes
    dictionary_check: bool = True  # whether dictionary precision and gold rule 2 apply
    former_names: tuple[str, ...] = ()
    merged_into: str = ""  # the id of the label that took over this one's spans
    outdated: bool = False  # whether that is this same label, under a new id
    renamings: tuple[Renaming, ...] = ()  # what became of its attributes and values there
    other_had: tuple[Attribute, ...] | None = None  # the other label's attributes before the merge, for undoing it
    merges_undone: int = 0
    kind: Kind = "span"  # what it is a label of
    # For a span:
    concept_ids: ConceptIds = ""  # whether giving it a concept id is part of the work
    vocabularies: tuple[str, ...] = ()  # where its ids come from
    other_took: tuple[ConceptIds, tuple[str, ...]] | None = None  # the other label's two before the merge
    # For a relation:
    directed: bool = True
    between: Literal["spans", "concepts"] = "spans"
    heads: tuple[str, ...] = ()  # the names of the span labels that it may lead from; empty for any
    tails: tuple[str, ...] = ()  # and to. Between concepts, these are the labels of the concepts' mentions
    head_ids: Ties = ()  # what stands behind those names: see `relation_ends`
    tail_ids: Ties = ()
    other_joined: tuple[Ties, Ties] | None = None  # the other label's ends before the merge, for undoing it
    # For a category:
    group: Group = Group()

    @property
    def reference(self) -> str:
        """What an annotation of this label carries."""
        return self.id or self.name

    @property
    def shown_name(self) -> str:
        """What an annotator reads under its spans, which may be in another language than its name."""
        return self.short or self.name

    @property
    def keyboard(self) -> str:
        """Labels with the same one need different keys. A relation's key counts only while a link is in hand."""
        return "link" if self.kind == "relation" else "text"

    def replace(self, **changes: Any) -> "Label":
        return structs.replace(self, **changes)

    def as_new(self) -> "Label":
        """A copy for another project, without what ties it to the one that it came from."""
        attributes = tuple(structs.replace(one, former_names=(), former_values=()) for one in self.attributes)
        ties = {"id": "", "merged_into": "", "outdated": False, "renamings": (), "other_had": None, "merges_undone": 0}
        return self.replace(attributes=attributes, head_ids=(), tail_ids=(), other_joined=None, other_took=None, **ties)

    def joins(self, head: str, tail: str) -> bool:
        """Whether this relation may lead from a span with the first label's name to one with the second's."""
        return self._leads(head, tail) or (not self.directed and self._leads(tail, head))

    def _leads(self, head: str, tail: str) -> bool:
        return (not self.heads or head in self.heads) and (not self.tails or tail in self.tails)

    @property
    def defaults(self) -> dict[str, str]:
        """By attribute, the values that a new span of this label starts with."""
        return {one.name: one.default for one in self.attributes if one.default}

    def admits(self, name: str, value: str) -> bool:
        attribute = self.attribute(name)
        return attribute is not None and attribute.admits(value)

    def attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)

    @property
    def has_former_words(self) -> bool:
        return any(one.former_names or one.former_values for one in self.attributes)

    def in_todays_words(self, attributes: Mapping[str, str]) -> Mapping[str, str]:
        """Attributes from a rule or a file, with any former names and values replaced by today's."""
        if not attributes or not self.has_former_words:
            return attributes
        renamings = []
        for name, value in attributes.items():
            if meant := self._meant_by(name, value):
                renamings += [Renaming(name, meant.name), Renaming(name, meant.value_today(value), value)]
        return reworded(dict(attributes), renamings)

    def _meant_by(self, name: str, value: str) -> Attribute | None:
        """The attribute that has this name, unless only one that had it before can take the value."""
        key = _attribute_key(name)
        named = [one for one in self.attributes if _attribute_key(one.name) == key]
        named += [one for one in self.attributes if key in map(_attribute_key, one.former_names)]
        return min(named, key=lambda one: not one.admits(one.value_today(value)), default=None)

    def handed_on(self, span: Span) -> Span:
        """A span of this alias, as a span of the label that took over."""
        if not self.renamings:
            return structs.replace(span, label=self.merged_into)
        attributes = reworded(span.attributes, self.renamings)
        proposed = reworded_proposals(span.proposed, self.renamings)
        return structs.replace(span, label=self.merged_into, attributes=attributes, proposed=proposed)


def _attribute_key(name: str) -> str:
    return label_key(name.replace("_", " "))  # a pattern's group cannot have a space in its name


def label_key(name: str) -> str:
    """A name without its case, its spacing and the way its accents are stored, by which names are compared."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())
