"""The real settings, on a data folder of the test run's own."""

import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(100_000)  # as every command does

_home = os.environ["FORELABEL_HOME"] = tempfile.mkdtemp(prefix="forelabel-tests-")
os.environ["FORELABEL_CACHE"] = f"{_home}/cache"
atexit.register(shutil.rmtree, _home, ignore_errors=True)

from forelabel.settings import *  # noqa: E402, F403
from forelabel.settings import DATABASES, HOME  # noqa: E402

WHITENOISE_AUTOREFRESH = True  # or each new client lists all static files
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite"):
    # A file, as in real use, so that the server's and the worker's threads each have their own connection.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
