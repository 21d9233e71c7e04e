"""The part that runs on an installation's own settings: furnishes a project, visits it, and prints JSON."""

import json
import sys

from benchmarks.scale.sizes import SIZES
from benchmarks.support.figures import own_clock
from forelabel.cli.installation import load_django

load_django()

from annotator.queries.finding import find_project  # noqa: E402
from annotator.queries.people import find_user  # noqa: E402
from benchmarks.scale.furnishing import LEAD, furnish  # noqa: E402
from benchmarks.scale.routes import visit_all  # noqa: E402

project, jobs, started = find_project(sys.argv[1]), {}, 0.0
for step in furnish(project, SIZES[project.slug], each=5):
    if step:
        jobs[step] = own_clock() - started
    started = own_clock()
visits = list(visit_all(project, find_user(LEAD), repeat_within=2))
print(json.dumps({"jobs": jobs, "routes": {one.route: one.seconds if one.status < 400 else None for one in visits}}))
