"""Times, a layer's items and the unit of comparison, as the figures' sentences say them."""

from string import Template

from annotator.text.layers import TRAITS, VALUE_LAYERS, Layer

BY_SENTENCE = (
    "Texts that were labelled whole were cut into sentences afterwards, never inside a span, and people were "
    "compared on each; an SPC's headings, page headers and footers were left out."
)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def in_words_of(layer: Layer, text: str) -> str:
    """With $span, $spans and $Spans as the layer calls its items, and $actions as it counts them."""
    _, one, many = TRAITS[layer]
    if layer == "spans":
        actions = "2 × other label + other boundary + removed + added"
    elif layer in VALUE_LAYERS:
        actions = "changed + removed + added, without what goes with its span"
    else:
        actions = "2 × other label + removed + added"
        actions += ", without what follows its span or goes with it" if layer == "relations" else ""
    return Template(text).substitute(span=one, spans=many, Spans=many.capitalize(), actions=actions)
