"""Jobs on Redis. A message carries only a job's id: the row stays the truth, so a lost or repeated one is harmless."""

import logging
import threading
import time
from collections.abc import Iterable
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections

from annotator.jobs import run_job
from annotator.models import Job

logger = logging.getLogger(__name__)

SWEEP_EVERY_SECONDS = 5
SWEEP_SIZE = 20

app = Celery("forelabel", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 1, "max_retries": 0},
)


@app.task(name="forelabel.run_job")
def run(job_id: int) -> None:
    run_job(job_id)


def send(jobs: Iterable[Job]) -> None:
    for job in jobs:
        run.apply_async([job.id], priority=job.priority, eta=job.due_at)


@signals.worker_ready.connect
def start_sweeping(**signal: Any) -> None:
    threading.Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    """Sends again the jobs whose message was lost, whose worker died, or that are to be tried again."""
    while True:
        try:
            send(Job.objects.due()[:SWEEP_SIZE])
        except Exception:
            logger.exception("Could not look for waiting jobs; will try again")
        close_old_connections()
        time.sleep(SWEEP_EVERY_SECONDS)
