import signal
import subprocess
import sys

import click

from forelabel.cli.installation import ready_database
from forelabel.cli.terminal import notify
from forelabel.demo.projects import build_demo, is_built, sign_in_links
from forelabel.servers.web import serve
from forelabel.servers.workers import OWN_COMMAND


@click.command("demo")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--build-only", is_flag=True, hidden=True)
def command(port: int, build_only: bool) -> None:
    """Serve three sample projects, worked on by simulated annotators, on this computer only."""
    ready_database()
    if build_only:
        build_demo()
        return
    if not is_built():
        notify(["Preparing the demo…"])
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that the process below ends with this one
        # In a process of its own, so that the server does not keep the dictionaries in memory.
        if status := subprocess.call([*OWN_COMMAND, "demo", "--build-only"]):
            sys.exit(status)

    def announce(address: str) -> None:
        notify(["Open a link to sign in. To be two people at once, use a private window. Ctrl+C stops the demo."])
        for role, path in sign_in_links().items():
            click.echo(f"{role}: {address}{path}")

    serve("127.0.0.1", port, announce, demo=True)
