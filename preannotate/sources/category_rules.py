"""Rules whose label is a category: a document gets it if the pattern is found there."""

from annotator.text import Document, Label, Scheme, Span
from annotator.text.annotations import Category
from preannotate.sources import digest
from preannotate.sources.rules import RULE, PlaceRule, Rule


class CategoryRule(PlaceRule):
    """Suggests one category. Its pattern may mention spans, as any other."""

    def __init__(self, rule: Rule, label: Label, scheme: Scheme) -> None:
        """Raises InputError if the rule is not sound."""
        super().__init__(rule, label, scheme)
        self.label, self.version = label, digest((rule, label.group))
        self.category = Category(label.reference, RULE, self.name, self.reason)

    def suggest(self, document: Document) -> list[Category]:
        """Its category or nothing, for a document that holds its final spans."""
        return [self.category] if self.evidence(document) else []

    def evidence(self, document: Document) -> list[Span]:
        """Where the pattern is found."""
        found = (Span(start, end, self.label.reference) for start, end, _ in self.places(document))
        return [span for span in found if self.fires_at(document, span)]
