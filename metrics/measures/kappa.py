"""Cohen's kappa for an attribute, over the spans that two people have exactly and both filled in, as in GATE."""

from collections import Counter, defaultdict
from statistics import fmean

from msgspec import Struct

from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate, undefined

ONE_VALUE = "everyone chose one and the same value"


class AttributeAgreement(Struct, frozen=True):
    compared: int
    agreed: int
    blank: int  # left out, since only one of the two filled it in
    kappa: Estimate  # the mean over the pairs for which it is defined


def cohens_kappa(choices: Counter[tuple[str, str]]) -> float | None:
    """Kappa from how often two people chose each pair of values, or None if chance alone gives full agreement."""
    total = choices.total()
    first, second = Counter[str](), Counter[str]()
    for (one, other), n in choices.items():
        first[one] += n
        second[other] += n
    by_chance = sum(n * second[value] for value, n in first.items())
    return (_agreed(choices) * total - by_chance) / (total**2 - by_chance) if total**2 != by_chance else None


def by_attribute(attributes: Facts) -> dict[tuple[str, str], AttributeAgreement]:
    """Agreement on each attribute, by label and attribute name, from the table `attributes`."""
    choices: dict[tuple[str, str], dict[tuple[int, int], Counter[tuple[str, str]]]]
    choices = defaultdict(lambda: defaultdict(Counter))
    key = ("label", "attribute", "first", "second", "first_value", "second_value")
    for (label, name, first, second, one, other), row in attributes.where(given=2).sums(key).items():
        choices[label, name][first, second][one, other] = row["rows"]
    found = {}
    for (label, name), row in attributes.sums(("label", "attribute")).items():
        pairs = choices[label, name].values()
        compared = sum(pair.total() for pair in pairs)
        kappas = [kappa for pair in pairs if (kappa := cohens_kappa(pair)) is not None]
        reason = ONE_VALUE if compared else "no span where both filled it in"
        mean = Estimate(fmean(kappas)) if kappas else undefined(reason)
        found[label, name] = AttributeAgreement(compared, sum(map(_agreed, pairs)), row["rows"] - compared, mean)
    return found


def _agreed(choices: Counter[tuple[str, str]]) -> int:
    return sum(n for (one, other), n in choices.items() if one == other)
