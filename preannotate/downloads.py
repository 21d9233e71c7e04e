"""A project's own rules and terms as files, for the pages and the API alike."""

from django.http import HttpResponse

from annotator.downloads import attachment
from annotator.models import Project
from preannotate.actions import rules, terms


def rules_file(project: Project) -> HttpResponse:
    return attachment(project, f"{project.slug}-rules.toml", "application/toml", rules.as_file(project))


def terms_file(project: Project) -> HttpResponse:
    return attachment(project, f"{project.slug}-terms.csv", "text/csv", terms.as_file(project))
