from django.db import migrations, models

# `shipped_version` of each preset in 0.1.0 and 0.2.0, the versions in which any learner here was frozen.
RELEASED = {"": "9c860aba19b3", "pubmed-queries": "242edda72124", "spc-es": "9f401ffc35a8"}


def note_shipped(apps, schema_editor):
    frozen = apps.get_model("preannotate", "Learning").objects.using(schema_editor.connection.alias).filter(mode="frozen")
    for preset, version in RELEASED.items():
        frozen.filter(project__preset=preset).update(shipped=version)


class Migration(migrations.Migration):
    dependencies = [("preannotate", "0005_removed_sources")]

    operations = [
        migrations.AddField("learning", "shipped", models.CharField(blank=True, max_length=20)),
        migrations.RunPython(note_shipped, migrations.RunPython.noop),
    ]
