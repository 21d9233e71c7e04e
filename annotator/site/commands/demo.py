import click
from django.db import transaction

from annotator.site.demo.projects import build_demo, sign_in_links
from annotator.site.installation import ready_database
from annotator.site.server import serve
from annotator.site.terminal import notify


@click.command("demo")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
def command(port: int) -> None:
    """Serve two sample projects, worked on by simulated annotators, on this computer only."""
    notify(["Preparing the demo…"])
    ready_database()
    with transaction.atomic():
        build_demo()

    def announce(address: str) -> None:
        notify(["Open a link to sign in. To be two people at once, use a private window. Ctrl+C stops the demo."])
        for role, path in sign_in_links().items():
            click.echo(f"{role}: {address}{path}")

    serve("127.0.0.1", port, announce, demo=True)
