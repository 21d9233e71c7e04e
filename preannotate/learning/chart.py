"""Where the lines and ticks of templates/preannotate/learner/chart.html go."""

from collections.abc import Mapping, Sequence
from math import floor
from typing import Any

LEFT, RIGHT, TOP, BOTTOM = 52, 700, 12, 232
LOWEST = -1  # a saving has no lower limit, and one bad stretch would flatten the rest


def chart(ends: Sequence[int], lines: Mapping[str, Sequence[float | None]]) -> dict[str, Any]:
    """Each line has the share of actions saved in the stretches that end at these documents."""
    lowest = min((share for shares in lines.values() for share in shares if share is not None), default=0)
    quarters = range(max(min(floor(lowest * 4), 0), LOWEST * 4), 5)

    def x(end: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * end / ends[-1])

    def y(share: float) -> int:
        return round(TOP + (BOTTOM - TOP) * (1 - max(share, LOWEST)) / (1 - quarters[0] / 4))

    return {
        "left": LEFT,
        "right": RIGHT,
        "levels": [(y(quarter / 4), quarter * 25) for quarter in quarters],
        "ticks": [(x(end), end) for end in ends[:: -max(1, len(ends) // 5)]],
        "lines": {
            title: [(x(end), y(share)) for end, share in zip(ends, shares, strict=True) if share is not None]
            for title, shares in lines.items()
        },
        "rows": list(zip(ends, zip(*lines.values(), strict=True), strict=True)),
    }
