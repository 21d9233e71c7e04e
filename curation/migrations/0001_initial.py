import annotator.db.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """Takes over tables that `metrics` made, so it changes nothing in the database."""

    initial = False

    dependencies = [
        ('annotator', '0009_trace_imports'),
        ('metrics', '0006_hand_over_to_curation'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    tables = [
        migrations.CreateModel(
            name='PrecisionCheck',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotator.project')),
                ('tallies', annotator.db.fields.DataField()),
                ('computed_at', models.DateTimeField(auto_now=True)),
                ('sources', models.CharField(blank=True, max_length=8)),
                ('work', models.CharField(blank=True, max_length=8)),
            ],
            options={
                'db_table': 'metrics_precisioncheck',
            },
        ),
        migrations.CreateModel(
            name='MissedPhrase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(max_length=20)),
                ('phrase', models.TextField()),
                ('spans', models.PositiveIntegerField()),
                ('examples', annotator.db.fields.DataField()),
                ('by_rule', models.BooleanField()),
                ('proposal', models.TextField(blank=True)),
                ('verdict', models.CharField(blank=True, choices=[('gap', 'dictionary gap'), ('near', 'near miss'), ('error', 'human error')], max_length=10)),
                ('term', models.TextField(blank=True)),
                ('lapsed', models.BooleanField(default=False)),
                ('reviewed_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='missed_phrases', to='annotator.project')),
                ('reviewer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'db_table': 'metrics_missedphrase',
            },
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('description', models.TextField(blank=True)),
                ('whole_notices', annotator.db.fields.DataField(default=list)),
                ('scheme', annotator.db.fields.SchemeField(null=True)),
                ('data_sheet', annotator.db.fields.DataField(db_column='sheet', null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotator.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='annotator.project')),
                ('snapshot', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotator.storedfile')),
                ('whole_snapshot', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotator.storedfile')),
            ],
            options={
                'db_table': 'metrics_release',
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='ReleaseFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('format', models.CharField(max_length=30)),
                ('splits', models.CharField(blank=True, max_length=30)),
                ('seed', models.PositiveBigIntegerField(default=1)),
                ('whole_texts', models.BooleanField(default=False)),
                ('sha256', models.CharField(blank=True, max_length=64)),
                ('notices', annotator.db.fields.DataField(default=list)),
                ('file', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotator.storedfile')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotator.job')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='curation.release')),
            ],
            options={
                'db_table': 'metrics_releasefile',
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Panel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('round', models.PositiveIntegerField()),
                ('blind', models.BooleanField()),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='panels', to='annotator.batch')),
            ],
            options={
                'db_table': 'metrics_panel',
                'constraints': [models.UniqueConstraint(fields=('batch', 'round'), name='one_panel_a_round')],
            },
        ),
        migrations.CreateModel(
            name='Pool',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('round', models.PositiveIntegerField()),
                ('digest', models.CharField(max_length=64)),
                ('kept', models.BooleanField(default=False)),
                ('document', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pools', to='annotator.storeddocument')),
            ],
            options={
                'db_table': 'metrics_pool',
                'constraints': [models.UniqueConstraint(fields=('document', 'round'), name='one_pool_a_round')],
            },
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_release_a_name'),
        ),
        migrations.AddConstraint(
            model_name='releasefile',
            constraint=models.UniqueConstraint(fields=('release', 'format', 'splits', 'seed', 'whole_texts'), name='one_release_file'),
        ),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=tables)]
