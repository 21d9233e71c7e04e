"""What the two other tools have in common: an environment of their own, and five gunicorn workers."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from annotator.text import Document
from annotator.text.annotations import TYPES, Kind
from benchmarks.peers.tools.tool import Place, Project, Servers, Tool
from benchmarks.support.client import answers
from benchmarks.support.processes import Command, Process, free_port, plain_environment, wait_for


class Peer(Tool):
    NAME: str  # also of its format in Forelabel
    ENDING: str  # of the file that it exports
    SHOWN_CATEGORIES: str  # JavaScript for the names of those that are chosen
    REQUIREMENTS: list[str]

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.environment = plain_environment(HOME=str(place.data), AWS_EC2_METADATA_DISABLED="true")

    @classmethod
    def install(cls, programs: Path) -> None:
        folder = programs / cls.NAME
        subprocess.run(["uv", "venv", "--quiet", "--allow-existing", "--python", "3.11", folder], check=True)
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", folder / "bin" / "python"]
        subprocess.run([*install, *cls.REQUIREMENTS], check=True)

    @classmethod
    def package(cls, programs: Path, name: str) -> Path:
        return programs / cls.NAME / "lib" / "python3.11" / "site-packages" / name

    def kinds_held(self, project: Project) -> tuple[Kind, ...]:
        return tuple(TYPES)

    def first_document_page(self, project: Project) -> str:
        """Where it can be seen even if it is finished."""
        return self.labelling_page(project)

    def shows(self, document: Document) -> str:
        chosen = (f" && {self.SHOWN_CATEGORIES}.includes({category.label!r})" for category in document.categories)
        return super().shows(document) + "".join(chosen)

    def export_file(self, project: Project) -> Path:
        path = self.place.data / f"export-{project}{self.ENDING}"
        path.write_bytes(self.export(project))
        return path

    def program(self, name: str) -> Path:
        return self.place.programs / self.NAME / "bin" / name

    def gunicorn(self, package: str, application: str) -> Command:
        options = ["--bind", f"127.0.0.1:{self.port}", "--workers", "5", "--timeout", "300"]
        return [self.program("gunicorn"), *options, "--chdir", self.package(self.place.programs, package), application]

    @contextmanager
    def answering(self, path: str, *commands: Command) -> Iterator[Servers]:
        with ExitStack() as stack:
            log = self.place.data / "server.log"
            options = {"env": self.environment, "cwd": self.place.data}
            servers = [stack.enter_context(Process(command, log, **options)) for command in commands]
            wait_for(lambda: answers(self.address + path), 600)
            yield servers
