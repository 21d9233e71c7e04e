"""The real settings, on a data folder of the test run's own."""

import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(100_000)  # as every command does

# Each of xdist's workers has its own data, but inherits the cache, so that a run builds each vocabulary's index once.
for _name in ["FORELABEL_HOME"] if "PYTEST_XDIST_WORKER" in os.environ else ["FORELABEL_HOME", "FORELABEL_CACHE"]:
    os.environ[_name] = tempfile.mkdtemp(prefix="forelabel-tests-")
    atexit.register(shutil.rmtree, os.environ[_name], ignore_errors=True)

from forelabel.settings import *  # noqa: E402, F403
from forelabel.settings import DATABASES, HOME  # noqa: E402

WHITENOISE_AUTOREFRESH = True  # or each new client lists all static files
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite"):
    # A file, as in real use, so that the server's and the worker's threads each have their own connection.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"].setdefault("OPTIONS", {})["cached_statements"] = 5000  # one connection runs them all
