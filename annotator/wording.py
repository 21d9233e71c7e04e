"""Parts of sentences, for History and the figures: lists, counts and batch numbers."""

from collections.abc import Iterable, Sequence
from itertools import groupby

MOST_NAMED = 8


def listed(words: Iterable[str]) -> str:
    """Such as "Bo, Cy and Di". A long list ends with how many more there are."""
    named = list(words)
    if len(named) > MOST_NAMED + 1:
        named[MOST_NAMED:] = [f"{len(named) - MOST_NAMED:,} more"]
    return " and ".join([", ".join(named[:-1]), named[-1]] if len(named) > 1 else named)


def some(count: int, noun: str, ending: str = "s") -> str:
    """A count with its noun: "1 batch", "1,200 batches"."""
    return f"{count:,} {noun}{'' if count == 1 else ending}"


def percent(share: float | None, why_undefined: str = "") -> str:
    """Such as "83.5%". A share of nothing is "undefined", with the reason if there is room for one."""
    return ": ".join(filter(None, ("undefined", why_undefined))) if share is None else f"{share:.1%}"


def batches(numbers: Sequence[int]) -> str:
    """Such as "batch 2" or "batches 3–5 and 9". No numbers mean all, as they do in a form."""
    ordered = sorted(set(numbers))
    if len(ordered) < 2:
        return f"batch {ordered[0]}" if ordered else "all batches"
    parts: list[str] = []
    for _, pairs in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    return f"batches {listed(parts)}"


def named(noun: str, names: Sequence[str], plural: str = "") -> str:
    """Such as "the labels “Drug” and “Dose”"."""
    return f"the {noun if len(names) == 1 else plural or noun + 's'} {listed(f'“{name}”' for name in names)}"


def changed(thing: str, settings: Sequence[str], new_name: str) -> str:
    """Such as "changed the colour of the label “Drug” and renamed it to “Medicine”"."""
    steps = [f"changed the {listed(settings)} of {{}}"] * bool(settings) + ["renamed {} to “{new}”"] * bool(new_name)
    return done_to(thing, steps, new=new_name)


def done_to(thing: str, steps: Sequence[str], then: str = "it", **words: str) -> str:
    """Several steps as one phrase. In the first, {} stands for the thing, and in the others for `then`.

    People's words come in through `words`, since they may hold braces.
    """
    first, *others = steps
    return listed([first.format(thing, **words), *(step.format(then, **words) for step in others)])
