"""A release's files and its data sheet, for the pages and the API alike."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404

from annotator.downloads import attachment, stored
from annotator.errors import InputError
from annotator.models import Project, User
from annotator.queries.exports import ExportOptions, spoiled_documents
from curation.models import Release
from curation.releases.data_sheet_text import data_sheet_text
from curation.releases.releasing import file_stem


def data_sheet(project: Project, release_id: int) -> HttpResponseBase:
    release = _frozen(project, release_id)
    text = data_sheet_text(release, with_guidelines=True)
    return attachment(project, f"{file_stem(release)}.md", "text/markdown; charset=utf-8", text)


def released_file(project: Project, release_id: int, file_id: int, viewer: User, chosen: str) -> HttpResponseBase:
    """One of a release's files. It cannot leave documents out, so a lead with some to label must `include` them."""
    written = get_object_or_404(_frozen(project, release_id).files.exclude(file=None), id=file_id).file
    if chosen != "include" and (count := spoiled(project, viewer)):
        cause = f"This file may show you the gold of documents that you have yet to label ({count:,})."
        raise InputError(f"{cause} Finish them first, or choose to include them.", field="yet_to_label")
    assert written is not None
    return stored(project, written)


def spoiled(project: Project, viewer: User) -> int:
    """How many documents that the viewer has yet to label would be given away by the gold."""
    return len(spoiled_documents(project, ExportOptions(layer="gold"), viewer.id))


def _frozen(project: Project, release_id: int) -> Release:
    return get_object_or_404(project.releases.exclude(snapshot=None), id=release_id)
