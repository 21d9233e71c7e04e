import click
from django.conf import settings

from annotator.actions import links
from annotator.models import Link
from annotator.queries.links import has_admin
from forelabel.cli.installation import ready_database, upgrade_database
from forelabel.servers.web import serve


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other computers in.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--processes", type=click.IntRange(1), help="With PostgreSQL and Redis. One a core by default, up to 4.")
@click.option("--upgrade", is_flag=True, help="Do as `forelabel upgrade` does first.")
def command(host: str, port: int, processes: int | None, upgrade: bool) -> None:
    """Start the web server and a worker."""
    if upgrade:
        upgrade_database()
    ready_database()

    def announce(address: str) -> None:
        click.echo(f"Forelabel is at {address}/ (Ctrl+C stops it)")
        if settings.REDIS_URL:
            click.echo("Background jobs run wherever `forelabel worker` is started.")
        if not has_admin():
            click.echo(
                f"Create the admin with this one-time link: {address}{links.make_link(Link.Kind.FIRST_ADMIN, days=1)}"
            )

    serve(host, port, announce, processes=processes or 0)
