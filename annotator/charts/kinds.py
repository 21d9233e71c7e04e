"""What a chart shows, as plain values. Only `drawing` needs matplotlib."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct


class Estimated(Protocol):
    """A value and the ends of its interval, any of which may be undefined."""

    @property
    def value(self) -> float | None: ...

    @property
    def low(self) -> float | None: ...

    @property
    def high(self) -> float | None: ...


class Series(Struct, frozen=True):
    name: str
    values: Sequence[Estimated | None]  # one for each row of the chart
    hollow: bool = False


class Dots(Struct, frozen=True):
    """A row for each name, with a dot and its interval for each series. Fractions are drawn from 0 to 100."""

    names: list[str]
    series: list[Series]
    axis: str
    reference: float | None = None
    reference_name: str = ""


class Bars(Struct, frozen=True):
    """A row for each name, with a bar for each series."""

    names: list[str]
    series: list[Series]
    axis: str


class HeatMap(Struct, frozen=True):
    """Square panels of fractions, by their title and the two names' places."""

    names: list[str]
    panels: dict[str, list[tuple[int, int, float]]]


class Point(Struct, frozen=True):
    x: float
    y: float
    person: str
    assisted: bool


class Scatter(Struct, frozen=True):
    """A colour for each person; assisted work is filled and work from scratch is hollow."""

    points: list[Point]
    x_axis: str
    y_axis: str
    joined: bool = False


class Strips(Struct, frozen=True):
    """Panels by the title of their axis. Each has the values from scratch, and beside them the assisted ones."""

    panels: dict[str, tuple[list[float], list[float]]]


class Lines(Struct, frozen=True):
    """Up to three lines by name, the main one first. Each has a fraction, or None, for each number in `x`."""

    x: list[int]
    lines: dict[str, list[float | None]]
    x_axis: str
    y_axis: str
    band: list[tuple[int, float, float]] = []  # a shaded range: its low and its high end at some numbers


Chart = Dots | Bars | HeatMap | Scatter | Strips | Lines
