import json
import subprocess
import sys

from benchmarks.support.installation import Installation

SHAPE = """
import json, sys
from forelabel.cli.installation import load_django, ready_database
load_django()
from django.core.management import call_command
from django.db import connection
ready_database() if sys.argv[1] == "new" else call_command("migrate", verbosity=0)
look, shape = connection.introspection, {}
with connection.cursor() as cursor:
    for table in look.table_names(cursor):
        columns = [(c.name, c.type_code, c.null_ok, c.default) for c in look.get_table_description(cursor, table)]
        rows = cursor.execute(f"SELECT count(*) FROM {table}").fetchone()
        shape[table] = [sorted(columns), sorted(map(repr, look.get_constraints(cursor, table).values())), rows]
print(json.dumps(shape))
"""


def test_a_new_database_is_what_the_migrations_would_have_made(tmp_path):
    def shape(way):
        command = [sys.executable, "-c", SHAPE, way]
        return json.loads(subprocess.check_output(command, env=Installation(tmp_path / way).env))

    new = shape("new")
    assert "annotator_worksheet" in new
    assert new == shape("migrated")
