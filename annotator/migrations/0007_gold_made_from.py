import annotator.db.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotator', '0006_read_earlier_removals'),
    ]

    operations = [
        migrations.AddField(
            model_name='gold',
            name='made_from',
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='gold',
            name='reopened',
            field=models.CharField(blank=True, choices=[('labels', "It was adjudicated, but today's labels forbid some of it, or require more."), ('adjudicators', 'It was adjudicated, and is with the adjudicators again.')], max_length=20),
        ),
        migrations.CreateModel(
            name='GoldRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('choices', annotator.db.fields.DataField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='gold_rules', to='annotator.project')),
            ],
        ),
        migrations.AddField(
            model_name='gold',
            name='rule',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotator.goldrule'),
        ),
    ]
