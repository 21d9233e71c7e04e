"""What a chart shows, as plain values. Only `drawing` needs matplotlib."""

from msgspec import Struct

from metrics.measures.intervals import Estimate


class Series(Struct, frozen=True):
    name: str
    values: list[Estimate | None]  # one for each row of the chart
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


Chart = Dots | Bars | HeatMap | Scatter
