import click

from annotator.errors import InputError
from annotator.models import Batch, State, Worksheet
from annotator.site.installation import ready_database
from annotator.site.terminal import progress
from metrics.log import differences


@click.command("verify")
def command() -> None:
    """Check that each worksheet is what it showed plus its logged edits."""
    ready_database()
    faults = 0
    for batch in progress(list(Batch.objects.select_related("project")), "Replaying the log"):
        for difference in differences(batch):
            click.echo(difference)
            faults += 1
    if faults:
        raise InputError(f"{faults:,} worksheets differ from their log.")
    click.echo(f"All {Worksheet.objects.exclude(state=State.WAITING).count():,} worksheets agree with their log.")
