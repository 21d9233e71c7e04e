import annotator.db.fields
import django.db.models.deletion
import django.utils.timezone
import preannotate.models.sources
import preannotate.sources.catalogue
import preannotate.sources.type_table
import uuid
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
            name='Learning',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotator.project')),
                ('mode', models.CharField(choices=[('on', 'On'), ('frozen', 'Frozen'), ('off', 'Off')], default='on', max_length=10)),
                ('generation', models.UUIDField(default=uuid.uuid4)),
                ('merges', annotator.db.fields.DataField(default=list)),
                ('batches', annotator.db.fields.DataField(default=list)),
                ('checkpoint_lesson', models.BigIntegerField(default=0)),
                ('swept_at', models.PositiveIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
                ('error_at', models.DateTimeField(null=True)),
                ('checkpoint', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotator.storedfile')),
            ],
        ),
        migrations.CreateModel(
            name='Lesson',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('spans', annotator.db.fields.SpansField(null=True)),
                ('scratch', models.BooleanField()),
                ('again', models.BooleanField()),
                ('failed', models.BooleanField(default=False)),
                ('final_spans', models.PositiveIntegerField(null=True)),
                ('learner_actions', models.PositiveIntegerField(null=True)),
                ('static_actions', models.PositiveIntegerField(null=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.storeddocument')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.project')),
            ],
        ),
        migrations.CreateModel(
            name='OutsideModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('spacy', 'spaCy pipeline'), ('label-studio', 'Label Studio ML backend'), ('openai', 'OpenAI-compatible endpoint')], max_length=20)),
                ('address', models.CharField(blank=True, max_length=500)),
                ('model', models.CharField(blank=True, max_length=500)),
                ('key', models.CharField(blank=True, max_length=2000)),
                ('mapping', annotator.db.fields.DataField(default=dict)),
                ('timeout', models.PositiveSmallIntegerField(default=30)),
                ('retries', models.PositiveSmallIntegerField(default=2)),
                ('overrules', models.BooleanField(default=False)),
                ('enabled', models.BooleanField(default=True)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('unmapped', annotator.db.fields.DataField(default=list)),
                ('error', models.TextField(blank=True)),
                ('error_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='outside_models', to='annotator.project')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField()),
                ('spans', annotator.db.fields.SpansField()),
                ('refusal', models.TextField(blank=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.storeddocument')),
                ('model', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='preannotate.outsidemodel')),
            ],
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
                ('notices', annotator.db.fields.DataField(default=list)),
                ('rule', preannotate.models.sources.RuleField(null=True)),
                ('error', models.TextField(blank=True)),
                ('file', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotator.storedfile')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='annotator.project')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Unread',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.batch')),
                ('document', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.storeddocument')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.project')),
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
        migrations.AddConstraint(
            model_name='outsidemodel',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_outside_model_a_name'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('model', 'document'), name='one_answer_a_document'),
        ),
        migrations.AddConstraint(
            model_name='storedsource',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_source_a_name'),
        ),
    ]
