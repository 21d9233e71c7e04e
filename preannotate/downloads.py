"""A project's own rules and terms as files, for the pages and the API alike."""

from django.http import HttpResponse

from annotator.downloads import attachment
from annotator.models import Project
from preannotate.queries.sources import rules_as_file, terms_as_file


def rules_file(project: Project) -> HttpResponse:
    return attachment(project, f"{project.slug}-rules.toml", "application/toml", rules_as_file(project))


def terms_file(project: Project) -> HttpResponse:
    return attachment(project, f"{project.slug}-terms.csv", "text/csv", terms_as_file(project))
