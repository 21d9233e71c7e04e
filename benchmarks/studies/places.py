"""The places that docs/studies.md gives for the papers' tables and figures."""

import re
from typing import NamedTuple

from benchmarks.support.processes import ROOT

PAGE = ROOT / "docs" / "studies.md"


class Place(NamedTuple):
    in_paper: str
    address: str  # of its page, after /p/SLUG/
    figures: list[str]  # on that page


def places() -> dict[str, list[Place]]:
    """By the preset of their study, which is the first that its section of the page names."""
    found = {}
    for section in PAGE.read_text("utf-8").split("\n## "):
        if rows := re.findall(r"(?m)^\| ([^|]+) \|[^|]+\|[^|`]+`([^`]+)`\) \|([^|]*)\|$", section):
            [preset, *_] = re.findall(r"preset `([\w-]+)`", section)
            found[preset] = [Place(name, page, re.findall(r"`([\w-]+)`", figures)) for name, page, figures in rows]
    return found
