import click
from django.conf import settings
from django.db import transaction

from annotator.actions import accounts, links, people
from annotator.models import Role
from annotator.queries.finding import find_project
from annotator.queries.people import find_user
from annotator.serializers import checked
from annotator.serializers.accounts import NewPerson, NewToken
from forelabel.cli.installation import ready_database
from forelabel.cli.terminal import notify
from forelabel.home import last_address


@click.group("user")
def command() -> None:
    """Add people, and give them password links and API tokens."""


@command.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="May create projects, and lead any.")
@click.option("--email", help="Where a password link can be mailed.")
@click.option("--project", "slug", help="Put them on this project's team.")
@click.option("--role", type=click.Choice(Role.values), default=Role.ANNOTATOR.value, show_default=True)
def add(name: str, admin: bool, email: str | None, slug: str | None, role: str) -> None:
    """Add a person, and print a link with which they choose their password."""
    details = checked(NewPerson, {"username": name, "email": email, "is_superuser": admin})
    ready_database()
    with transaction.atomic():
        user, link = links.add_person(**details)
        if slug:
            people.add_member_by_name(find_project(slug), username=user.username, role=role)
    notify([f"Added {user}. They choose a password at:"])
    _print_link(link)


@command.command()
@click.argument("name")
def link(name: str) -> None:
    """Print a link with which a person chooses a new password: the way back in for an admin who has lost theirs."""
    ready_database()
    _print_link(links.password_link(find_user(name)))


@command.command()
@click.argument("name")
@click.option("--for", "purpose", default="made by command", help="Its name on the person's account page.")
@click.option("--days", type=int, help="For how long it works. By default, until it is revoked.")
def token(name: str, purpose: str, days: int | None) -> None:
    """Print a new API token, to send as `Authorization: Token ...`."""
    details = checked(NewToken, {"name": purpose, "days": days})
    ready_database()
    user = find_user(name)
    click.echo(accounts.new_token(user, name=details["name"], days=days)[1])


def _print_link(path: str) -> None:
    click.echo(f"{settings.PUBLIC_URL or last_address(settings.HOME)}{path}")
