import sys
import threading
from contextlib import suppress

import click
from django.conf import settings

from annotator.jobs.embedded import EmbeddedWorker
from annotator.site.installation import ready_database


@click.command("worker")
@click.option("--concurrency", default=2, show_default=True, type=click.IntRange(1), help="Processes, with Celery.")
@click.option("--child", is_flag=True, hidden=True, help="Started by `serve`: stop when standard input closes.")
def command(concurrency: int, child: bool) -> None:
    """Run a job worker: Celery where REDIS_URL is set, else the embedded one."""
    if not child:
        ready_database()
    if settings.REDIS_URL:
        from annotator.site.celery import app

        app.worker_main(["--quiet", "worker", f"--concurrency={concurrency}", "--without-gossip", "--without-mingle"])
        return
    worker = EmbeddedWorker()
    worker.start()
    with suppress(KeyboardInterrupt):
        if not child:
            threading.Event().wait()
        while sys.stdin.buffer.read(1):
            worker.wake()
