"""The `forelabel` command. Each subcommand is a module in `commands/`, imported only when it is run."""

import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from annotator.errors import InputError
from forelabel.blas import keep_to_one_thread

ON_FILES = {
    "convert": "Convert documents and their annotations to another format.",
    "suggest": "Pre-annotate documents.",
    "pick": "Choose the documents that are most worth labelling next.",
    "agree": "Measure the agreement between annotators.",
    "diff": "Count the actions between suggested and final annotations.",
    "gold": "Build a gold standard by rule.",
    "doubts": "List a corpus's likely errors, the likeliest first.",
    "replay": "Measure the actions that suggestions would save on a corpus.",
    "train": "Train a model, and write it to one file.",
    "evaluate": "Train on one corpus and score on another.",
}
ON_AN_INSTALLATION = {
    "serve": "Start the web server and a worker.",
    "demo": "Serve three sample projects.",
    "worker": "Run a job worker.",
    "user": "Add people and give them API tokens.",
    "project": "Create projects.",
    "import": "Store documents in a project and pre-annotate them.",
    "export": "Write a project's annotations, suggestions, gold or log.",
    "report": "Write a project's study report.",
    "backup": "Write the whole installation to one file.",
    "restore": "Fill an empty installation from a backup.",
    "upgrade": "Back up the database and bring it up to this version.",
    "verify": "Check every worksheet against its log.",
}


class Commands(click.Group):
    """Imports a subcommand only when it is run, and shows what a person can fix without a traceback."""

    def main(self, *args: Any, **options: Any) -> Any:
        # Windows writes to a pipe or a file in its own code page, which has few of the letters that labels may have.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*ON_FILES, *ON_AN_INSTALLATION]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        keep_to_one_thread()
        # Spans and terms are many and have no cycles, so scanning them is wasted. A server must stay small as well.
        gc.set_threshold(10_000 if cmd_name in ("serve", "demo") else 100_000)
        if cmd_name in ON_AN_INSTALLATION:
            from forelabel.cli.installation import acting_as_command, load_django

            load_django(demo=cmd_name == "demo")
            ctx.with_resource(acting_as_command())
        module = "import_" if cmd_name == "import" else cmd_name
        return import_module(f"forelabel.cli.commands.{module}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in (("On files", ON_FILES), ("On an installation", ON_AN_INSTALLATION)):
            with formatter.section(heading):
                formatter.write_dl(list(commands.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="forelabel")
def main() -> None:
    """Label spans of text with as few actions as possible."""
