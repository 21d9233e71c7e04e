from django.db import migrations

PRESET = "pubmed-queries"
# The preset's `shipped_version` without the three sources, and with them.
BEFORE, AFTER = "242edda72124", "c6741e22e757"
SOURCES = [
    ("shipped", "mesh-names.jsonl.gz", 50, "More MeSH names", "Further names of diseases and chemicals in MeSH 2024, courtesy of the U.S. National Library of Medicine, with some from Mondo (CC BY 4.0), the Human Disease Ontology and DrugBank's open vocabulary (CC0)."),
    ("built-in", "headings", 85, "Whole headings", "The value of [mh], [majr] and the like is one span, without its subheading."),
    ("built-in", "compounds", 41, "Compound abbreviations", "GM-CSF and TNF-alpha are one abbreviation each."),
]


def add_switched_off(apps, schema_editor):
    """Nothing that a project suggests changes until its lead switches them on, so a frozen learner goes on."""
    database = schema_editor.connection.alias
    sources = apps.get_model("preannotate", "StoredSource")._base_manager.using(database)
    for project in apps.get_model("annotator", "Project").objects.using(database).filter(preset=PRESET):
        taken = set(sources.filter(project=project, removed_at=None).values_list("name", flat=True))
        for kind, key, priority, name, description in SOURCES:
            while name in taken:
                name += " (preset)"
            own = {"name": name, "priority": priority, "description": description, "enabled": False}
            sources.get_or_create(project=project, kind=kind, key=key, defaults=own)
    learners = apps.get_model("preannotate", "Learning").objects.using(database)
    learners.filter(project__preset=PRESET, shipped=BEFORE).update(shipped=AFTER)


class Migration(migrations.Migration):
    dependencies = [("preannotate", "0008_chosen_concepts")]

    operations = [migrations.RunPython(add_switched_off, migrations.RunPython.noop)]
