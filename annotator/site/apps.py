import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.utils import timezone


class SiteConfig(AppConfig):
    name = "annotator.site"

    def ready(self) -> None:
        from annotator.jobs import job_kind
        from annotator.jobs.queue import jobs_queued

        jobs_queued.connect(tell_celery)
        job_kind("housekeeping", "annotator.actions.housekeeping.run_housekeeping", "Housekeeping", keep=False)
        job_kind(
            "password-mail", "annotator.actions.accounts.mail_password_link", "Password mail", keep=False, outside=True
        )
        job_kind("verify", "annotator.site.verifying.run_verify", "Check of every worksheet against its log")


def tell_celery(jobs: Any, **signal: Any) -> None:
    """From another thread, so that nobody's save waits for a Redis that is away."""
    now = timezone.now()
    if settings.REDIS_URL and (due := sum(job.due_at <= now for job in jobs)):
        _messenger(os.getpid()).submit(_call_workers, due)


@cache
def _messenger(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(max_workers=1)


def _call_workers(jobs: int) -> None:
    from annotator.site.celery import call_workers

    call_workers(jobs)
