from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from benchmarks.peers.stages import (
    crowd,
    exchange,
    exporting,
    gestures,
    idling,
    importing,
    large_search,
    one_client,
    pages,
    starting,
)
from benchmarks.peers.table import Figures, side_by_side
from benchmarks.peers.tools.doccano import Doccano
from benchmarks.peers.tools.forelabel import Forelabel
from benchmarks.peers.tools.label_studio import LabelStudio
from benchmarks.peers.tools.tool import Place, Tool
from benchmarks.support.figures import say
from benchmarks.support.services import Redis, scratch_database, scratch_folder

# In the order in which they run: the pages need documents that nobody has finished, and large tables slow the rest.
STAGES = {
    "start": starting,
    "idle": idling,
    "import": importing,
    "pages": pages,
    "gestures": gestures,
    "one-client": one_client,
    "crowd": crowd,
    "export": exporting,
    "exchange": exchange,
    "large-search": large_search,
}
AS_SERVER = ("idle", "import", "one-client", "crowd", "export", "large-search")
IN_BROWSER = ("pages", "gestures")
SET_UPS: dict[str, tuple[type[Tool], str, Sequence[str]]] = {
    # Label Studio's stock server is too slow for the other stages.
    "label-studio": (LabelStudio, "SQLite", ("start", "idle", "import", "export")),
    "label-studio-postgres": (LabelStudio, "PostgreSQL", (*AS_SERVER, *IN_BROWSER, "exchange")),
    "doccano": (Doccano, "SQLite", tuple(STAGES)),
    "doccano-postgres": (Doccano, "PostgreSQL", AS_SERVER),
    "forelabel": (Forelabel, "SQLite", ("start", *AS_SERVER, *IN_BROWSER)),
    "forelabel-postgres": (Forelabel, "PostgreSQL", AS_SERVER),
}


def measure(kind: type[Tool], database: str, stages: Sequence[str], programs: Path) -> dict[str, float]:
    """The tool runs alone, on new data that goes when it stops."""
    with ExitStack() as stack:
        place = Place(programs, stack.enter_context(scratch_folder()))
        if database == "PostgreSQL":
            postgres, redis = stack.enter_context(scratch_database()), stack.enter_context(Redis(place.data))
            place = place._replace(postgres=postgres, redis=redis.url)
        tool = kind(place)
        say(f"{tool.TITLE} on {database}")
        figures = starting.measure(tool) if "start" in stages else {}
        tool.servers = stack.enter_context(tool.serving())
        tool.sign_in_lead()
        for name in (name for name in STAGES if name in stages and name != "start"):
            figures |= (found := STAGES[name].measure(tool))
            say(f"  {name}: " + (", ".join(f"{key} {value:.3g}" for key, value in found.items()) or "passed"))
        return figures


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path), envvar="FORELABEL_PEERS")
@click.option("--only", "set_ups", multiple=True, type=click.Choice(list(SET_UPS)), default=list(SET_UPS))
@click.option("--stage", "stages", multiple=True, type=click.Choice(list(STAGES)), default=list(STAGES))
def main(folder: Path, set_ups: Sequence[str], stages: Sequence[str]) -> None:
    """Installs the peers in FOLDER, and measures each tool in turn on this computer alone."""
    chosen = [SET_UPS[name] for name in set_ups]
    wanted = {*stages, "import"} if {"pages", "one-client", "crowd"} & {*stages} else {*stages}
    folder.mkdir(parents=True, exist_ok=True)
    for kind in {kind for kind, _, _ in chosen}:
        kind.install(folder)
    figures: Figures = {
        (kind.TITLE, database): measure(kind, database, [name for name in own if name in wanted], folder)
        for kind, database, own in chosen
    }
    click.echo(side_by_side(figures))


main()
