"""Lets a reader of figures hurry a background job, and wait for it."""

import time

from django.utils import timezone

from annotator.jobs.queue import jobs_queued
from annotator.models import Job, JobState, Priority

SECONDS_TO_END, LOOK_EVERY_SECONDS = 300, 0.2


def hurried(job: Job) -> Job:
    """Has the job start as soon as a worker is free. Not ahead of previews and exports, since it may take long."""
    now = timezone.now()
    if job.due_at > now or job.priority > Priority.NORMAL:
        job.due_at, job.priority = min(job.due_at, now), min(job.priority, Priority.NORMAL)
        if Job.objects.filter(id=job.id, state=JobState.QUEUED).update(due_at=job.due_at, priority=job.priority):
            jobs_queued.send_robust(Job, jobs=[job])
    return job


def wait_for(job: Job, seconds_to_start: float) -> bool:
    """Waits for a job whose row is not kept, and says whether it got done.

    It gives up early if no worker takes the job, or one with its key.
    """
    began = last_running = time.monotonic()
    while states := dict(Job.objects.filter(kind=job.kind, key=job.key).values_list("id", "state")):
        if job.id not in states:
            break
        now = time.monotonic()
        last_running = now if JobState.RUNNING in states.values() else last_running
        stopped = states[job.id] in (JobState.FAILED, JobState.CANCELLED)
        if stopped or now - last_running >= seconds_to_start or now - began >= SECONDS_TO_END:
            return False
        time.sleep(LOOK_EVERY_SECONDS)
    return True
