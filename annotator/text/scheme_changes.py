"""A scheme's labels after a change, a move, a merge or its undoing. `scheme_checks.completed` makes them a scheme."""

from collections.abc import Sequence
from typing import TypeVar

from annotator.errors import InputError
from annotator.text.attribute_changes import joined, with_former_words
from annotator.text.label import Attribute, Group, Label, label_key
from annotator.text.relation_ends import joined_ends, tied, with_ties
from annotator.text.renaming import CONCEPT, Renaming, aside
from annotator.text.scheme import Scheme

T = TypeVar("T")


def changed(scheme: Scheme, old: Label, new: Label, renamed: Sequence[Renaming]) -> list[Label]:
    """The labels with `new` in the place of `old`. If its spans' values read otherwise, it gets a new id."""
    if new.kind != old.kind:
        raise InputError(f"“{old.name}” is for a {old.kind}, and that cannot change. Add a new label.", field="kind")
    if new.name != old.name:
        new = new.replace(former_names=(*old.former_names, old.name))
    new = new.replace(attributes=with_former_words(old, new, renamed))
    others = _giving_up_key(scheme, old, new)
    returning = _with_values_back(scheme, old, new, renamed)
    aliases = []
    if renamed or returning:
        new = new.replace(id=str(len(scheme.labels) + 1))
        aliases = [Label(old.name, old.id, merged_into=new.id, outdated=True, renamings=tuple(renamed))]
    replacements = others | returning | {old.id: new}
    labels = [*(replacements.get(label.id, label) for label in scheme.labels), *aliases]
    stays = label_key(new.group.name) == label_key(old.group.name)
    return regrouped(labels, old.group, new.group) if stays and old.kind == "category" else labels


def _giving_up_key(scheme: Scheme, old: Label, new: Label) -> dict[str, Label]:
    """Taking a key from another label swaps the two keys: otherwise no key could move once all are in use."""
    key = new.key.lower()
    holders = [label for label in scheme.active if label.keyboard == new.keyboard and label.key == key != ""]
    if new.kind == "category" and holders and holders[0].kind == "span":
        cause = f"{key} is the key of the label “{holders[0].name}”. Choose another, or first change that label's key."
        raise InputError(cause, field="key")
    return {label.id: label.replace(key=old.key) for label in holders}


def regrouped(labels: Sequence[Label], old: Group, new: Group) -> list[Label]:
    """The labels with a group changed as a whole, also on merged categories, which may come back to it."""
    return [one.replace(group=new) if one.kind == "category" and one.group == old else one for one in labels]


def moved(scheme: Scheme, label: Label, by: int) -> list[Label]:
    """The labels with one moved among its kind. A category stays in its group, and at its edge moves the group."""
    groups = [
        list(one) for one in (scheme.groups.values() if label.kind == "category" else [scheme.of_kind[label.kind]])
    ]
    own = next(group for group in groups if label in group)
    if not (_shift(own, label, by) or _shift(groups, own, max(-1, min(by, 1)))):
        return list(scheme.labels)
    order = (one for group in groups for one in group)
    active = [next(order) if one.kind == label.kind else one for one in scheme.active]
    return [*active, *(one for one in scheme.labels if one.merged_into)]


def _shift(items: list[T], item: T, by: int) -> bool:
    """Moves the item as far as the list allows, and says whether that was any way at all."""
    place = items.index(item)
    items.insert(new_place := min(max(0, place + by), len(items) - 1), items.pop(place))
    return new_place != place


def _with_values_back(scheme: Scheme, old: Label, new: Label, renamed: Sequence[Renaming]) -> dict[str, Label]:
    """Listing again an attribute or a value that was left out brings its values back: the aliases that this changes."""
    taken = {(one.attribute, one.to) if one.value else (one.to, "") for one in renamed}
    added = _words(new) - _words(old) - taken
    aliases = {}
    for alias in reversed(scheme.labels):
        if alias.outdated and scheme.latest(alias.id) is old:
            kept = tuple(one for one in alias.renamings if one.to or (one.attribute, one.value) not in added)
            if kept != alias.renamings:
                aliases[alias.id] = alias.replace(renamings=kept)
            # Further back than a renaming, the same name meant something else.
            moved = {one.attribute for one in kept if not one.value} | {one.to for one in kept if not one.value}
            added -= {word for word in added if word[0] in moved}
            added -= {(one.attribute, value) for one in alias.renamings for value in (one.value, one.to)}
    return aliases


