from pathlib import Path

import click

from annotator.actions import backups
from annotator.models import Project, User
from forelabel.cli.installation import ready_database
from forelabel.cli.terminal import progress_bar


@click.command("restore")
@click.argument("backup", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(backup: Path) -> None:
    """Fill an empty installation, on either database, from a backup of either."""
    ready_database()
    with backup.open("rb") as file, progress_bar("Restoring") as report:
        backups.restore(file, str(backup), report)
    click.echo(f"Restored. Projects: {Project.objects.count():,}. People: {User.objects.count():,}.")
