import click

from annotator.errors import InputError
from annotator.site.installation import ready_database
from annotator.site.terminal import progress_bar
from annotator.site.verifying import verify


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
