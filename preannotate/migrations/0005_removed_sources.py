import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotator', '0006_read_earlier_removals'),
        ('preannotate', '0004_labels_so_far'),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name='storedsource',
            name='one_source_a_name',
        ),
        migrations.AddField(
            model_name='storedsource',
            name='removed_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='storedsource',
            name='replaced_in',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='preannotate.storedsource'),
        ),
        migrations.AddConstraint(
            model_name='storedsource',
            constraint=models.UniqueConstraint(condition=models.Q(('removed_at', None)), fields=('project', 'name'), name='one_source_a_name'),
        ),
    ]
