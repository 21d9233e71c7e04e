"""An evaluation's figures, as the command and the page show them."""

from typing import Any

from annotator.wording import percent

HEADINGS = ("Label", "Precision", "Recall", "F1", "Gold spans", "Predicted")


def rows(figures: dict[str, Any]) -> list[tuple[str, ...]]:
    def row(name: str, own: dict[str, Any]) -> tuple[str, ...]:
        shares = (percent(own[one]) for one in ("precision", "recall", "f1"))
        return name, *shares, f"{own['gold']:,}", f"{own['predicted']:,}"

    return [row(*one) for one in (*figures["labels"].items(), ("All labels", figures))]


def left_out(labels: list[str]) -> list[str]:
    return [f"Not scored, since only one corpus has them: {'; '.join(labels)}."] if labels else []
