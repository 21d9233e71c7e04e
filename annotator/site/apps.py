from typing import Any

from django.apps import AppConfig
from django.conf import settings


class SiteConfig(AppConfig):
    name = "annotator.site"

    def ready(self) -> None:
        from annotator.jobs.queue import jobs_queued

        jobs_queued.connect(tell_celery)


def tell_celery(jobs: Any, **signal: Any) -> None:
    if settings.REDIS_URL:
        from annotator.site import celery

        celery.send(jobs)
