"""A session names the backend that signed its person in, and Django signs out one whose backend it does not know.

Annotators may have changes waiting in an open page, so the sessions of 0.1.0 and 0.2.0 are given today's name.
"""

from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.utils import timezone

OLD, NEW = "annotator.site.signed_in.Backend", "annotator.auth_backends.Backend"


def rename_backend(apps, editor):
    sessions, store = apps.get_model("sessions", "Session").objects.using(editor.connection.alias), SessionStore()
    for session in sessions.filter(expire_date__gt=timezone.now()):
        data = store.decode(session.session_data)
        if data.get(BACKEND_SESSION_KEY) == OLD:
            session.session_data = store.encode(data | {BACKEND_SESSION_KEY: NEW})
            session.save(update_fields=["session_data"])


class Migration(migrations.Migration):
    dependencies = [("sessions", "0001_initial")]
    operations = [migrations.RunPython(rename_backend, migrations.RunPython.noop)]
