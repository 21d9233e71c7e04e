"""Draws a chart as an SVG file that serves the page, in light and dark, the report and a paper."""

import warnings
from collections import defaultdict
from io import StringIO
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, MultipleLocator, PercentFormatter

from annotator.charts.kinds import Bars, Chart, Dots, HeatMap, Lines, Point, Scatter, Series, Strips

INK, MUTED, GRID, PAPER, BLUE, ORANGE = "#1c2430", "#596474", "#e3e7ed", "#fffffe", "#2458d3", "#b45309"
IN_THE_DARK = {INK: "#e6e9ef", MUTED: "#a6b0bf", GRID: "#333c4a", PAPER: "#1a202a", BLUE: "#7fa6ff", ORANGE: "#f0a35e"}
PEOPLE = (BLUE, "#d9730d", "#0f9d76", "#c9569b", "#8d6be0", "#2d9cc9", "#a38a00", "#dc4c4c", "#7d8896")
HEAT = LinearSegmentedColormap.from_list("heat", ["#f1f5fd", "#9db7f0", "#173f9f"])
STYLE: Any = {
    "svg.fonttype": "none",  # words stay words, for search, screen readers and scripts that the font lacks
    "svg.hashsalt": "forelabel",
    "text.parse_math": False,
    "font.size": 9.5,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.titlesize": 9.5,
    "lines.markersize": 5,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": GRID,
    "axes.axisbelow": True,
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
}
DARK_RULES = "".join(
    f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
    for light, dark in IN_THE_DARK.items()
    for paint in ("fill", "stroke")
)
CSS = (
    "text{font-family:system-ui,Arial,sans-serif!important}"
    f"@media screen and (prefers-color-scheme:dark){{{DARK_RULES}}}"
)
MOST_NAMES, CROWDED = 30, 200
LINE_STYLES = ((BLUE, "-", 2.2), (MUTED, "--", 1.5), (ORANGE, ":", 1.5))  # colour, dashes and width
LOWEST = -1  # a fraction may have no lower limit, and one bad point would flatten the rest


