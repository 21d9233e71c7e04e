from pathlib import Path

import click
import msgspec

from annotator.actions.projects import find_project
from annotator.formats.writing.outputs import output_stream
from annotator.inputs import checked
from annotator.site.installation import ready_database
from annotator.site.terminal import json_option, output_option, progress_bar
from metrics.counts.recounting import catch_up
from metrics.figures import report
from metrics.figures.scope import ScopeInput, open_study


@click.command("report")
@click.argument("slug")
@click.option("--batch", type=int, help="Only this batch.")
@click.option("--round", type=int, help="Only this round.")
@click.option("--annotator", help="Only this person's work, and the pairs that they are in.")
@click.option("--group", help="Only this group's work.")
@click.option("--label", help="Only this label.")
@click.option("--match", metavar="lenient|strict", help="Lenient by default.")
@output_option
@json_option
def command(slug: str, output: Path | None, as_json: bool, **given: object) -> None:
    """Write a project's study report: one HTML file with every table and chart, and a methods paragraph."""
    scope = checked(ScopeInput, given)
    ready_database()
    study = open_study(find_project(slug), **scope)
    with progress_bar("Counting") as progress:
        for done, total in catch_up(study.project):
            progress(done, total)
    with output_stream(output) as out:
        if as_json:
            out.write(msgspec.json.format(msgspec.json.encode(report.as_json(study))) + b"\n")
        else:
            out.write(report.as_html(study).encode())
