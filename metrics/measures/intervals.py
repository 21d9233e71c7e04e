"""A figure with its 95% interval, and the intervals that need nothing but a share and its count."""

from math import sqrt

from msgspec import Struct

Z_95 = 1.96
Z_ONE_SIDED = 1.645
RELIABLE_F, PRECISE = 0.6, 0.8  # the thresholds of Moreno et al. (2017)
_T_FOR_FEW = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}
_T_SERIES = (1.959964, 2.372271, 2.822499, 2.555850, 1.589534)
FEW_TEXTS, THESE_BATCHES, THESE_PEOPLE = "these texts only", "these batches only", "these people only"
BANDS = ((0.8, "almost perfect"), (0.6, "substantial"), (0.4, "moderate"), (0.2, "fair"), (0, "slight"))


class Estimate(Struct, frozen=True):
    """A value with its 95% interval, if it has one.

    A value of None is undefined, and `note` says why. Otherwise `note` qualifies the value or its interval.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""


def undefined(reason: str) -> Estimate:
    return Estimate(None, note=reason)


def band(f: float) -> str:
    """Landis and Koch's scale, as Moreno et al. (2017) apply it to F."""
    return next(name for least, name in BANDS if round(f, 9) >= least)


def t_95(freedom: int) -> float:
    """Student's t for a 95% interval, to three decimals (Abramowitz and Stegun, 26.7.5). scipy is slow to import."""
    if freedom in _T_FOR_FEW:
        return _T_FOR_FEW[freedom]
    return sum(term / freedom**power for power, term in enumerate(_T_SERIES))


class ProportionTest(Struct, frozen=True):
    """A one-sided test of whether a share is above a threshold."""

    margin: float
    z: float | None  # undefined at 0 and 100%, where the standard error vanishes

    @property
    def passed(self) -> bool | None:
        return None if self.z is None else self.z > Z_ONE_SIDED


def proportion_test(share: float, n: int, threshold: float) -> ProportionTest:
    """The margin and Z of Moreno et al. (2017), which take the n annotations to be independent."""
    error = sqrt(share * (1 - share) / n)
    return ProportionTest(Z_95 * error, (share - threshold) / error if error else None)


def wilson(share: float, n: float) -> Estimate:
    """A share of `n` with Wilson's score interval, which has a width even at 0 and 100%."""
    spread = Z_95**2 / n
    centre = (share + spread / 2) / (1 + spread)
    margin = Z_95 * sqrt(share * (1 - share) / n + spread / (4 * n)) / (1 + spread)
    return Estimate(share, min(share, max(0, centre - margin)), max(share, min(1, centre + margin)))
