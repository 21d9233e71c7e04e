"""The span labels that a relation label may join.

`heads` and `tails` hold today's names, and everything else reads those. Behind each name stand the ids of the labels
that it was given for. The names thus follow a renaming, a merge and its undoing, and never pass to a later namesake.
"""

from collections.abc import Sequence

from annotator.errors import InputError
from annotator.text.label import Label, Ties
from annotator.text.scheme import Scheme


def tied(label: Label, scheme: Scheme) -> Label:
    """The relation label with today's names at its ends, and the ids behind them. The scheme's labels have ids."""
    head_ids = _ties(label, label.heads, label.head_ids, scheme, "heads")
    tail_ids = _ties(label, label.tails, label.tail_ids, scheme, "tails")
    return with_ties(label, head_ids, tail_ids)


def _ties(label: Label, names: Sequence[str], had: Ties, scheme: Scheme, field: str) -> Ties:
    ids = [span_id for name, span_id in had if name in names]
    for name in names:
        if all(name != old for old, _ in had):
            if not (found := scheme.find(name)):
                cause = f"“{label.name}” cannot join “{name[:100]}”: there is no span label of that name."
                raise InputError(cause, field=field)
            ids += [span_id for _, span_id in had if scheme.by_reference[span_id].id == found.id] or [found.id]
    return tuple((scheme.by_reference[span_id].name, span_id) for span_id in dict.fromkeys(ids))


def with_ties(label: Label, head_ids: Ties, tail_ids: Ties) -> Label:
    heads, tails = (tuple(dict.fromkeys(name for name, _ in ties)) for ties in (head_ids, tail_ids))
    return label.replace(heads=heads, tails=tails, head_ids=head_ids, tail_ids=tail_ids)


def joined_ends(label: Label, other: Label) -> Label:
    """The label, allowed to join all that the other may. An end that either leaves open stays open."""
    sides = ((label.head_ids, other.head_ids), (label.tail_ids, other.tail_ids))
    return with_ties(label, *(tuple(dict.fromkeys(own + more)) if own and more else () for own, more in sides))


def widened(label: Label, other: Label) -> Label:
    """Like `joined_ends`, but by the other's names, whichever labels those stood for."""
    sides = ((label.heads, other.heads), (label.tails, other.tails))
    heads, tails = (own + more if own and more else () for own, more in sides)
    return label.replace(heads=heads, tails=tails)


def ends_in_words(label: Label) -> tuple[str, str]:
    """Such as "Drug or Food" and "any span"."""
    return " or ".join(label.heads) or f"any {label.between[:-1]}", " or ".join(
        label.tails
    ) or f"any {label.between[:-1]}"
