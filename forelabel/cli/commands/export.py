from pathlib import Path

import click

from annotator import history
from annotator.actions.exporting import history_entry
from annotator.formats import write_to
from annotator.formats.writing.documents import format_for
from annotator.formats.writing.outputs import output_stream
from annotator.queries.export_layers import RECORD_LAYERS
from annotator.queries.exports import Export, ExportOptions
from annotator.queries.finding import find_project
from annotator.serializers import checked
from annotator.serializers.files import ExportChoices
from curation.gold import remaking
from forelabel.cli.installation import ready_database
from forelabel.cli.terminal import notify, output_option, progress_bar


@click.command("export")
@click.argument("slug")
@click.option("--layer", metavar="annotations|suggestions|gold|log", help="Annotations by default.")
@click.option("--to", metavar="FORMAT", help="By default as the ending of -o says, or JSON Lines.")
@click.option("--batches", metavar="1,2,5-12", help="Only these.")
@click.option("--whole-texts", is_flag=True, help="Put sentences' annotations back on the texts that they came from.")
@click.option("--pseudonyms", is_flag=True, help="Numbers in the place of annotators' names.")
@click.option("--unsettled", is_flag=True, help="Also the gold that is undecided or out of date.")
@click.option("--splits", metavar="80/10/10", help="Write train, dev and test sets.")
@click.option("--seed", type=int, help="Of the splits; 1 by default.")
@output_option
def command(slug: str, output: Path | None, **given: object) -> None:
    """Write a project's annotations, suggestions, gold or log."""
    ready_database()
    project = find_project(slug)
    if not given["to"] and given["layer"] not in RECORD_LAYERS:
        given["to"] = format_for(output)
    options = ExportOptions(**checked(ExportChoices, given, project=project))
    export = Export(project, options)
    if options.layer == "gold":  # there may be no worker to have done it
        remaking.catch_up(project, export.batches)
    with progress_bar("Writing") as export.progress:
        if options.layer in RECORD_LAYERS:
            with output_stream(output) as out:
                export.write(out)
        else:
            write_to(
                output,
                export.documents(),
                options.to,
                export.notices,
                project.scheme,
                export.splits,
                export.concept_names,
            )
    history.record_download(project, history_entry(export))
    notify(export.notices.lines())
    if not export.written and not export.notices.lines():  # a notice says why better
        notify([f"{slug} has no {options.layer} yet."])
