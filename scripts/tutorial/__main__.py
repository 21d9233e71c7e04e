"""python -m scripts.tutorial path/to/venv/bin/forelabel --pictures docs/images"""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.support.browser import chromium
from scripts.tutorial import steps
from scripts.tutorial.reader import TUTORIAL, Reader, Visit


class Terminal:
    """Runs a `forelabel` command in an empty folder, with an empty installation and none of the caller's settings."""

    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.folder = program, folder
        settings = re.compile("FORELABEL|DJANGO|DATABASE|REDIS|PYTHONPATH")
        self.variables = {name: value for name, value in os.environ.items() if not settings.match(name)}
        self.variables["FORELABEL_HOME"] = str(folder / "data")

    def run(self, line: str) -> None:
        subprocess.run([self.program, *shlex.split(line)[1:]], cwd=self.folder, env=self.variables, check=True)

    @contextmanager
    def serving(self, command: str, links: int) -> Iterator[list[str]]:
        """Gives the first sign-in links that the server prints."""
        words = [self.program, command, "--port", "0"]
        with subprocess.Popen(words, cwd=self.folder, env=self.variables, stdout=subprocess.PIPE, text=True) as server:
            try:
                printed = (link for line in server.stdout or () for link in re.findall(r"http\S+/link/\S+", line))
                if len(found := list(islice(printed, links))) < links:
                    raise click.ClickException(f"`forelabel {command}` ended without printing its links.")
                yield found
            finally:
                server.terminate()


def follow_tutorial(terminal: Terminal, visit: Visit) -> None:
    lead, colleague = Reader(visit), Reader(visit)
    with terminal.serving("serve", links=1) as [link]:
        steps.sign_up(lead, link, "Lead")
        steps.create_project(lead)
        steps.upload(lead, terminal.folder)
        steps.label_first_batch(lead)
        steps.invite(lead, colleague)
        steps.label_second_batch(lead, colleague)
        steps.see_agreement(lead)
        steps.settle_gold(lead)
        steps.make_model(lead, terminal.folder)
    if unvisited := set(re.findall(r"\*\*(.+?)\*\*", TUTORIAL)) - visit.used:
        raise click.ClickException(f"The tutorial names what this script never used: {sorted(unvisited)}")
    for line in re.findall(r"(?s)```sh\n(.*?)```", TUTORIAL)[-1].splitlines():
        terminal.run(line)
    click.echo(steps.checked_tagging(terminal.folder / "tagged.jsonl"))


@click.command()
@click.argument("program", default="forelabel")
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="Write the screenshots here.")
def main(program: str, pictures: Path | None) -> None:
    """Does every step of the tutorial with this `forelabel` command, and fails at one that no longer works."""
    if not (found := shutil.which(program)):
        raise click.BadParameter(f"There is no such command: {program}")
    found = str(Path(found).absolute())
    with chromium() as browser:
        visit = Visit(browser, pictures)
        with TemporaryDirectory() as folder:
            follow_tutorial(Terminal(found, Path(folder)), visit)
        if pictures:
            with TemporaryDirectory() as folder, Terminal(found, Path(folder)).serving("demo", links=2) as links:
                steps.picture_demo(Reader(visit), *links)


if __name__ == "__main__":
    main()
