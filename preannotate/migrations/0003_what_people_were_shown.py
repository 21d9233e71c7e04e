import annotator.db.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    run_before = [("annotator", "0010_annotations")]  # it reads the fields as they were before that
    dependencies = [
        ('annotator', '0004_versions'),
        ('preannotate', '0002_sealed_keys'),
    ]

    operations = [
        migrations.AddField(
            model_name='lesson',
            name='labels',
            field=annotator.db.fields.DataField(null=True),
        ),
        migrations.CreateModel(
            name='StaticSuggestions',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('spans', annotator.db.fields.SpansField()),
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.storeddocument')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.project')),
            ],
        ),
        migrations.CreateModel(
            name='LabelStart',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(max_length=20)),
                ('after', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotator.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'label'), name='a_label_starts_once')],
            },
        ),
    ]
