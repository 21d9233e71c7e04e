"""Docker's engine is not needed: the compose file is parsed by Compose, and its commands are run as they stand."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import requests
import yaml

from benchmarks.support.installation import Installation
from benchmarks.support.processes import ROOT, wait_for
from benchmarks.support.services import PostgreSQL, Redis, program
from tests.support import PASSWORD, need

SECRETS = {"POSTGRES_PASSWORD": secrets.token_urlsafe(), "FORELABEL_SECRET_KEY": secrets.token_urlsafe(50)}


def compose(**variables):
    command = [shutil.which("docker-compose")] if shutil.which("docker-compose") else ["docker", "compose"]
    works = shutil.which(command[0]) and subprocess.run([*command, "version"], capture_output=True).returncode == 0
    need(works, "install Docker Compose")
    with TemporaryDirectory() as folder:
        Path(folder, ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
        config = [*command, "--env-file", Path(folder, ".env"), "config"]
        return subprocess.run(config, cwd=ROOT, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    parsed = compose(**SECRETS, FORELABEL_WORKERS="3")
    assert parsed.returncode == 0, parsed.stderr
    return yaml.safe_load(parsed.stdout.replace("$$", "$"))["services"]


def test_compose_has_no_default_secret():
    for name in SECRETS:
        refused = compose(**{other: value for other, value in SECRETS.items() if other != name})
        assert refused.returncode != 0
        assert "in .env" in refused.stderr


def test_compose_publishes_only_the_web_port_checks_every_service_and_gives_workers_no_shared_folder(services):
    assert [name for name, service in services.items() if service.get("ports")] == ["web"]
    assert "127.0.0.1" in str(services["web"]["ports"])
    assert all(service["healthcheck"]["test"] for service in services.values())
    assert (services["worker"]["deploy"]["replicas"], services["worker"].get("volumes")) == (3, None)
    assert re.findall(r"^USER (\w+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["forelabel"]


def test_compose_hands_on_every_setting_and_the_manual_explains_it(services):
    source = "".join((ROOT / "forelabel" / name).read_text() for name in ("settings.py", "environment.py"))
    read = set(re.findall(r'"(FORELABEL_\w+|\w+_URL)"', source)) - {"STATIC_URL"}
    assert read - set(services["web"]["environment"]) == set()
    assert [name for name in read if f"`{name}`" not in (ROOT / "docs/deployment.md").read_text("utf-8")] == []


def test_compose_s_commands_make_a_server_on_which_the_manual_s_script_runs(services, tmp_path):
    need(program("initdb") and program("redis-server"), "install PostgreSQL and Redis")

    def is_healthy(service, host):
        kind, *test = (part.replace(":8000", f":{web.url.split(':')[-1]}") for part in service["healthcheck"]["test"])
        command = ["sh", "-c", *test] if kind == "CMD-SHELL" else [sys.executable, *test[1:]]
        return subprocess.run(command, env=host.env, capture_output=True).returncode == 0

    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        folder.chmod(0o755)
        database = stack.enter_context(PostgreSQL(folder, tmp_path / "postgresql.log"))
        redis = stack.enter_context(Redis(tmp_path))
        settings = services["web"]["environment"] | {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        web_host, worker_host = (Installation(tmp_path / name, **settings) for name in ("web", "worker"))
        assert [services[name]["command"][:2] for name in ("web", "worker")] == [
            ["forelabel", "serve"],
            ["forelabel", "worker"],
        ]
        web = stack.enter_context(web_host.server(*services["web"]["command"][2:]))
        assert not is_healthy(services["worker"], worker_host)
        stack.enter_context(worker_host.worker(*services["worker"]["command"][2:]))
        assert is_healthy(services["web"], web_host)
        assert is_healthy(services["worker"], worker_host)
        assert requests.get(f"{web.url}/health/").headers["Server"] == "gunicorn"
        assert "http://localhost:8000/link/" in web.log.read_text()

        web_host.run("user", "add", "ana", "--admin")
        given = {"FORELABEL_URL": web.url, "FORELABEL_TOKEN": web_host.run("user", "token", "ana").stdout.strip()}
        script = re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.DOTALL)[1]
        printed = subprocess.run([sys.executable, "-c", script], env=given, capture_output=True, text=True, timeout=120)
        assert printed.returncode == 0, printed.stderr
        exported = [json.loads(line) for line in printed.stdout.splitlines()]
        assert [document["id"] for document in exported] == ["q1", "q2", "q3"]
        assert exported[0]["spans"][0]["label"] == "Author Name"

        database.kill()
        assert not is_healthy(services["web"], web_host)
        assert [requests.get(f"{web.url}/{probe}/").status_code for probe in ("health", "ready")] == [200, 503]
        database.start()
        wait_for(lambda: is_healthy(services["web"], web_host))
        assert web.stop() == 0


def test_behind_an_https_proxy_it_passes_the_deployment_checks_and_people_can_sign_in(tmp_path):
    site = "https://label.example.org"
    host = Installation(tmp_path, FORELABEL_URL=site)
    check = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(check, cwd=ROOT, env=host.env, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
    with host.server() as web:
        link = web.url + re.search(rf"{site}(/link/\S+)", web.log.read_text())[1]
        proxied = {"Host": "label.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
        form = requests.get(link, headers=proxied)
        token = re.search(r"csrftoken=(\w+)", form.headers["Set-Cookie"])[1]
        sent = {"username": "ana", "password": PASSWORD, "csrfmiddlewaretoken": token}

        def post(origin):
            headers = {**proxied, "Cookie": f"csrftoken={token}", "Origin": origin}
            return requests.post(link, sent, headers=headers, allow_redirects=False)

        assert post("https://elsewhere.example").status_code == 403
        welcomed = post(site)
        assert welcomed.status_code == 302
        assert re.search(r"forelabel_session=.*HttpOnly.*Secure", welcomed.headers["Set-Cookie"])
        assert "max-age" in welcomed.headers["Strict-Transport-Security"]
        assert requests.get(f"{web.url}/sign-in/", allow_redirects=False).headers["Location"] == f"{site}/sign-in/"
        assert requests.get(f"{web.url}/sign-in/", headers=proxied | {"Host": "elsewhere.example"}).status_code == 400


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"FORELABEL_URL": "label.example.org"}, "FORELABEL_URL"),
        ({"FORELABEL_URL": "https://example.org/label"}, "FORELABEL_URL"),
        ({"FORELABEL_SECRET_KEY": "hunter2"}, "FORELABEL_SECRET_KEY"),
        ({"DATABASE_URL": "mysql://ana:hunter2@127.0.0.1/db"}, "DATABASE_URL"),
        ({"FORELABEL_UNDO_DAYS": "a month"}, "FORELABEL_UNDO_DAYS"),
        ({"FORELABEL_OIDC_ISSUER": "http://id.example.org"}, "FORELABEL_OIDC_ISSUER"),
        ({"FORELABEL_OIDC_ISSUER": "https://id.example.org"}, "FORELABEL_OIDC_CLIENT_ID"),
        ({"FORELABEL_SMTP_URL": "smtp://ana:hunter2@mail.example.org"}, "FORELABEL_URL"),
    ],
)
def test_a_wrong_setting_stops_the_start_with_its_name_and_no_secret(tmp_path, variables, named):
    refused = Installation(tmp_path, **variables).run("verify", check=False)
    assert refused.stderr.startswith(f"Error: {named}: ")
    assert "hunter2" not in refused.stderr
