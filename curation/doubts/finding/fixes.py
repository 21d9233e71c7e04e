"""Turns a suspect into edits that the scheme allows."""

from collections.abc import Iterable
from itertools import zip_longest

from annotator.text import Document, Label, Scheme, Span
from annotator.text.edits import Edit
from annotator.text.label import Overlap
from annotator.text.scheme import widen_overlaps
from curation.doubts.finding.suspects import Suspect
from curation.doubts.finding.usage import ConceptUsage, TokenisedText
from preannotate.learner.prepared import TokenSpan


def scheme_shown_by(documents: Iterable[Document]) -> Scheme:
    """For a corpus that comes without a scheme: its labels, which may overlap as far as they do in it."""
    rules: dict[str, Overlap] = {}
    for document in documents:
        rules |= {span.label: "none" for span in document.spans if span.label not in rules}
        widen_overlaps(rules, document.spans)
    return Scheme(tuple(Label(name, overlap=rule) for name, rule in sorted(rules.items())))


def edits_for(suspect: Suspect, text: TokenisedText, concepts: ConceptUsage, scheme: Scheme) -> tuple[Edit[Span], ...]:
    """No edits if the scheme forbids the result. A span that stays in another shape keeps its values and relations."""
    removed, added = suspect.removed, suspect.added
    if suspect.kind == "word":
        removed = added = ((*suspect.place, suspect.present[0][2]),)
    before = [text.spans[span].bare() for span in removed]
    # The two that share most go together, so that relations follow the right one of a split span.
    if len(before) == 1:
        added = tuple(sorted(added, key=lambda span: (span[2] != before[0].label, span[0] - span[1])))
    elif len(added) == 1:
        before.sort(key=lambda span: (span.label != added[0][2], span.start - span.end))
    edits = tuple(Edit(old, new and _span(new, old, text, concepts, scheme)) for old, new in zip_longest(before, added))
    gone, after = {span.key for span in before}, [edit.after for edit in edits if edit.after]
    staying = [span for span in text.touching(suspect.place) if span.key not in gone]
    is_refused = any(scheme.conflict(new, other) for at, new in enumerate(after) for other in staying + after[:at])
    return () if is_refused or any(not span.quote(text.document.text).strip() for span in after) else edits


def _span(new: TokenSpan, old: Span | None, text: TokenisedText, concepts: ConceptUsage, scheme: Scheme) -> Span:
    """With the id that its phrase usually has, and the attributes that its label admits or starts with."""
    first, stop, reference = new
    label = scheme.by_reference[reference]
    attributes = label.defaults
    concept = concepts.usual(text.tokens.key(first, stop), reference)
    start, end = text.tokens.offsets(first, stop)
    if old:
        same = old.label == reference
        attributes |= {name: value for name, value in old.attributes.items() if same or label.admits(name, value)}
        concept = concept or (old.concept if same else "")
    return Span(start, end, reference, attributes=attributes, concept=concept)
