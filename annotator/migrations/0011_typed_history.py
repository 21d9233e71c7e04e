"""History keeps a kind and its data. Earlier entries keep their words, and have no kind."""

import annotator.db.fields
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ("annotator", "0010_annotations"),
    ]

    operations = [
        migrations.AddField(
            model_name="historyentry",
            name="data",
            field=annotator.db.fields.DataField(default=dict),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="kind",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="user_name",
            field=models.CharField(blank=True, max_length=150),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="via",
            field=models.CharField(blank=True, choices=[("page", "on a page"), ("api", "by API"), ("command", "by command"), ("server", "automatically")], max_length=10),
        ),
        migrations.AlterField(
            model_name="historyentry",
            name="action",
            field=models.TextField(blank=True),
        ),
    ]
