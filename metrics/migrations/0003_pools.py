import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotator', '0007_gold_made_from'),
        ('metrics', '0002_times_in_range'),
    ]

    operations = [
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
                'constraints': [models.UniqueConstraint(fields=('document', 'round'), name='one_pool_a_round')],
            },
        ),
    ]
