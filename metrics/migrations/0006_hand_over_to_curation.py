from django.db import migrations

MODELS = ["ReleaseFile", "Release", "MissedPhrase", "PrecisionCheck", "Pool", "Panel"]


class Migration(migrations.Migration):
    """The tables stay as they are, and `curation` takes them over."""

    dependencies = [("metrics", "0005_precision_basis")]
    operations = [migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel(name) for name in MODELS])]
