import subprocess
import sys

import click

from annotator.site.demo.projects import build_demo, is_built, sign_in_links
from annotator.site.installation import ready_database
from annotator.site.server import serve
from annotator.site.terminal import notify
from annotator.site.workers import OWN_COMMAND


@click.command("demo")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--build-only", is_flag=True, hidden=True)
def command(port: int, build_only: bool) -> None:
    """Serve two sample projects, worked on by simulated annotators, on this computer only."""
    ready_database()
    if build_only:
        build_demo()
        return
    if not is_built():
        notify(["Preparing the demo…"])
        # In a process of its own, so that the server does not keep the dictionaries in memory.
        if status := subprocess.call([*OWN_COMMAND, "demo", "--build-only"]):
            sys.exit(status)

    def announce(address: str) -> None:
        notify(["Open a link to sign in. To be two people at once, use a private window. Ctrl+C stops the demo."])
        for role, path in sign_in_links().items():
            click.echo(f"{role}: {address}{path}")

    serve("127.0.0.1", port, announce, demo=True)
