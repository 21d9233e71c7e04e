"""Works out what earlier versions' gold was made from: the work as it is now, unless the log shows a later change."""

import hashlib
import re
from collections import defaultdict

import msgspec
from django.db import migrations, models
from django.db.models import Exists, F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Cast, Coalesce

REOPENED = "Adjudicated before the labels changed. Some of its spans may no longer overlap."
RULE_NOTE = re.compile(r"(majority|drugsemantics)(?:, F over (\S+), precision over ([^,]+))?(, undecided spans left out)?")
PRIME = 2**31 - 1


def trace(apps, editor):
    def rows(name, app="annotator"):
        return apps.get_model(app, name).objects.using(editor.connection.alias)

    gold, sheets, jobs = rows("Gold"), rows("Worksheet"), rows("Job")
    work = sheets.filter(purpose="label", state="finished", superseded=False)
    changes = rows("Event", "metrics").exclude(kind__in=("time", "lookup"))

    def relabelled(document, since):
        counts = Q(worksheet__state="finished") | Q(kind="skip")
        saved = changes.filter(counts, worksheet__document=document, worksheet__purpose="label", received_at__gt=since)
        return Exists(saved) | Exists(work.filter(document=document, imported=True, finished_at__gt=since))

    seed = (Cast("id", models.BigIntegerField()) * 1_000_003 + F("revision") + 123_456_789) % PRIME
    checksum = work.filter(document=OuterRef("pk")).values("document").annotate(sum=Sum(seed * seed % PRIME))
    made_here = gold.exclude(origin="imported").exclude(origin="undecided", note="")
    made_here.update(made_from=Coalesce(Subquery(checksum.values("sum")), 0, output_field=models.BigIntegerField()))
    made_here.filter(relabelled(OuterRef("pk"), OuterRef("updated_at"))).update(made_from=-1)
    rechecked = jobs.filter(kind="recheck-gold", state__in=("queued", "running")).values("project")
    made_here.filter(document__batch__project__in=rechecked).update(made_from=-1)
    gold.filter(note=REOPENED).update(note="", reopened="labels", made_from=-1)

    by_rule = gold.filter(origin__in=("rule", "single", "undecided"))
    for project, note in list(by_rule.values_list("document__batch__project", "note").distinct()):
        if said := RULE_NOTE.fullmatch(note):
            settings = {"rule": said[1], "drop_undecided": bool(said[4])}
            if said[2]:
                settings |= {"f_threshold": float(said[2]), "precision_threshold": float(said[3])}
            rule = rows("GoldRule").create(project_id=project, choices={"settings": settings, "preview": False})
            by_rule.filter(document__batch__project=project, note=note).update(rule=rule)

    # A consensus is void if an adjudicator changed their own decision afterwards.
    rethought = changes.exclude(kind="submit").filter(worksheet__purpose="adjudication")
    rethought = rethought.filter(worksheet__document=OuterRef("document"), worksheet__round=OuterRef("round"))
    recorded = sheets.filter(purpose="consensus", state="finished")
    recorded.filter(Exists(rethought.filter(received_at__gt=OuterRef("finished_at")))).update(state="open", finished_at=None)

    # Every decision is worked out again from its worksheets, and holds if its pool is of today's work.
    judged = sheets.filter(purpose="adjudication")
    judged = judged.annotate(overtaken=relabelled(OuterRef("document"), OuterRef("assignment__created_at")))
    pools = {(pk, round): overtaken for pk, round, overtaken in judged.values_list("document", "round", "overtaken")}
    marked = defaultdict(list)
    of_judged = work.filter(document__in=sheets.filter(purpose="adjudication").values("document"))
    for document, spans in of_judged.values_list("document", Cast("spans", models.TextField())).iterator():
        marked[document].append(spans)
    Pool = apps.get_model("metrics", "Pool")
    rows("Pool", "metrics").bulk_create(
        Pool(document_id=pk, round=round, digest="" if overtaken else digest(marked[pk]))
        for (pk, round), overtaken in pools.items()
    )
    gold.filter(origin="adjudicated").update(made_from=-1)

    for project in set(gold.filter(made_from=-1).values_list("document__batch__project", flat=True)):
        jobs.create(kind="recheck-gold", project_id=project, key=f"{project} all", priority=0)


def digest(stored):
    def plain(span):
        pieces = span.get("fragments") or [[span["start"], span["end"]]]
        return (pieces, span["label"]), sorted(span.get("attributes", {}).items()), span.get("concept", "")

    marked = sorted(sorted(map(plain, msgspec.json.decode(own))) for own in stored)
    return hashlib.sha256(msgspec.json.encode(marked)).hexdigest()


class Migration(migrations.Migration):
    run_before = [("annotator", "0010_annotations")]  # it reads the fields as they were before that
    dependencies = [("metrics", "0003_pools")]

    operations = [migrations.RunPython(trace, migrations.RunPython.noop)]
