from pathlib import Path

import click

from annotator.actions import projects
from annotator.formats.reading.schemes import read_scheme
from annotator.serializers import checked
from annotator.serializers.projects import NewProject
from forelabel.cli.installation import ready_database
from forelabel.cli.terminal import INPUT


@click.group("project")
def command() -> None:
    """Create projects."""


@command.command()
@click.argument("slug")
@click.option("--preset", type=click.Choice(list(projects.PRESETS)), help="Start from a study's labels and sources.")
@click.option("--scheme", type=INPUT, help="A file of labels.")
@click.option("--name", help="What the pages call it.")
@click.option("--language", help="Of the texts: en or es.")
@click.option("--as-published", is_flag=True, help="Run the preset's study again: its own rules only, no learner.")
def create(scheme: Path | None, **options: object) -> None:
    """Create a project. SLUG is its short name, in addresses and commands."""
    given = checked(NewProject, options)
    if scheme:
        given["labels"] = read_scheme(scheme)
    ready_database()
    project = projects.create_project(None, **given)
    click.echo(f"Created {project.slug}, with {len(project.scheme.labels)} labels.")
