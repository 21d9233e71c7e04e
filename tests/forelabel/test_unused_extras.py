import subprocess
import sys

START = """
import sys
from forelabel.cli.installation import load_django
load_django()
from forelabel.servers.web import load_views
load_views()
print({"requests", "urllib3", "jinja2", "pygments"} & set(sys.modules))
import jinja2, requests, truststore, urllib3.util.ssl_
print(urllib3.util.ssl_.SSLContext is truststore.SSLContext)
"""


def test_a_server_starts_without_them_and_can_still_load_them():
    printed = subprocess.check_output([sys.executable, "-c", START], text=True)
    assert printed.split() == ["set()", "True"]
