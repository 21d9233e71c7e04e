import re

from django.db import connection
from django.db.models import Q, QuerySet

from annotator.models import Project, StoredDocument


def find_documents(project: Project, *, q: str = "", batch: int | None = None) -> QuerySet[StoredDocument]:
    """Those that hold the words `q` in any letter case, or have it as their id."""
    documents = StoredDocument.objects.of(project).order_by("batch", "position")
    if batch is not None:
        documents = documents.filter(batch__number=batch)
    if not q:
        return documents
    if q.isascii() or connection.vendor != "sqlite":
        return documents.filter(Q(text__icontains=q) | Q(name=q))
    # SQLite's LIKE knows the case of ASCII letters only.
    return documents.filter(Q(text__iregex=re.escape(q)) | Q(name=q))
