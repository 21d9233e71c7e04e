import annotator.models.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotator', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Thresholds',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotator.project')),
                ('agreement', models.FloatField(default=0.6)),
                ('precision', models.FloatField(default=0.8)),
            ],
        ),
        migrations.CreateModel(
            name='Block',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.PositiveIntegerField()),
                ('version', models.PositiveIntegerField(default=0)),
                ('recipe', models.CharField(blank=True, max_length=20)),
                ('batch', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.batch')),
            ],
        ),
        migrations.CreateModel(
            name='BlockTable',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=20)),
                ('packed', models.BinaryField()),
                ('block', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='metrics.block')),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=20)),
                ('change_id', models.CharField(max_length=64)),
                ('gesture', models.CharField(blank=True, max_length=40)),
                ('before', annotator.models.fields.SpanField(null=True)),
                ('after', annotator.models.fields.SpanField(null=True)),
                ('note', models.TextField(blank=True)),
                ('at', models.DateTimeField()),
                ('received_at', models.DateTimeField()),
                ('active_ms', models.PositiveIntegerField(default=0)),
                ('verification_ms', models.PositiveIntegerField(default=0)),
                ('worksheet', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='annotator.worksheet')),
            ],
        ),
        migrations.CreateModel(
            name='Uncounted',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.PositiveIntegerField()),
                ('position', models.PositiveIntegerField(null=True)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.batch')),
            ],
        ),
        migrations.AddConstraint(
            model_name='block',
            constraint=models.UniqueConstraint(fields=('batch', 'part'), name='one_block_a_part'),
        ),
        migrations.AddConstraint(
            model_name='blocktable',
            constraint=models.UniqueConstraint(fields=('block', 'name'), name='one_table_a_name'),
        ),
    ]
