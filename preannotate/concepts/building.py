"""Indexes are built by a job, never in a request.

A team server's workers share only the database with its web process, so a file travels through that, once.
"""

import gzip
import logging
import shutil
import socket
import threading
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator import jobs
from annotator.models import Job, JobState, Priority, Project, StoredFile
from preannotate.concepts.indexes import Library, remove_outdated
from preannotate.queries.jobs import INDEX
from preannotate.vocabularies.cache import make_once
from preannotate.vocabularies.index import Index

logger = logging.getLogger(__name__)

AFTER_FAILURE = timedelta(minutes=5)  # before a request asks again
UNFETCHED = timedelta(days=1)  # after this, nobody wants what a worker has sent
_PARCEL = "index/"  # no uploaded file has a slash in its name
_fetching = threading.Lock()


class Missing(Exception):
    """An index was lost or found damaged while a request read it."""


class ReadOnly(Index):
    def __init__(self, index: Index) -> None:
        self.path = index.path

    def build(self) -> None:
        if not self.is_built:
            raise Missing


def ready(project: Project, wanted: Iterable[Index]) -> tuple[list[Index], bool]:
    """For a request: those of the indexes that are there, and whether any is not. That one is then on its way."""
    built: list[Index] = []
    is_preparing = False
    for index in wanted:
        if index.is_built:
            built.append(ReadOnly(index))
        else:
            is_preparing = True
            _ask_for(project, index)
    return built, is_preparing


def _ask_for(project: Project, index: Index) -> None:
    if parcel := _parcels(index).filter(size__gt=0).first():  # its size is stored last
        if _fetching.acquire(blocking=False):
            threading.Thread(target=_fetch_aside, args=(parcel, index), daemon=True).start()
        return
    name = index.path.name
    failed = Q(state=JobState.FAILED, finished_at__gt=timezone.now() - AFTER_FAILURE)
    if not Job.objects.filter(Q(state__in=(JobState.QUEUED, JobState.RUNNING)) | failed, kind=INDEX, key=name).exists():
        jobs.enqueue(INDEX, project, {"for": _this_place()}, key=name, priority=Priority.NORMAL)


def run(job: Job, progress: jobs.Progress) -> None:
    """Builds the index that the job's key names, if the project still uses it."""
    assert job.project
    current = Library(job.project).on_demand
    for index in (one for one in current if one.path.name == job.key):
        index.build()
        if settings.REDIS_URL and job.payload["for"] != _this_place():
            _send(job.project, index)
    remove_outdated(current)
    StoredFile.objects.filter(name__startswith=_PARCEL, created_at__lt=timezone.now() - UNFETCHED).delete()


def remove_unused(project: Project) -> None:
    """Leaves no index of an erased dictionary on this host or in the database."""
    project.files.filter(name__startswith=_PARCEL).delete()  # any that is still wanted is asked for again
    remove_outdated(Library(project).on_demand)


def _this_place() -> str:
    return f"{socket.gethostname()}:{settings.HOME}"


def _parcels(index: Index) -> QuerySet[StoredFile]:
    return StoredFile.objects.filter(name=_PARCEL + index.path.name)


def _send(project: Project, index: Index) -> None:
    _parcels(index).delete()
    with TemporaryFile() as packed:
        with index.path.open("rb") as file, gzip.open(packed, "wb", compresslevel=1) as packing:
            shutil.copyfileobj(file, packing)
        packed.seek(0)
        project.files.create(name=_PARCEL + index.path.name).fill(packed)


def fetch(parcel: StoredFile, index: Index) -> None:
    """Moves an index from the database to this host. If it fails, the next request asks for another."""

    def write(path: Path) -> None:
        with TemporaryFile(dir=path.parent) as packed, path.open("wb") as file:
            packed.writelines(parcel.read())
            if packed.tell() != parcel.size:
                raise OSError("another host has taken it meanwhile")
            packed.seek(0)
            shutil.copyfileobj(gzip.open(packed), file)  # noqa: SIM115

    try:
        make_once(index.path, write)
    finally:
        parcel.delete()
    remove_outdated([index])


def _fetch_aside(parcel: StoredFile, index: Index) -> None:
    try:
        fetch(parcel, index)
    except Exception:
        logger.exception("The index %s could not be fetched", index.path.name)
    finally:
        connection.close()
        _fetching.release()
