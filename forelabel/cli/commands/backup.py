import sys
from pathlib import Path

import click

from annotator import history
from annotator.actions import backups
from annotator.errors import InputError
from annotator.history.entries.upkeep import BackupTaken
from annotator.queries.projects import installation_is_empty
from forelabel.cli.installation import is_outdated, ready_database
from forelabel.cli.terminal import notify, progress_bar


@click.command("backup")
@click.argument("out", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def command(out: Path) -> None:
    """Write the whole installation, as it is at one moment, to a zip. People can go on working. OUT may be -."""
    if is_current := not is_outdated():  # an earlier version's database is copied as it is
        ready_database()
    if installation_is_empty():
        raise InputError("This installation has no people and no projects. Check FORELABEL_HOME and DATABASE_URL.")
    with progress_bar("Copying") as report:
        if str(out) == "-":
            backups.write_backup(sys.stdout.buffer, report)
        elif out.exists() and not backups.is_backup(out):
            raise InputError("this file is there already, and is not an earlier backup", place=str(out))
        else:
            backups.save_backup(out, report)
    if is_current:
        history.record_download(None, BackupTaken())
    if str(out) != "-":
        notify([f"Wrote {out} ({out.stat().st_size / 1e6:,.1f} MB)."])
