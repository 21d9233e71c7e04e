from django.db import migrations


def note_labels(apps, schema_editor):
    """Nobody recorded when these labels came, so they count as having always been there."""
    starts, lessons = (apps.get_model("preannotate", name) for name in ("LabelStart", "Lesson"))
    alias = schema_editor.connection.alias  # a backup migrates a scratch database
    for project in apps.get_model("annotator", "Project").objects.using(alias):
        ids = [label.id for label in project.scheme.labels]
        rows = [starts(project_id=project.id, label=label) for label in ids]
        starts.objects.using(alias).bulk_create(rows, ignore_conflicts=True)
        lessons.objects.using(alias).filter(project=project.id).update(labels=ids)


class Migration(migrations.Migration):
    dependencies = [("preannotate", "0003_what_people_were_shown")]
    operations = [migrations.RunPython(note_labels, migrations.RunPython.noop)]
