"""Each command as a whole process, start-up included."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from annotator import formats
from annotator.text.layers import layers_of
from benchmarks.scale.sizes import SIZES
from benchmarks.support.figures import duration, say
from benchmarks.support.installation import Installation

Line = list[str | Path]
Clock = Callable[[], float]


class Timed(NamedTuple):
    seconds: float  # of CPU time, with that of the database's server
    megabytes: float = 0  # at the peak; for commands only


class Files:
    """The inputs of one size, which both databases share. With `brief`, only the main steps are taken on them."""

    def __init__(self, name: str, folder: Path, brief: bool = False) -> None:
        folder.mkdir(exist_ok=True)
        self.name, self.size, self.brief = name, SIZES[name], brief
        self.plain, self.tenth = folder / "plain.jsonl", folder / "tenth.jsonl"
        self.work = [folder / f"{person}.jsonl" for person in range(self.size.annotators)]
        contents = [self.size.plain(), islice(self.size.work_of(0), self.size.tenth)]
        contents += map(self.size.work_of, range(self.size.annotators))
        for path, documents in zip([self.plain, self.tenth, *self.work], contents, strict=True):
            if not path.exists():
                formats.write_to(path, documents, "jsonl", formats.Notices())


def on_files(files: Files, site: Installation) -> dict[str, Timed]:
    if files.brief:
        return _timed(site, [("`agree`", [*files.work])])
    (first, second, *_), size, out = files.work, files.size, ("-o", site.home / "out")
    sources, model, tenth = size.sources_option, site.home / "model.forelabel", files.tenth
    site.run("suggest", tenth, *sources, *out)  # so that no figure includes indexing a vocabulary
    others = [layer for layer in layers_of(size.scheme) if layer != "spans" and not size.preset]
    lines: dict[str, Line] = {
        "`--help`": [],
        "`convert`": [first, "--to", "jsonl", *out],
        "`suggest`": [files.plain, *sources, *out],
        "`agree`": [*files.work],
        **{f"`agree --layer {layer}`": [*files.work, *size.scheme_option] for layer in others},
        "`diff`": [first, second],
        **{f"`diff --layer {layer}`": [first, second, *size.scheme_option] for layer in others},
        "`gold --rule drugsemantics`": [*files.work, *size.scheme_option, *out],
        "`train`, on a tenth": [tenth, *sources, "-o", model],
        "`suggest --model`, on a tenth": [model, tenth, "--processes", "1", *out],
        "`pick --model`": [model, files.plain, "-n", "50", *out],
        "`doubts`, on a tenth": [tenth, *sources, *out],
    }
    if size.imported == size.tenth:  # `benchmarks.learning_scale` takes these further
        lines |= {f"`replay --layer {layer}`": [first, *sources] for layer in ("spans", *others)}
        lines["`evaluate`"] = ["--train", first, "--test", second]
    return _timed(site, lines.items())


def on_installation(files: Files, site: Installation, server: Clock) -> tuple[dict[str, Timed], dict[str, Timed]]:
    """The commands and jobs, and then the routes. `server` gives the CPU time of the database's server so far."""
    site.run("project", "create", files.name, *files.size.scheme_option)  # sets up the database too
    timed = _timed(site, _building(files), server)
    command = [sys.executable, "-m", "benchmarks.scale.inside", files.name, *["--brief"] * files.brief]
    inside = json.loads(subprocess.run(command, env=site.env, stdout=subprocess.PIPE, check=True).stdout)
    timed |= {step: Timed(seconds) for step, seconds in inside["steps"].items()}
    timed |= _timed(site, _reading(files, site.home), server)
    if untimed := [route for route, seconds in inside["routes"].items() if seconds is None]:
        say(f"{site.home.name}: not timed, for want of an example: {', '.join(untimed)}")
    return timed, {f"`{route}`": Timed(seconds) for route, seconds in inside["routes"].items() if seconds is not None}


def restoring(site: Installation, empty: Installation, server: Clock) -> dict[str, Timed]:
    return _timed(empty, [("`restore`", [site.home / "backup"])], server)


def _timed(site: Installation, lines: Iterable[tuple[str, Line]], server: Clock = float) -> dict[str, Timed]:
    """A line starts with what its title has between backticks."""
    timed = {}
    for title, line in lines:
        before = server()
        cost = site.timed(*title.split("`")[1].split(), *line)
        timed[title] = Timed(cost.cpu_seconds + server() - before, cost.megabytes)
        say(f"{site.home.name}, {title}: {duration(timed[title].seconds)}, {cost.megabytes:.0f} MB")
    return timed


def _building(files: Files) -> Iterator[tuple[str, Line]]:
    yield "`import --wait`, which pre-annotates", [files.name, files.plain]
    yield "`import` of everyone's work", [files.name, *files.work, "--spans-as", "annotations"]
    if not files.brief:
        yield "`project create`", ["another", *files.size.scheme_option]
        yield "`user add`", ["someone"]


def _reading(files: Files, folder: Path) -> Iterator[tuple[str, Line]]:
    for layer in ("gold",) if files.brief else ("annotations", "suggestions", "gold", "log"):
        yield f"`export --layer {layer}`", [files.name, "-o", folder / "out"]
    if not files.brief:
        yield "`report`", [files.name, "-o", folder / "out"]
        yield "`verify`", []
        yield "`backup`", [folder / "backup"]
