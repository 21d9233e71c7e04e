"""A scheme for documents that come without one, since the labels decide the shape of some formats' every record."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

from annotator.formats.notices import Notices
from annotator.formats.registry import Format
from annotator.formats.writing.spool import spool, spooled
from annotator.text.document import Document
from annotator.text.label import Label
from annotator.text.scheme import Scheme


@contextmanager
def with_scheme(
    documents: Iterable[Document], format: Format, notices: Notices, scheme: Scheme | None
) -> Iterator[tuple[Iterable[Document], Scheme]]:
    """The documents and their scheme, which is found from them if the format needs one and none is given."""
    if (scheme and scheme.labels) or not format.needs_scheme:
        yield documents, scheme or Scheme()
        return
    with TemporaryFile() as waiting:
        found = _scheme_of(spool(documents, waiting), notices)
        yield spooled(waiting), found


def _scheme_of(documents: Iterable[Document], notices: Notices) -> Scheme:
    """The labels that the documents use, with what the file that they were read from says of them."""
    spans: dict[str, None] = {}
    joins_spans: dict[str, bool] = {}
    categories: dict[str, None] = {}
    for document in documents:
        for span in document.spans:
            spans[span.label] = None
        for relation in document.relations:
            joins_spans[relation.label] = joins_spans.get(relation.label) or not isinstance(relation.head, str)
        for category in document.categories:
            categories[category.label] = None
    declared = notices.labels
    relations = (
        declared.get(("relation", name), Label(name, kind="relation")).replace(between="spans" if joins else "concepts")
        for name, joins in joins_spans.items()
    )
    offered = {name: Label(name, kind="category") for name in categories}
    offered |= {label.name: label for label in declared.values() if label.kind == "category"}
    return Scheme((*map(Label, spans), *relations, *offered.values()))


def span_relation_labels(scheme: Scheme) -> dict[str, Label]:
    """The labels of relations between spans, by name."""
    return {label.name: label for label in scheme.of_kind["relation"] if label.between == "spans"}
