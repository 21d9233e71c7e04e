"""Texts, annotations and schemes, with no Django: pages, workers and file commands share all of it."""

from annotator.text.annotations import Annotations, Category, Relation
from annotator.text.document import Document, Section
from annotator.text.scheme import Attribute, Label, Scheme
from annotator.text.span import Span

__all__ = ["Annotations", "Attribute", "Category", "Document", "Label", "Relation", "Scheme", "Section", "Span"]
