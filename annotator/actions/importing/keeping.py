"""What a file leaves of earlier imports on a known document.

A table of categories says nothing about spans, and a file of spans nothing about categories. Each replaces only its
own part. Relations stand on spans, and so belong to their part.
"""

from typing import Literal

from annotator.actions.importing.slots import SlotContent, packed
from annotator.db.fields import AnnotationsField
from annotator.text import Annotations
from annotator.text.annotations import LAYERS, NOTHING
from annotator.text.label_mapping import LabelMapping

Keeps = Literal["", "spans", "categories"]


def kept_by(mapping: LabelMapping) -> Keeps:
    """The part that an import with these labels does not replace, if there is one."""
    has_spans, has_categories = bool(mapping.ids["span"] or mapping.ids["relation"]), bool(mapping.ids["category"])
    if has_spans == has_categories or not mapping.scheme.groups:
        return ""
    return "categories" if has_spans else "spans"


def laid_over(under: SlotContent | None, own: SlotContent, keeps: Keeps) -> SlotContent:
    """An import's content, with the part that it keeps of what lies under it.

    That must have come in a file, and be as settled: what someone was shown, or a rule made, is not theirs to keep.
    """
    if not keeps:
        return own
    earlier = _decoded(under) if under and under.imported and under.details == own.details else NOTHING
    marked, sorted_as = (earlier, _decoded(own)) if keeps == "spans" else (_decoded(own), earlier)
    whole = Annotations(marked.spans, marked.relations, sorted_as.categories)
    return SlotContent(packed(whole), own.imported, own.details)


def only_adds(old: SlotContent, new: SlotContent) -> bool:
    before, after = _decoded(old), _decoded(new)
    return all(before.layer(kind) in ((), after.layer(kind)) for kind in LAYERS)


def emptied_layers(old: SlotContent, new: SlotContent) -> list[str]:
    before, after = _decoded(old), _decoded(new)
    return [name for kind, name in LAYERS.items() if before.layer(kind) and not after.layer(kind)]


def _decoded(content: SlotContent) -> Annotations:
    return AnnotationsField.decode(content.annotations)
