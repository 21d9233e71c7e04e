"""Why a span is in the gold or not. A span's `reason` is one of these words, a colon and the particulars."""

from annotator.text.span import Span

MAJORITY = "majority"
AGREEMENT = "agreement"
DICTIONARY = "dictionary"
MOST_SPECIFIC = "most specific"
UNANIMOUS = "unanimous"
SINGLE = "single annotator"
ADJUDICATED = "adjudicated"
CONSENSUS = "consensus"
IMPORTED = "imported"

MINORITY = "minority"
NOT_LISTED = "not in the dictionary"
IMPRECISE = "low precision"
OTHER_BOUNDARY = "another boundary won"
OVERLAP = "a stronger span overlaps it"

HALF = "half of the annotators"
NO_DICTIONARY = "no dictionary to judge"
ONLY_BY_RULE = "only a rule finds it"
BOUNDARY_TIE = "boundaries tie"
OVERLAP_TIE = "overlapping spans tie"
DETAIL_TIE = "attributes tie"
CROWDED = "too many spans overlap"


def because(span: Span, kind: str, particulars: str) -> Span:
    """The span with this reason."""
    return span.replace(reason=f"{kind}: {particulars}")


def kind_of(span: Span) -> str:
    """The span's reason without its particulars: one of the words above."""
    return span.reason.partition(":")[0]
