from django.db import migrations
from django.db.models import Exists, OuterRef


def thaw_what_nobody_was_shown(apps, editor):
    sent = apps.get_model("annotator", "Worksheet").objects.filter(document=OuterRef("pk"), imported=False)
    documents = apps.get_model("annotator", "StoredDocument").objects.using(editor.connection.alias)
    documents.filter(~Exists(sent.exclude(state="waiting")), frozen=True).update(frozen=False)


def tie_exported_files_to_their_jobs(apps, editor):
    jobs, files = (apps.get_model("annotator", name).objects.using(editor.connection.alias) for name in ("Job", "StoredFile"))
    for job in jobs.filter(kind="export", state="done"):
        files.filter(id=job.result["file"]).update(export=job)


class Migration(migrations.Migration):
    dependencies = [("annotator", "0002_parcels_and_export_files")]

    operations = [
        migrations.RunPython(thaw_what_nobody_was_shown, migrations.RunPython.noop),
        migrations.RunPython(tie_exported_files_to_their_jobs, migrations.RunPython.noop),
    ]