def svg(chart: Chart) -> str:
    """Draws the chart. matplotlib's settings are global, so this is for one thread at a time."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, drawn = Figure(), StringIO()
        DRAW[type(chart)](figure, chart)
        figure.savefig(drawn, format="svg", transparent=True, bbox_inches="tight", metadata=_NO_METADATA)
    return drawn.getvalue().replace("</style>", f"{CSS}</style>", 1)


def _dots(figure: Figure, chart: Dots) -> None:
    axes = _rows(figure, chart)
    for series, shift in _shifted(chart.series, 0.34):
        shown = [(row + shift, each) for row, each in enumerate(series.values[:MOST_NAMES]) if each]
        ranges = [(y, 100 * e.low, 100 * e.high) for y, e in shown if e.low is not None and e.high is not None]
        dots = [(100 * each.value, y) for y, each in shown if each.value is not None]
        colour = ORANGE if series.hollow else BLUE
        if ranges:
            axes.hlines(*zip(*ranges, strict=True), color=colour, linewidth=1.4)
        if dots:
            axes.plot(*zip(*dots, strict=True), label=series.name, clip_on=False, **_marker(colour, not series.hollow))
    if chart.reference is not None:
        axes.axvline(100 * chart.reference, color=MUTED, linestyle="--", linewidth=1, label=chart.reference_name)
    axes.set_xlim(0, 100)
    _legend_above(axes)


def _bars(figure: Figure, chart: Bars) -> None:
    axes = _rows(figure, chart)
    for series, shift in _shifted(chart.series, 0.38):
        values = [(each and each.value) or 0 for each in series.values[:MOST_NAMES]]
        inside, edge = (PAPER, ORANGE) if series.hollow else (BLUE, BLUE)
        axes.barh(np.arange(len(values)) + shift, values, 0.3, label=series.name, facecolor=inside, edgecolor=edge)
    _legend_above(axes)


def _heat_map(figure: Figure, chart: HeatMap) -> None:
    """Each pair stands once, below the diagonal."""
    names = [_short(name, 14) for name in chart.names[:MOST_NAMES]]
    size = len(names) - 1
    side = max(1.6, 0.33 * size)
    figure.set_size_inches(side * len(chart.panels) * 1.35, side * 1.45)
    panels = figure.subplots(1, len(chart.panels), squeeze=False, sharey=True)[0]
    for axes, (title, cells) in zip(panels, chart.panels.items(), strict=True):
        values = np.full((size, size), np.nan)
        for one, other, value in cells:
            if max(one, other) <= size:
                row, column = max(one, other) - 1, min(one, other)
                values[row, column] = value
                ink = "#ffffff" if value > 0.8 else "#0b1020"
                axes.text(column + 0.5, row + 0.5, f"{100 * value:.0f}", color=ink, ha="center", va="center")
        axes.pcolor(values, cmap=HEAT, vmin=0.3, vmax=1, edgecolors=PAPER, linewidth=2)
        axes.set_xticks(np.arange(size) + 0.5, names[:-1], rotation=35, ha="right", rotation_mode="anchor", color=INK)
        axes.set_yticks(np.arange(size) + 0.5, names[1:])
        axes.set(title=title + _of_more(chart.names), ylim=(size, 0))


def _scatter(figure: Figure, chart: Scatter) -> None:
    figure.set_size_inches(4.9, 3.5)
    axes = figure.subplots()
    people = sorted({point.person for point in chart.points})
    colours = dict(zip(people, cycle(PEOPLE if len(people) <= len(PEOPLE) else [BLUE])))
    runs: dict[tuple[str, bool], list[Point]] = defaultdict(list)
    for point in chart.points:
        runs[point.person, point.assisted].append(point)
    for (person, assisted), points in runs.items():
        style = _marker(colours[person], assisted, markersize=6 if len(chart.points) < CROWDED else 3)
        if chart.joined and len(chart.points) < CROWDED:
            style |= {"linestyle": "-" if assisted else ":", "linewidth": 0.8}
        axes.plot([point.x for point in points], [point.y for point in points], clip_on=False, **style)
    axes.set(xlabel=chart.x_axis, ylabel=chart.y_axis, ylim=(0, 1.05 * axes.get_ylim()[1]))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=chart.joined, min_n_ticks=1))
    axes.tick_params(labelcolor=MUTED, pad=6)
    axes.grid(axis="y")
    conditions = (("From scratch", False), ("Assisted", True))
    keys = [Line2D([], [], label=name, **_marker(MUTED, filled)) for name, filled in conditions]
    axes.add_artist(axes.legend(handles=keys, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)).set_clip_on(False)
    if len(people) <= len(PEOPLE):
        keys = [Line2D([], [], **_marker(colours[person], True, marker="s")) for person in people]
        axes.legend(
            keys, [_short(person, 14) for person in people], loc="upper center", bbox_to_anchor=(0.47, -0.17), ncols=3
        )


def _strips(figure: Figure, chart: Strips) -> None:
    figure.set_size_inches(2.1 * len(chart.panels) + 0.4, 2.8)
    figure.set_layout_engine("constrained")
    for axes, (title, sides) in zip(
        figure.subplots(1, len(chart.panels), squeeze=False)[0], chart.panels.items(), strict=True
    ):
        for place, values in ((place, values) for place, values in enumerate(sides) if values):
            # Of thousands, evenly spaced ones show the same shape. They are spread sideways, so that none is hidden.
            shown = np.quantile(values, np.linspace(0, 1, min(len(values), CROWDED)), method="nearest")
            sideways = 0.5 * ((0.5 + 0.618 * np.arange(len(shown))) % 1 - 0.5)
            axes.plot(place + sideways, shown, clip_on=False, **_marker(BLUE if place else ORANGE, bool(place)))
            axes.hlines(np.mean(values), place - 0.35, place + 0.35, color=INK, linewidth=1.2, zorder=3)
        axes.set_xticks([0, 1], ["From\nscratch", "Assisted"], color=INK)
        axes.set(ylabel=title, xlim=(-0.55, 1.55))
        axes.tick_params(axis="y", labelcolor=MUTED)
        axes.grid(axis="y")


def _lines(figure: Figure, chart: Lines) -> None:
    figure.set_size_inches(7.6, 2.9)
    axes, lowest = figure.subplots(), 0.0
    for (name, values), (colour, dashes, width) in zip(chart.lines.items(), LINE_STYLES, strict=False):
        points = {x: max(y, LOWEST) for x, y in zip(chart.x, values, strict=True) if y is not None}
        axes.plot([*points], [*points.values()], dashes, color=colour, linewidth=width, label=name, clip_on=False)
        lowest = min([lowest, *points.values()])
    if chart.band:
        axes.fill_between(*np.transpose(chart.band), color=MUTED, alpha=0.2, linewidth=0)
    axes.axhline(0, color=MUTED, linewidth=0.6, zorder=1, clip_on=False)
    axes.set(xlabel=chart.x_axis, ylabel=chart.y_axis, xlim=(0, None), ylim=(np.floor(4 * lowest) / 4, 1))
    axes.xaxis.set(major_locator=MaxNLocator("auto", steps=[1, 2, 5], integer=True), major_formatter="{x:,.0f}")
    axes.yaxis.set(major_locator=MultipleLocator(0.25), major_formatter=PercentFormatter(1, decimals=0))
    axes.tick_params(labelcolor=MUTED, pad=6)
    axes.grid(axis="y")
    _legend_above(axes)


def _rows(figure: Figure, chart: Dots | Bars) -> Axes:
    names = [_short(name, 24) for name in chart.names[:MOST_NAMES]]
    figure.set_size_inches(2.7, max(1.2, 0.25 * len(names)))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=chart.axis + _of_more(chart.names), ylim=(len(names) - 0.5, -0.5))
    for row in range(0, len(names), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=GRID, alpha=0.4, linewidth=0, zorder=0)
    axes.grid(axis="x")
    return axes


def _of_more(names: list[str]) -> str:
    return f" (the first {MOST_NAMES} of {len(names)})" if len(names) > MOST_NAMES else ""


def _shifted(series: list[Series], step: float) -> list[tuple[Series, float]]:
    return [(each, step * (place - (len(series) - 1) / 2)) for place, each in enumerate(series)]


def _marker(colour: str, filled: bool, **more: Any) -> dict[str, Any]:
    return {"color": colour, "marker": "o", "linestyle": "", "markerfacecolor": colour if filled else PAPER} | more


def _legend_above(axes: Axes) -> None:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0.1)


def _short(name: str, most: int) -> str:
    name = "".join(char if char.isprintable() else " " for char in name)
    return name if len(name) <= most else f"{name[: most - 1]}…"


_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
DRAW: dict[type, Any] = {
    Dots: _dots,
    Bars: _bars,
    HeatMap: _heat_map,
    Scatter: _scatter,
    Strips: _strips,
    Lines: _lines,
}
