import click
from django.conf import settings
from django.db import transaction
from knox.models import AuthToken

from annotator.actions import links, people
from annotator.actions.projects import find_project
from annotator.models import Link, Role
from annotator.site.installation import ready_database


@click.group("user")
def command() -> None:
    """Add people and give them API tokens."""


@command.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="May create projects, and lead any.")
@click.option("--project", "slug", help="Put them on this project's team.")
@click.option("--role", type=click.Choice(Role.values), default=Role.ANNOTATOR.value, show_default=True)
def add(name: str, admin: bool, slug: str | None, role: str) -> None:
    """Add a person, and print a link with which they choose their password."""
    ready_database()
    with transaction.atomic():
        user = people.create_user(name, admin=admin)
        if slug:
            people.add_member(find_project(slug), user, role=role)
        link = links.make_link(Link.Kind.PASSWORD, user=user)
    click.echo(f"Added {user}. They choose a password at:", err=True)
    click.echo(f"{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{link}")


@command.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new API token, to send as `Authorization: Token ...`."""
    ready_database()
    click.echo(AuthToken.objects.create(people.find_user(name))[1])
