import annotator.models.fields
import django.db.models.deletion
import django.utils.timezone
import preannotate.models.sources
import preannotate.sources.catalogue
import preannotate.sources.type_table
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotator', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Setup',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='suggestion_setup', serialize=False, to='annotator.project')),
                ('type_table', preannotate.models.sources.TypeTableField(default=preannotate.sources.type_table.TypeTable)),
                ('edition', models.CharField(blank=True, max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name='AddedTerm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('phrase', models.TextField()),
                ('key', models.CharField(max_length=32)),
                ('label', models.CharField(blank=True, max_length=20)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('concept', models.CharField(blank=True, max_length=200)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='added_terms', to='annotator.project')),
            ],
            options={
                'ordering': ['-id'],
                'constraints': [models.UniqueConstraint(fields=('project', 'key', 'label'), name='a_term_is_added_once')],
            },
        ),
        migrations.CreateModel(
            name='MutedTerm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('phrase', models.TextField()),
                ('key', models.CharField(max_length=32)),
                ('label', models.CharField(blank=True, max_length=20)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='muted_terms', to='annotator.project')),
            ],
            options={
                'ordering': ['-id'],
                'constraints': [models.UniqueConstraint(fields=('project', 'key', 'label'), name='a_term_is_muted_once')],
            },
        ),
        migrations.CreateModel(
            name='StoredSource',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('added', 'added by hand'), ('metamap', 'MetaMap output'), ('uploaded', 'uploaded dictionary'), ('shipped', 'dictionary of the preset'), ('rule', 'rule'), ('built-in', 'built in')], max_length=20)),
                ('name', models.CharField(max_length=200)),
                ('enabled', models.BooleanField(default=True)),
                ('priority', models.PositiveSmallIntegerField(default=50)),
                ('key', models.CharField(blank=True, max_length=200)),
                ('description', models.TextField(blank=True)),
                ('summary', preannotate.models.sources.SummaryField(default=preannotate.sources.catalogue.Summary)),
                ('notices', annotator.models.fields.DataField(default=list)),
                ('rule', preannotate.models.sources.RuleField(null=True)),
                ('error', models.TextField(blank=True)),
                ('file', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotator.storedfile')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='annotator.project')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('project', 'name'), name='one_source_a_name')],
            },
        ),
    ]
