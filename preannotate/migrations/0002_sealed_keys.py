from django.db import migrations, models

from preannotate.outside.keys import sealed


def wipe_what_is_deleted(apps, schema_editor):
    """A backup of SQLite copies the file's free pages too."""
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("PRAGMA secure_delete=ON")


def seal_keys(apps, schema_editor):
    stored = apps.get_model("preannotate", "OutsideModel").objects.using(schema_editor.connection.alias)
    for pk, key in stored.exclude(key="").values_list("pk", "key"):
        stored.filter(pk=pk).update(sealed_key=sealed(key), key="")


class Migration(migrations.Migration):
    dependencies = [("preannotate", "0001_initial")]

    operations = [
        migrations.RunPython(wipe_what_is_deleted),
        migrations.AddField("outsidemodel", "sealed_key", models.TextField(blank=True)),
        migrations.RunPython(seal_keys),
        migrations.RemoveField("outsidemodel", "key"),
    ]
