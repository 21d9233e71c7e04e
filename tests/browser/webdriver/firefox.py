"""Firefox without a window. Debian has no geckodriver, so Selenium talks to Firefox's own server, Marionette."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.remote.command import Command
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.webdriver.confinement import environment_in
from tests.support import need

PREFERENCES = {
    "marionette.port": 0,  # any free one
    # No name but localhost is resolved, so nothing that Firefox does of its own accord can leave this computer.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    # These only make it start sooner.
    "browser.startup.page": 0,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}
MARIONETTE_NAMES = {
    Command.NEW_SESSION: "WebDriver:NewSession",
    Command.GET: "WebDriver:Navigate",
    Command.ADD_COOKIE: "WebDriver:AddCookie",
    Command.SET_WINDOW_RECT: "WebDriver:SetWindowRect",
    Command.W3C_EXECUTE_SCRIPT: "WebDriver:ExecuteScript",
    Command.W3C_ACTIONS: "WebDriver:PerformActions",
}


class Marionette:
    """Carries out Selenium's commands. Marionette has the same ones under other names, each sent as LENGTH:JSON."""

    def __init__(self, stream):
        self.stream = stream
        self._read()  # its greeting

    def _read(self):
        length = b"".join(iter(lambda: self.stream.read(1).strip(b":"), b""))
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        request = json.dumps([0, 0, MARIONETTE_NAMES[command], parameters]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        *_, error, answer = self._read()
        if error:
            raise WebDriverException(error["message"])
        return answer if "value" in answer else {"value": answer}


@contextmanager
def firefox(folder):
    """A driver of Firefox, which keeps all its files in that folder."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    need(program, "install Firefox (firefox-esr)")
    (folder / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in PREFERENCES.items()))
    environment = environment_in(folder) | {"MOZ_CRASHREPORTER_DISABLE": "1"}
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    with subprocess.Popen(command, env=environment) as process:
        try:
            port = WebDriverWait(folder / "MarionetteActivePort", 60, 0.05, [FileNotFoundError]).until(
                lambda file: file.read_text(), "Firefox did not start"
            )
            with socket.create_connection(("127.0.0.1", int(port)), timeout=60) as connection:
                yield webdriver.Remote(Marionette(connection.makefile("rwb")), options=webdriver.FirefoxOptions())
        finally:
            process.kill()  # a tidy exit takes seconds, and its children end with it
