"""Each command as a whole process, start-up included."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from annotator import formats
from benchmarks.scale.sizes import SIZES
from benchmarks.support.figures import duration, say
from benchmarks.support.installation import Installation
from benchmarks.support.processes import run

Line = list[str | Path]


class Files:
    """The inputs of one size, which both databases share."""

    def __init__(self, name: str, folder: Path) -> None:
        folder.mkdir()
        self.name, self.size = name, SIZES[name]
        self.plain = folder / "plain.jsonl"
        self.work = [folder / f"{person}.jsonl" for person in range(self.size.annotators)]
        formats.write_to(self.plain, self.size.plain(), "jsonl", formats.Notices())
        for person, path in enumerate(self.work):
            formats.write_to(path, self.size.work_of(person), "jsonl", formats.Notices())


def on_files(files: Files, site: Installation) -> dict[str, float]:
    (first, second, *_), preset, out = files.work, ("--preset", files.size.preset), ("-o", site.home / "out")
    lines: dict[str, Line] = {
        "--help": [],
        "convert": [first, "--to", "jsonl", *out],
        "suggest": [files.plain, *preset, *out],
        "agree": [*files.work],
        "diff": [first, second],
        "gold": [*files.work, "--rule", "drugsemantics", *preset, *out],
    }
    if files.name == "small":  # the learner has a benchmark of its own
        lines |= {"replay": [first], "evaluate": ["--train", first, "--test", second]}
    return _timed(site, ((f"`{command}`", [command, *arguments]) for command, arguments in lines.items()))


def on_installation(files: Files, site: Installation, empty: Installation) -> tuple[dict[str, float], dict[str, float]]:
    """The seconds of the commands and jobs, and those of the routes."""
    site.run("verify")  # sets up the database
    seconds = _timed(site, _building(files))
    inside = run(sys.executable, "-m", "benchmarks.scale.inside", files.name, environment=site.env)
    found = json.loads(inside.output)
    slow = {name: round(taken, 1) for name, taken in (found["jobs"] | found["routes"]).items() if (taken or 0) > 0.5}
    say(f"{site.home.name}: {slow}")
    seconds |= {f"job: {step}": taken for step, taken in found["jobs"].items()}
    seconds |= _timed(site, _reading(files, site.home))
    for route in [route for route, taken in found["routes"].items() if taken is None]:
        say(f"  Not timed, for want of an example: {route}")
        del found["routes"][route]
    return seconds | {"`restore`": empty.timed("restore", site.home / "backup").seconds}, found["routes"]


def _timed(site: Installation, lines: Iterable[tuple[str, Line]]) -> dict[str, float]:
    seconds = {}
    for title, line in lines:
        cost = site.timed(*line)
        say(f"{site.home.name}, {title}: {duration(cost.seconds)}, {cost.megabytes:.0f} MB")
        seconds[title] = cost.seconds
    return seconds


def _building(files: Files) -> Iterator[tuple[str, Line]]:
    yield "`project create`", ["project", "create", files.name, "--preset", files.size.preset]
    yield "`import --wait`, with the preset", ["import", files.name, files.plain, "--wait"]
    yield "`import` of everyone's work", ["import", files.name, *files.work, "--spans-as", "annotations"]
    yield "`user add`", ["user", "add", "someone"]


def _reading(files: Files, folder: Path) -> Iterator[tuple[str, Line]]:
    for layer in ("annotations", "suggestions", "gold", "log"):
        yield f"`export --layer {layer}`", ["export", files.name, "--layer", layer, "-o", folder / "out"]
    yield "`report`", ["report", files.name, "-o", folder / "out"]
    yield "`verify`", ["verify"]
    yield "`backup`", ["backup", folder / "backup"]
