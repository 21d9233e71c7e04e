"""PIPELINE: the options that `suggest`, `gold` and `replay` share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from annotator.site.terminal import INPUT, notify
from preannotate.assembly import assemble
from preannotate.presets import NAMES


def pipeline_options(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command a `pipeline`, which has no sources if no option was given, and reports its failed rules."""

    @click.option("--preset", type=click.Choice(NAMES), help="Use this preset's labels, dictionaries and rules.")
    @click.option(
        "--dictionary",
        "dictionaries",
        multiple=True,
        metavar="[LABEL=]FILE",
        callback=lambda context, parameter, values: [_labelled(value, context, parameter) for value in values],
        help="A term list, table, OBO, MeSH, UMLS or spaCy pattern file. LABEL goes to all of its terms.",
    )
    @click.option("--rules", multiple=True, type=INPUT, help="A rule file in TOML, or spaCy patterns in JSON Lines.")
    @wraps(command)
    def with_pipeline(
        *args: Any, preset: str | None, dictionaries: list[tuple[str, Path]], rules: tuple[Path, ...], **kwargs: Any
    ) -> None:
        pipeline, notices = assemble(preset or "", dictionaries, rules)
        notify(notices)
        command(*args, pipeline=pipeline, **kwargs)
        notify(f"The rule “{name}” was left out: {cause}" for name, cause in pipeline.failures.items())

    return with_pipeline


def _labelled(value: str, context: click.Context, parameter: click.Parameter) -> tuple[str, Path]:
    label, _, file = value.partition("=") if "=" in value and not Path(value).exists() else ("", "", value)
    return label.strip(), INPUT.convert(Path(file).expanduser(), parameter, context)
