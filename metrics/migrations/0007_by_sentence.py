from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("metrics", "0006_hand_over_to_curation")]

    operations = [migrations.AddField("thresholds", "by_sentence", models.BooleanField(default=False))]
