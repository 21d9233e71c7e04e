from contextlib import closing
from pathlib import Path

import click

from annotator.actions import history
from annotator.actions.importing import ImportOptions, Stage, read_inputs, store
from annotator.actions.projects import find_project
from annotator.errors import InputError
from annotator.formats import Notices
from annotator.inputs import checked
from annotator.inputs.files import ImportChoices
from annotator.jobs import run_until_done
from annotator.models import Job, JobState, Upload
from annotator.site.installation import ready_database
from annotator.site.options.corpora import Mapping, map_option
from annotator.site.terminal import INPUT, notify, progress, progress_bar


@click.command("import")
@click.argument("slug")
@click.argument("inputs", nargs=-1, required=True, type=INPUT)
@click.option("--from", "format", metavar="FORMAT", help="The format, if it is not recognised.")
@click.option("--text-column", help="Of a table or of JSON records.")
@click.option("--id-column", help="The same; - numbers the documents.")
@click.option("--skip-bad", is_flag=True, help="Report and leave out what cannot be read.")
@click.option("--split", type=click.Choice(["sentences"]))
@click.option("--batch-size", type=int, help="200 by default.")
@click.option("--sample", type=int, help="Take this many documents at random.")
@click.option("--shuffle", is_flag=True)
@click.option("--seed", type=int, help="Of the sample and the shuffle; 1 by default.")
@click.option("--spans-as", metavar="suggestions|annotations|gold|nothing", help="Suggestions by default.")
@click.option("--annotator", help="Whose work it is, where the file does not say. By default, the file's name.")
@click.option("--only-annotator", help="Take only this annotator's spans from a file that has several.")
@map_option("Take the file's label X as the project's label Y. X= leaves it out.")
@click.option("--wait", is_flag=True, help="Return once pre-annotation is done, running it here if no worker does.")
def command(slug: str, inputs: tuple[Path, ...], mapping: Mapping, wait: bool, **given: object) -> None:
    """Store documents in a project, in batches, and queue their pre-annotation."""
    options = ImportOptions(**checked(ImportChoices, given | {"labels": mapping}))
    ready_database()
    project, notices = find_project(slug), Notices()
    with closing(Stage(progress(read_inputs(inputs, options, notices), "Reading"), options)) as stage:
        upload = Upload.objects.create(project=project, name=", ".join(path.resolve().name for path in inputs)[:500])
        with progress_bar("Storing") as report:
            outcome = store(upload, stage, notices, report)
    history.record(None, project, "Imported documents, by command", str(outcome))
    notify(outcome.notices)
    click.echo(f"Stored {outcome}.")
    if wait:
        jobs = Job.objects.filter(project=project, batch__isnull=False)
        earlier = list(jobs.filter(state=JobState.FAILED).values_list("id", flat=True))
        with progress_bar("Pre-annotating") as report:
            total = jobs.active().count()
            for remaining in run_until_done(jobs):
                report(total - remaining, total)
        if failed := jobs.filter(state=JobState.FAILED).exclude(id__in=earlier).first():
            raise InputError(f"pre-annotation failed: {failed.error}", place=str(failed.batch))
