"""Gives the concept ids of whatever is read their one spelling."""

from msgspec import structs

from annotator.formats.notices import Notices
from annotator.text.annotations import Relation, distinct
from annotator.text.concepts import canonical
from annotator.text.document import Document

RESPELLED = "Concept ids respelled, so that each has one spelling"


def respelled(document: Document, notices: Notices) -> Document:
    """The document with the ids of its spans, and those at its relations' ends, in their one spelling."""
    given = {span.concept for span in document.spans}
    if document.relations:
        given.update(end for one in document.relations if isinstance(one.head, str) for end in map(str, one.ends))
    if all(canonical(one) == one for one in given):
        return document

    def spelled(concept: str) -> str:
        return respelled_id(concept, canonical(concept), notices, f"document {document.id}")

    def joined(relation: Relation) -> Relation:
        if not isinstance(relation.head, str):
            return relation
        head, tail = (spelled(end) or end for end in map(str, relation.ends))
        relation, label = relation.replace(head=head, tail=tail), notices.labels.get(("relation", relation.label))
        return relation.in_reading_order() if label and not label.directed else relation

    # `Span.replace` would take this for a change of concept, and drop the parts.
    spans = tuple(structs.replace(span, concept=spelled(span.concept)) for span in document.spans)
    return document.replace(spans=spans, relations=distinct(map(joined, document.relations)))


def respelled_id(given: str, concept: str, notices: Notices, where: str) -> str:
    """The concept, which is counted if the file wrote it otherwise."""
    if concept != given:
        notices.add(RESPELLED, f"{where}, where “{given[:60]}” became “{concept[:60]}”")
    return concept
