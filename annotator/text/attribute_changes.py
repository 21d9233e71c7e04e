"""Works out, from a label's attributes before and after a change, which of them and their values were renamed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from msgspec import structs

from annotator.errors import InputError
from annotator.text.label import Attribute, Label, label_key
from annotator.text.renaming import Renaming

Lists = dict[str, tuple[str, ...]]  # each attribute's values, by its name


def renamings(old: Label, new: Label, told: Sequence[Renaming] = ()) -> tuple[Renaming, ...]:
    """The renamings between two versions of a label: what the lead `told`, and guesses for the rest.

    Whatever keeps its name is not listed.
    """
    names = guessed_names(old, new, told)
    found = [Renaming(name, to) for name, to in names.items()]
    for before in old.attributes:
        if after := new.attribute(names.get(before.name, before.name)):
            found += [Renaming(before.name, to, value) for value, to in _guessed_values(before, after).items()]
    decided = {(one.attribute, one.value): one for one in (*found, *told)}
    for one in told:
        if cause := fault(one, new, names):
            raise InputError(cause, field="renamed")
    return tuple(one for one in decided.values() if one.to != (one.value or one.attribute))


def fault(renaming: Renaming, new: Label, names: dict[str, str]) -> str:
    """Why a renaming cannot be done, if it cannot. `names` has the attributes' new names."""
    if renaming.to in ("", renaming.value or renaming.attribute):
        return ""
    name = names.get(renaming.attribute, renaming.attribute) if renaming.value else renaming.to
    if not (attribute := new.attribute(name)):
        return f"“{new.name}” would have no attribute “{name or renaming.attribute}”."
    if renaming.value and not attribute.admits(renaming.to):
        return f"“{renaming.to}” is not among the values of “{name}”."
    return ""


def guessed_names(old: Label, new: Label, told: Sequence[Renaming]) -> dict[str, str]:
    """The new name of each attribute that has one."""
    names = {one.attribute: one.to for one in told if not one.value}
    was, now = ({one.name: one.values for one in label.attributes} for label in (old, new))
    overwritten = [
        (name, to)
        for name, to in _replaced(list(was), list(now))
        if was[name] == now[to] or set(was[name]) & set(now[to]) or label_key(name) == label_key(to)
    ]
    for name, to in [*_moved_lists(was, now), *((name, name) for name in was if name in now), *overwritten]:
        if name not in names and to not in names.values():
            names[name] = to
    return names


def _moved_lists(was: Lists, now: Lists) -> Iterator[tuple[str, str]]:
    """Names mislead where two were swapped, or the old one went to a new attribute. A list of values tells.

    One that several attributes have, such as yes and no, tells nothing.
    """
    times = Counter([*was.values(), *now.values()])
    holders = {values: (place, to) for place, (to, values) in enumerate(now.items())}
    for place, (name, values) in enumerate(was.items()):
        if values and times[values] == 2 and values in holders:
            new_place, to = holders[values]
            parted = set(values).isdisjoint((*now.get(name, ()), *was.get(to, ())))
            if parted and (name in now or to in was or place == new_place):
                yield name, to


def perhaps_swapped(old: Label, new: Label) -> set[str]:
    """Attributes with like values that changed places: that may be a new order, or a swap of their names."""
    places = {(b.name, a.name) for b, a in zip(old.attributes, new.attributes, strict=False) if b.values == a.values}
    return {name for name, other in places if name != other and (other, name) in places}


def _guessed_values(before: Attribute, after: Attribute) -> dict[str, str]:
    """Values that were spelled anew, or overwritten in a list that is otherwise still recognisable."""
    if not after.values:
        return {}
    respelled = {label_key(value): value for value in after.values if value not in before.values}
    found = dict(_replaced(before.values, after.values)) if set(before.values) & set(after.values) else {}
    gone = [value for value in before.values if value not in after.values]
    return found | {value: respelled[label_key(value)] for value in gone if label_key(value) in respelled}


def _replaced(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word that has gone, with the new one that stands in its place."""
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "replace" and end - start == new_end - new_start:
            pairs = zip(old[start:end], new[new_start:new_end], strict=True)
            yield from ((was, now) for was, now in pairs if was not in new and now not in old)


def with_former_words(old: Label, new: Label, renamed: Sequence[Renaming]) -> tuple[Attribute, ...]:
    """The new attributes, each knowing what it and its values were called: rules and files go by those names."""
    to = {(one.attribute, one.value): one.to for one in renamed}
    attributes = []
    for after in new.attributes:
        sources = [before for before in old.attributes if to.get((before.name, ""), before.name) == after.name]
        names = dict.fromkeys(name for before in sources for name in (*before.former_names, before.name))
        values = {
            was: to.get((before.name, now), now)
            for before in sources
            for was, now in (*before.former_values, *((value, value) for value in before.values))
        }
        attributes.append(
            structs.replace(
                after,
                former_names=tuple(name for name in names if name != after.name),
                former_values=tuple((was, now) for was, now in values.items() if now not in ("", was)),
            )
        )
    return tuple(attributes)


def joined(own: Sequence[Attribute], others: Sequence[Attribute]) -> tuple[Attribute, ...]:
    """The attributes of two labels that are merged. Two of one name become one, which admits the values of both.

    It is required if either was, and the first one's default comes before the other's.
    """
    attributes = {attribute.name: attribute for attribute in own}
    for other in others:
        first = attributes.setdefault(other.name, other)
        attributes[other.name] = Attribute(
            other.name,
            tuple(dict.fromkeys(first.values + other.values)) if first.values and other.values else (),
            tuple(dict.fromkeys(first.former_names + other.former_names)),
            tuple(dict.fromkeys(other.former_values + first.former_values)),
            required=first.required or other.required,
            default=first.default or other.default,
        )
    return tuple(attributes.values())
