"""The files that a page and the API both send."""

from io import BytesIO

from django.http import FileResponse

from annotator.models import Project
from preannotate.actions import rules, terms


def rules_file(project: Project) -> FileResponse:
    content = BytesIO(rules.as_file(project).encode())
    return FileResponse(
        content, as_attachment=True, filename=f"{project.slug}-rules.toml", content_type="application/toml"
    )


def terms_file(project: Project) -> FileResponse:
    return FileResponse(BytesIO(terms.as_file(project)), as_attachment=True, filename=f"{project.slug}-terms.csv")
