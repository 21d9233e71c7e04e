from django.db import migrations


def note_labels(apps, schema_editor):
    """Nobody recorded when these labels came, so they count as having always been there."""
    starts, lessons = (apps.get_model("preannotate", name) for name in ("LabelStart", "Lesson"))
    for project in apps.get_model("annotator", "Project").objects.all():
        ids = [label.id for label in project.scheme.labels]
        starts.objects.bulk_create([starts(project=project, label=label) for label in ids], ignore_conflicts=True)
        lessons.objects.filter(project=project).update(labels=ids)


class Migration(migrations.Migration):
    dependencies = [("preannotate", "0003_what_people_were_shown")]
    operations = [migrations.RunPython(note_labels, migrations.RunPython.noop)]
