"""WebKit, the engine of Safari, as GTK's MiniBrowser on a screen that nobody sees."""

import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver

from tests.browser.webdriver.confinement import environment_in
from tests.support import need


@contextmanager
def _screen():
    """Gives the name of its display."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f":{int(process.stdout.readline())}"
        finally:
            process.terminate()


@contextmanager
def webkit(folder):
    """A driver of WebKit, which keeps all its files in that folder."""
    program = shutil.which("WebKitWebDriver")
    need(program and shutil.which("Xvfb"), "install WebKit's driver and Xvfb (webkit2gtk-driver, xvfb)")
    with _screen() as display:
        environment = environment_in(folder) | {"DISPLAY": display}
        # Selenium Manager, which downloads drivers and reports on it, does not run when it is given a driver's path.
        service = webdriver.WebKitGTKService(program, env=environment)
        with webdriver.WebKitGTK(service=service) as driver:
            driver.command_executor.client_config.timeout = 60  # it would wait for ever
            yield driver
