from datetime import UTC, datetime

from django.db import migrations
from django.db.models import F


def replace_impossible_times(apps, editor):
    """Browsers could send any time, and PostgreSQL kept some that Python cannot read."""
    events = apps.get_model("metrics", "Event").objects.using(editor.connection.alias)
    possible = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
    events.exclude(at__range=possible).update(at=F("received_at"))


class Migration(migrations.Migration):
    dependencies = [("metrics", "0001_initial")]

    operations = [migrations.RunPython(replace_impossible_times, migrations.RunPython.noop)]
