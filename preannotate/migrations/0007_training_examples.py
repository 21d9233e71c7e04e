from django.db import migrations, models


class Migration(migrations.Migration):
    """Only names in Python change. The table and the column keep theirs."""

    dependencies = [("preannotate", "0006_shipped_when_frozen")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Lesson", "TrainingExample"),
                migrations.AlterModelTable("trainingexample", "preannotate_lesson"),
                migrations.RenameField("learning", "checkpoint_lesson", "checkpoint_example"),
                migrations.AlterField(
                    "learning", "checkpoint_example", models.BigIntegerField(db_column="checkpoint_lesson", default=0)
                ),
            ]
        )
    ]
