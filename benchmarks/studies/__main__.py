from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from benchmarks.studies import queries, spcs
from benchmarks.studies.places import places
from benchmarks.studies.team import LEAD, Team
from benchmarks.support.client import Client
from benchmarks.support.figures import say, table
from benchmarks.support.installation import PASSWORD, Installation

STUDIES = {"pubmed-queries": ("PubMed queries", queries.run), "spc-es": ("DrugSemantics", spcs.run)}
FOLDER = click.Path(file_okay=False, path_type=Path)


def visited(team: Team, lead: Client) -> Iterator[tuple[str, str, int, str]]:
    """Opens each page that the manual names, and reads its figures. An empty one is an error."""
    for place in places()[team.preset]:
        figures = team.project.figures(*place.figures) if place.figures else {}  # the API waits for the counts
        page = lead.send("GET", f"/p/{team.preset}/{place.address}").text
        for name, figure in figures.items():
            if not figure.rows or f'id="{name}"' not in page:
                raise click.ClickException(f"{place.in_paper}: {place.address} lacks {name}. {figure.undefined}")
            yield place.in_paper, name, len(figure.rows), figure.finding


@click.command()
@click.argument("home", type=FOLDER)
@click.option("--data", type=FOLDER, envvar="FORELABEL_TEST_DATA", required=True, help="Or set FORELABEL_TEST_DATA.")
@click.option("--study", "chosen", type=click.Choice(list(STUDIES)), multiple=True, help="By default, both.")
def main(home: Path, data: Path, chosen: Sequence[str]) -> None:
    """Runs the studies with simulated annotators in HOME, a new data folder, and writes their reports there."""
    if home.exists() and any(home.iterdir()):
        raise click.UsageError(f"{home} is not empty.")
    installation = Installation(home.resolve())
    with installation.server() as server:
        lead = installation.sign_up(server, LEAD, "--admin")
        for preset in chosen or STUDIES:
            name, run = STUDIES[preset]
            say(name)
            run(team := Team(installation, server, preset, name), data)
            click.echo(table((name, "figure", "rows", "finding"), list(visited(team, lead))) + "\n")
            installation.run("report", preset, "-o", installation.home / f"{preset}.html")
    say(f"To look around, run `FORELABEL_HOME={home} forelabel serve`, and sign in as “{LEAD}” with {PASSWORD}")


main()
