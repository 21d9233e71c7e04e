"""Works out what each earlier import stored, from when it ran, so that it can be undone too."""

from collections import defaultdict

from django.db import migrations
from django.db.models import F


def trace(apps, editor):
    def rows(name):
        return apps.get_model("annotator", name).objects.using(editor.connection.alias)

    Overlay = apps.get_model("annotator", "Overlay")
    uploads = defaultdict(list)
    for upload in rows("Upload").exclude(outcome=None).select_related("job").defer("preview"):
        uploads[upload.project_id].append(upload)

    for project, own in uploads.items():
        roles, changed = {}, defaultdict(set)
        work = rows("Worksheet").filter(batch__project=project, imported=True).annotate(at=F("finished_at"))
        gold = rows("Gold").filter(document__batch__project=project, origin="imported").annotate(at=F("updated_at"))
        stored = {
            "annotations": work.exclude(at=None).values_list("at", "batch__upload", "document", "id"),
            "gold": gold.values_list("at", "document__batch__upload", "document"),
        }
        for role, found in stored.items():
            authors, overlays = {}, []
            for at, with_document, document, *worksheet in found:
                if (at, with_document) not in authors:
                    authors[at, with_document] = running(own, role, at, with_document)
                roles[author := authors[at, with_document]] = role
                if author != with_document:
                    changed[author].add(document)
                    overlays.append(Overlay(upload_id=author, document_id=document, role=role, worksheet=sum(worksheet)))
            rows("Overlay").bulk_create(overlays, batch_size=500)
        for upload in own:
            role = roles.get(upload.id) or (upload.arriving or {}).get("role") or upload.options.get("spans_as")
            outcome = upload.outcome | {"spans_as": role or "suggestions", "changed": len(changed[upload.id])}
            at = (upload.job and upload.job.finished_at) or upload.created_at
            rows("Upload").filter(id=upload.id).update(outcome=outcome, imported_at=at, keeps_replaced=False)

    starts = defaultdict(list)
    for source, offset in rows("StoredDocument").exclude(source_text=None).values_list("source_text", "offset"):
        starts[source].append(offset)
    for source, offsets in starts.items():
        rows("SourceText").filter(id=source).update(starts=sorted(offsets))


def running(uploads, role, at, with_document):
    """The id of the upload that stored spans at this time, on a document that came with the upload `with_document`."""
    begun = [
        upload
        for upload in uploads
        if (upload.id == with_document or upload.outcome.get("known"))
        and upload.options.get("spans_as", "suggestions" if upload.job else role) == role  # a command kept no options
        and (upload.job or upload).created_at <= at
    ]
    if at_work := [(one.job.finished_at, one.id) for one in begun if one.job and (one.job.finished_at or at) > at]:
        return min(at_work)[1]
    return max((((one.job or one).created_at, one.id) for one in begun), default=(at, with_document))[1]


class Migration(migrations.Migration):
    dependencies = [("annotator", "0008_undoable_imports")]

    operations = [migrations.RunPython(trace, migrations.RunPython.noop)]
