"""Earlier versions kept neither who was removed nor who made or used a link. Where it is unclear, access is denied."""

from django.db import migrations
from django.db.models import Q
from django.utils import timezone


def _tables(apps, editor, *names):
    return (apps.get_model("annotator", name).objects.using(editor.connection.alias) for name in names)


def mark_the_removed(apps, editor):
    """Everyone without access, but for those of whom there is nothing except imported work."""
    memberships, worksheets, history = _tables(apps, editor, "Membership", "Worksheet", "HistoryEntry")
    for one in memberships.filter(active=False).select_related("user"):
        theirs = worksheets.filter(assignment__user=one.user_id, assignment__batch__project=one.project_id)
        only_imported = set(theirs.values_list("imported", flat=True).distinct()) == {True}
        removals = history.filter(project=one.project_id, details__icontains="active: ", action__contains=one.user.username)
        if not only_imported or one.role == "lead" or one.guidelines_read_id or removals.exists():
            memberships.filter(id=one.id).update(removed_at=timezone.now())


def find_who_may_know_each_link(apps, editor):
    """Any member may have joined by it, and its maker is among those whom the history names since it was made."""
    links, memberships, users, history = _tables(apps, editor, "Link", "Membership", "User", "HistoryEntry")
    for link in links.filter(kind__in=("invitation", "password")):
        since = history.filter(project=link.project_id, at__gte=link.created_at)
        makers = users.filter(id__in=since.values("user"))
        team = memberships.filter(Q(active=True) | Q(removed_at__isnull=False), project=link.project_id)
        entitled = Q(is_superuser=True) | Q(id__in=team.filter(active=True, role="lead").values("user"))
        has_left = team.filter(Q(active=False) | Q(user__is_active=False))
        may_be_demoted = link.role == "lead" and since.filter(details__contains="role: annotator").exists()
        if may_be_demoted or has_left.exists() or makers.exclude(entitled, is_active=True).exists():
            link.delete()
        else:
            link.known_to.set({*makers.values_list("id", flat=True), *team.values_list("user", flat=True)})


class Migration(migrations.Migration):
    dependencies = [("annotator", "0005_removals_and_who_knows_a_link")]

    operations = [
        migrations.RunPython(mark_the_removed, migrations.RunPython.noop),
        migrations.RunPython(find_who_may_know_each_link, migrations.RunPython.noop),
    ]
