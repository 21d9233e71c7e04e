import click

from annotator.errors import InputError
from forelabel.cli.installation import ready_database
from forelabel.cli.terminal import progress_bar
from metrics.verifying import verify


@click.command("verify")
def command() -> None:
    """Check that each worksheet is what it showed plus its logged edits."""
    ready_database()
    with progress_bar("Replaying the log") as report:
        checked, differences = verify(report)
    for difference in differences:
        click.echo(difference)
    if differences:
        raise InputError(f"{len(differences):,} of {checked:,} worksheets differ from their log.")
    click.echo(f"All {checked:,} worksheets agree with their log.")
