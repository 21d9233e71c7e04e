"""The part that runs on an installation's own settings: takes a project's steps, visits its routes, and prints JSON."""

import json
import sys
from collections.abc import Iterable
from itertools import chain

from benchmarks.scale.sizes import SIZES
from benchmarks.support.figures import duration, say
from forelabel.cli.installation import load_django

load_django()

from annotator.queries.finding import find_project  # noqa: E402
from annotator.queries.people import find_user  # noqa: E402
from benchmarks.scale.furnishing import LEAD, furnish  # noqa: E402
from benchmarks.scale.large_jobs import run_large_jobs  # noqa: E402
from benchmarks.scale.main_steps import take_main_steps  # noqa: E402
from benchmarks.scale.routes import visit_all, visit_variants  # noqa: E402
from benchmarks.scale.stopwatch import Stopwatch  # noqa: E402


def timed(steps: Iterable[str]) -> dict[str, float]:
    seconds, watch = {}, Stopwatch()
    for step in steps:
        if step:
            seconds[step] = watch.seconds()
            say(f"{project.slug}, {step}: {duration(seconds[step])}")
        watch = Stopwatch()
    return seconds


project = find_project(sys.argv[1])
if "--brief" in sys.argv:
    steps, visits = timed(take_main_steps(project)), []
else:
    size = SIZES[project.slug]
    steps = timed(step and f"job: {step}" for step in chain(furnish(project, size, 5), run_large_jobs(project, size)))
    visits = [*visit_all(project, lead := find_user(LEAD), repeat_within=0.5), *visit_variants(project, lead)]
print(json.dumps({"steps": steps, "routes": {one.route: one.seconds if one.status < 400 else None for one in visits}}))
