import click

from forelabel.cli.installation import upgrade_database


@click.command("upgrade")
@click.option("--no-backup", is_flag=True, help="You have made one in another way.")
@click.option("--force", is_flag=True, help="Go on although the database is in use, as by a monitor or a pooler.")
def command(no_backup: bool, force: bool) -> None:
    """Back the database up, and bring it up to this version. Stop the web server and the workers first."""
    upgrade_database(back_up=not no_backup, force=force)
    click.echo("The database is up to date.")
