"""Times gold by rule where 7 simulated annotators have each labelled every query: on files, and on the server.

python -m benchmarks.gold_speed [QUERIES]
"""

import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator import formats
from annotator.site import demo
from annotator.site.installation import load_django, ready_database
from annotator.text import Document
from annotator.text.study import degraded
from benchmarks.support.figures import duration, seconds_of, table
from benchmarks.support.processes import FORELABEL, run
from preannotate.presets import load_preset

PRESET, PEOPLE, QUALITY = "pubmed-queries", 7, 0.8
RULES = ("majority", "drugsemantics")
Timing = tuple[str, float]


def simulated_work(queries: int, person: int) -> Iterator[Document]:
    """The demo's queries, each numbered so that no two texts are equal, with one span in five spoiled."""
    samples = list(formats.read(Path(demo.__file__).with_name(f"{PRESET}.jsonl")))
    scheme, chance = load_preset(PRESET).scheme, random.Random(0)
    for number in range(queries):
        sample = chance.choice(samples)
        spans = degraded(sample.text, sample.spans, scheme, QUALITY, f"{number}/{person}")
        yield Document(f"q{number}", f"{sample.text} {number}", spans, annotator=f"simulated {person}")


def on_files(work: Path, out: Path) -> Iterator[Timing]:
    yield (
        "`convert`, which only reads and writes them",
        run(FORELABEL, "convert", work, "--to", "jsonl", "-o", out).seconds,
    )
    for rule in RULES:
        yield (
            f"`gold --rule {rule}`",
            run(FORELABEL, "gold", work, "--rule", rule, "--preset", PRESET, "-o", out).seconds,
        )


def on_the_server(work: Path) -> Iterator[Timing]:
    from annotator.actions import people, projects
    from annotator.actions.importing import ImportOptions, import_documents
    from annotator.jobs import run_job
    from annotator.models import Job
    from metrics.gold import building, panels, releasing, reviewing

    def finish(job: Job) -> None:
        assert run_job(job.id) and not project.jobs.exclude(error="").exists()

    lead = people.create_user("simulated lead", simulated=True)
    project = projects.create_project(lead, slug=PRESET, preset=PRESET)
    import_documents(project, formats.read(work), ImportOptions(spans_as="annotations"), "simulated work")
    for rule in RULES:
        yield f"server: build by {rule}", seconds_of(finish, building.start_build(project, rule=rule, preview=False))
    yield "server: dictionary precision", seconds_of(finish, reviewing.start_check(project))
    yield "server: freeze a release", seconds_of(finish, releasing.create_release(project, lead, name="1").job)
    yield (
        "server: hand out for adjudication",
        seconds_of(lambda: panels.start_adjudication(project, adjudicators=[lead])),
    )


def main(folder: Path, queries: int = 10_000) -> None:
    (work := folder / "work").mkdir()
    for person in range(PEOPLE):
        formats.write_to(work / f"{person}.jsonl", simulated_work(queries, person), "jsonl", formats.Notices())
    timings = list(on_files(work, folder / "out.jsonl"))
    os.environ.setdefault("FORELABEL_HOME", str(folder / "home"))
    load_django()
    ready_database()
    timings += on_the_server(work)
    rows = [(name, duration(seconds), f"{seconds / timings[0][1]:.1f}") for name, seconds in timings]
    print(table((f"{queries:,} queries, {PEOPLE} annotators", "time", "against `convert`"), rows))


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name), *map(int, sys.argv[1:]))
