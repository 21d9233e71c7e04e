import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.utils import timezone

from forelabel.unused_extras import as_if_not_installed


class ForelabelConfig(AppConfig):
    name = "forelabel"

    def ready(self) -> None:
        import truststore

        from annotator.jobs.queue import jobs_queued

        with as_if_not_installed("urllib3", "requests"):  # if they are loaded later, they find the change made
            truststore.inject_into_ssl()  # so that models, sign-on, mail and Redis trust what the system trusts
        jobs_queued.connect(tell_celery)


def tell_celery(jobs: Any, **signal: Any) -> None:
    """Wakes Celery workers for the jobs that are due. Another thread does it, so no save waits for an absent Redis."""
    now = timezone.now()
    if settings.REDIS_URL and (due := sum(job.due_at <= now for job in jobs)):
        _messenger(os.getpid()).submit(_call_workers, due)


@cache
def _messenger(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(max_workers=1)


def _call_workers(jobs: int) -> None:
    from forelabel.celery import call_workers

    call_workers(jobs)
