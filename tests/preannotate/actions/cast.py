from annotator.models import StoredDocument
from tests.support import run_jobs


def suggested(project):
    assert run_jobs() == []
    project.refresh_from_db()
    return [
        [(span.quote(one.text), span.label) for span in project.scheme.named(one.suggestions).spans]
        for one in StoredDocument.objects.of(project).order_by("id")
    ]
