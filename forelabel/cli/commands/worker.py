import signal
import sys
from contextlib import suppress

import click
from django.conf import settings

from forelabel.cli.installation import ready_database
from forelabel.servers import workers
from forelabel.servers.heap import share_one_heap


@click.command("worker")
@click.option("--concurrency", default=2, show_default=True, type=click.IntRange(1), help="Processes, with Celery.")
@click.option("--child", hidden=True)
def command(concurrency: int, child: str | None) -> None:
    """Run a job worker: Celery where REDIS_URL is set, else the embedded one."""
    share_one_heap()
    if child:
        workers.work_as_child(child)
    ready_database()
    if settings.REDIS_URL:
        from forelabel import celery

        celery.work(concurrency)
    else:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        with suppress(KeyboardInterrupt):
            workers.keep_children_working()
