from django.db import migrations

from annotator.db.fields import AnnotationsField
from annotator.text import Annotations


class Migration(migrations.Migration):
    """A stored array of spans reads as `Annotations`, so no column or row changes."""

    dependencies = [("annotator", "0009_trace_imports")]
    fields = [
        migrations.RenameField("worksheet", "spans", "annotations"),
        migrations.AlterField("worksheet", "annotations", AnnotationsField(default=Annotations, db_column="spans")),
        migrations.AlterField("worksheet", "shown", AnnotationsField(null=True)),
        migrations.RenameField("gold", "spans", "annotations"),
        migrations.AlterField("gold", "annotations", AnnotationsField(db_column="spans")),
        migrations.AlterField("storeddocument", "given", AnnotationsField(default=Annotations)),
        migrations.AlterField("storeddocument", "suggestions", AnnotationsField(null=True)),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=fields)]
