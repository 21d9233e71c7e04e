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
    ]
