"""Imports that version 0.2.0 stored, which recorded nothing of what they put on known documents."""

from datetime import timedelta

from django.utils import timezone

from annotator.actions.importing.undoing import restore_import, undo_import
from annotator.models import Batch, Gold, SourceText, Upload, Worksheet
from annotator.text import Label, Scheme, Span
from tests.released.earlier import restoring_from


def test_each_of_them_is_undone_by_itself(transactional_db):
    def minute(number):
        return start + timedelta(minutes=number)

    start, spans = timezone.now() - timedelta(days=1), (Span(0, 4, "1"),)
    with restoring_from("annotator", "0003_thaw_imported_documents") as make:

        def upload(name, at, known=1, **fields):
            outcome = {"documents": 1 - known, "known": known, "batches": [], "notices": []}
            return make("Upload", project=project, name=name, created_at=minute(at), outcome=outcome, **fields)

        project = make("Project", slug="old", scheme=Scheme((Label("Disease", id="1"),)))
        batch = make("Batch", project=project, upload=upload("ana", 0, known=0), number=1, size=1, visible=True)
        source = make("SourceText", upload=batch.upload, name="spc", text="  gout")
        document = make("StoredDocument", batch=batch, position=1, text="gout", source_text=source, offset=2)
        # It was previewed before the next one, by command, and imported after it.
        job = make("Job", kind="import", state="done", created_at=minute(6), finished_at=minute(8))
        upload("eva", 2, job=job, options={"spans_as": "annotations"})
        upload("luis", 3)
        upload("gold", 9)
        for name, at in (("ana", 1), ("luis", 4), ("eva", 7)):
            user = make("User", username=name, name_key=name)
            place = {"assignment": make("Assignment", batch=batch, user=user), "batch": batch, "user": user}
            done = {"state": "finished", "imported": True, "finished_at": minute(at), "shown": spans, "spans": spans}
            make("Worksheet", document=document, position=1, **place, **done)
        make("Gold", document=document, spans=spans, origin="imported", updated_at=minute(10))

    def there():
        return {*Worksheet.objects.values_list("user__username", flat=True), *("gold" for _ in Gold.objects.all())}

    for name in ("luis", "eva", "gold", "ana"):
        undo_import(Upload.objects.get(name=name))
        assert (there(), Batch.objects.get().visible) == ({"ana", "luis", "eva", "gold"} - {name}, True)
        restore_import(Upload.objects.get(name=name))
    assert len(there()) == 4
    assert SourceText.objects.get().starts == [2]
