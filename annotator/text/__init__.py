"""Texts, annotations and schemes, with no Django: pages, workers and file commands share all of it."""

from annotator.text.annotations import Annotations, Category, Relation
from annotator.text.document import Document, Section
from annotator.text.label import Attribute, Group, Label
from annotator.text.scheme import Scheme
from annotator.text.span import Span

__all__ = [
    "Annotations",
    "Attribute",
    "Category",
    "Document",
    "Group",
    "Label",
    "Relation",
    "Scheme",
    "Section",
    "Span",
]
