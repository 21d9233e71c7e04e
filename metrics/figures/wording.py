"""Numbers as the figures' sentences say them."""


def some(count: int, noun: str, ending: str = "s") -> str:
    """A count with its noun: "1 batch", "1,200 batches"."""
    return f"{count:,} {noun}{'' if count == 1 else ending}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"
