"""Records what this version stores, for later ones to open: `python -m tests.released.make`, once at each release.

The texts are model-written and the annotators simulated.
"""

import json
import os
import zipfile
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator import formats
from benchmarks.support.installation import Installation
from forelabel.cli.installation import load_django, ready_database

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))
WITH_STUDY = RELEASES[1:]  # 0.1.0 has none
PROJECT = "kept"
READINGS = {
    **{layer: ("export", PROJECT, "--layer", layer) for layer in ("annotations", "suggestions", "log")},
    "gold": ("export", PROJECT, "--layer", "gold", "--unsettled"),
    "report": ("report", PROJECT, "--json"),
}


def fill():
    from annotator.actions import projects
    from annotator.actions.importing import ImportOptions, import_documents
    from benchmarks.scale.furnishing import furnish
    from benchmarks.scale.sizes import SIZES

    size = SIZES["small"]._replace(imported=8, labelled=8)
    project = projects.create_project(None, slug=PROJECT, preset=size.preset)
    work = chain.from_iterable(map(size.work_of, range(size.annotators)))
    import_documents(project, work, ImportOptions(spans_as="annotations", batch_size=4), "work")
    list(furnish(project, size, 2))


def study_readings(site):
    """The study's gold, and what its frozen learner suggests for texts that are imported now."""
    from tests.released.study import STUDY, UNSEEN

    formats.write_to(unseen := site.home / "unseen.jsonl", UNSEEN, "jsonl", formats.Notices())
    site.run("import", STUDY, unseen, "--wait")
    return {
        "study-gold": site.run("export", STUDY, "--layer", "gold", "--unsettled").stdout,
        "study-suggestions": site.run("export", STUDY, "--layer", "suggestions", "--batches", "4").stdout,
    }


def main():
    with TemporaryDirectory() as home:
        os.environ.update(FORELABEL_HOME=home, DATABASE_URL="", REDIS_URL="")
        load_django()
        ready_database()
        from tests.released import study

        site = Installation(Path(home))
        outbox = study.work_offline(site, study.fill())  # first, since its server would run the waiting jobs
        fill()
        site.run("backup", backup := Path(home, "backup.zip"))
        with zipfile.ZipFile(Path(__file__).with_name(f"{version('forelabel')}.zip"), "x", zipfile.ZIP_LZMA) as kept:
            kept.writestr("forelabel.sqlite3", zipfile.ZipFile(backup).read("forelabel.sqlite3"))
            for name, command in READINGS.items():
                kept.writestr(name, site.run(*command).stdout)
            for name, text in {**study_readings(site), "outbox": json.dumps(outbox)}.items():
                kept.writestr(name, text)


if __name__ == "__main__":
    main()