def _words(label: Label) -> set[tuple[str, str]]:
    return {(attribute.name, value) for attribute in label.attributes for value in ("", *attribute.values)}


def merge_fault(label: Label, target: Label) -> str:
    """Why the label cannot be merged into the target, if it cannot."""
    if label.id == target.id:
        return "Choose another label to merge this one into."
    if label.kind != target.kind:
        return (
            f"“{label.name}” is for a {label.kind} and “{target.name}” for a {target.kind}, so they cannot be merged."
        )
    if label.between != target.between:
        return f"“{label.name}” joins {label.between} and “{target.name}” {target.between}, so they cannot be merged."
    if label.directed != target.directed:
        return f"Only one of “{label.name}” and “{target.name}” has a direction. Make them alike first."
    return ""


def merged(scheme: Scheme, label: Label, target: Label, more: Sequence[Attribute] = ()) -> list[Label]:
    """The labels with `label` merged into the target, which gains its ends, vocabularies and attributes, and `more`."""
    grown = target.replace(attributes=joined(target.attributes, (*label.attributes, *more)))
    alias = label.replace(merged_into=target.id, other_had=target.attributes)
    if label.kind == "relation":
        grown, alias = joined_ends(grown, label), alias.replace(other_joined=(target.head_ids, target.tail_ids))
    if label.concept_ids or label.vocabularies:
        grown = _with_vocabularies_of(grown, label)
        alias = alias.replace(other_took=(target.concept_ids, target.vocabularies))
    others = [grown if other is target else other for other in scheme.labels if other is not label]
    return [*others, alias]


def _with_vocabularies_of(target: Label, label: Label) -> Label:
    """A merge never makes ids required, or finished work would lack them."""
    return target.replace(
        concept_ids=target.concept_ids or ("optional" if label.concept_ids else ""),
        vocabularies=tuple(dict.fromkeys(target.vocabularies + label.vocabularies)),
    )


def unmerged(scheme: Scheme, label: Label) -> list[Label]:
    """The labels with a merged one in use again. It loses its key if another has taken that.

    It takes back the ends or the vocabularies that it brought, unless the other's were changed since.
    """
    taken = any((other.keyboard, other.key) == (label.keyboard, label.key) for other in scheme.active)
    back = label.replace(merged_into="", other_had=None, other_joined=None, merges_undone=label.merges_undone + 1)
    back = back.replace(other_took=None, key="" if taken else back.key)
    others = {other.id: other for other in scheme.labels if other is not label}
    if label.other_took and (target := scheme.latest(label.merged_into)):
        before = target.replace(concept_ids=label.other_took[0], vocabularies=label.other_took[1])
        if _with_vocabularies_of(before, label) == target:
            others[target.id] = before
    if label.other_joined:
        target = others[label.merged_into]
        before = tied(with_ties(target, *label.other_joined), scheme)
        gained = joined_ends(before, label)
        if (set(gained.heads), set(gained.tails)) == (set(target.heads), set(target.tails)):
            others[target.id] = before
    labels = list(others.values())
    # Ids were given in order, so the next older label of its kind is the one that it stood behind, unless moved.
    older = (
        at
        for at, one in enumerate(labels, 1)
        if one.kind == label.kind and not one.merged_into and int(scheme.first_id(one)) < int(scheme.first_id(label))
    )
    labels.insert(max(older, default=0), back)
    return labels


def without_gains(target: Label, label: Label) -> Label:
    """The target as it was before the label was merged into it, unless its attributes were changed since."""
    if label.other_had is None:
        return target
    asides = {aside(name, label.name) for name in (CONCEPT, *(one.name for one in label.attributes))}
    rest = tuple(one for one in target.attributes if one.name not in asides)
    return target.replace(attributes=label.other_had) if rest == joined(label.other_had, label.attributes) else target
