from pathlib import Path

import click
import msgspec

from annotator import history
from annotator.formats.writing.outputs import output_stream
from annotator.history.entries.documents import FileDownloaded
from annotator.jobs import run_until_done
from annotator.models import Job
from annotator.queries.finding import find_project
from annotator.serializers import checked
from curation.dictionary_check.checking import follow
from forelabel.cli.installation import ready_database
from forelabel.cli.terminal import json_option, output_option, progress_bar
from metrics.counts import marking
from metrics.counts.recounting import catch_up, due_blocks
from metrics.figures import report
from metrics.figures.opening import open_study
from metrics.figures.scope import ScopeInput
from metrics.waiting import hurried


@click.command("report")
@click.argument("slug")
@click.option("--batch", type=int, help="Only this batch.")
@click.option("--round", type=int, help="Only this round.")
@click.option("--annotator", help="Only this person's work, and the pairs that they are in.")
@click.option("--group", help="Only this group's work.")
@click.option("--layer", help="Only this layer: spans, concepts, attributes, relations or categories.")
@click.option("--label", help="Only this label of that layer.")
@click.option("--match", metavar="lenient|strict", help="Lenient by default.")
@click.option("--real-names", is_flag=True, help="In the place of the pseudonyms that exports use.")
@output_option
@json_option
def command(slug: str, output: Path | None, as_json: bool, real_names: bool, **given: object) -> None:
    """Write a project's study report: one HTML file with its tables and charts, and a methods paragraph."""
    scope = checked(ScopeInput, given)
    ready_database()
    study = open_study(find_project(slug), **scope)
    with progress_bar("Counting") as progress:
        # Through the jobs, so that nothing is done twice if a server's worker is at it too.
        counting = [hurried(marking.queue(study.project))] if due_blocks(study.project) else []
        waited_for = [job.id for job in (*counting, follow(study.project, at_once=True)) if job]
        for remaining in run_until_done(Job.objects.filter(id__in=waited_for)):
            progress(len(waited_for) - remaining, len(waited_for))
        for done, total in catch_up(study.project):  # what was saved meanwhile, or a job that failed has left
            progress(done, total)
    with output_stream(output) as out:
        if as_json:
            out.write(msgspec.json.format(msgspec.json.encode(report.as_json(study, real_names=real_names))) + b"\n")
        else:
            out.write(report.as_html(study, real_names=real_names).encode())
            history.record_download(study.project, FileDownloaded(report.file_name(study, real_names)))
