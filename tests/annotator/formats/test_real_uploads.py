"""The real files through the upload page and the import command, which must store what `convert` reads."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.queries.exports import Export, ExportOptions
from forelabel.cli.commands import import_
from tests.annotator.formats.helpers import load, quotes
from tests.annotator.formats.real_files import REAL_FILES
from tests.support import run_jobs


def contents(documents):
    """A file's DRUG is the project's Drug."""
    return [(each.id, each.text, sorted((quote, label.lower()) for quote, label in quotes(each))) for each in documents]


def stored(project):
    project = type(project).objects.get(id=project.id)  # with the labels that the import added
    return contents(Export(project, ExportOptions(layer="suggestions")).documents())


@pytest.mark.parametrize("name", REAL_FILES)
def test_the_upload_page_imports_each_real_file(shared_data, project, lead, pages_as, name):
    path, client = shared_data / name, pages_as(lead)
    files = [SimpleUploadedFile(each.name, each.read_bytes()) for each in (path.iterdir() if path.is_dir() else [path])]
    whole = {"files": files, "preview": "true", "split": ""}
    preview = client.post(reverse("upload", args=[project.slug]), whole).url
    run_jobs()
    assert client.get(preview).context["found"]["documents"] == REAL_FILES[name][1]
    client.post(preview, {"preview": "false"})
    run_jobs()
    assert stored(project) == contents(load(path)[0])


@pytest.mark.parametrize("name", REAL_FILES)
def test_the_import_command_imports_each_real_file(shared_data, project, monkeypatch, name):
    monkeypatch.setattr(import_, "ready_database", lambda: None)
    import_.command.main([project.slug, str(shared_data / name)], standalone_mode=False)
    run_jobs()
    assert stored(project) == contents(load(shared_data / name)[0])
