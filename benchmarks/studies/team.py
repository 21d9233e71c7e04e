"""A study's project and its simulated people, who work through the API as the workspace does."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import convert, to_builtins

import forelabel
from annotator.text import Annotations, Document, Scheme, Span
from annotator.text.edits import Edit
from annotator.text.pairing import pair_for_divergence
from annotator.text.study import degraded
from benchmarks.support.installation import Installation, Server
from benchmarks.support.processes import wait_for
from forelabel.library.client import UNDER_WAY
from preannotate.presets import load_preset

LEAD = "Study lead"
SECONDS_A_WORD, SECONDS_AN_EDIT, SECONDS_A_LOOKUP, CHANCE_OF_A_LOOKUP = 0.5, 5.0, 20.0, 0.1
CHANCE_TO_TRUST = 0.6  # that someone who would have slipped keeps a right suggestion
CHANGES_A_REQUEST = 500


class Team:
    """A project that re-runs a preset's study as published, as its lead reaches it."""

    def __init__(self, installation: Installation, server: Server, preset: str, name: str) -> None:
        self.installation, self.server, self.preset = installation, server, preset
        lead = self.client_of(LEAD)
        self.project = lead.create_project(f"{name}, simulated", slug=preset, preset=preset, as_published=True)
        self.request = self.project.request
        self._ids = {label["name"]: label["id"] for label in self.request("GET", "labels/")["results"]}
        self.scheme = Scheme(tuple(label.replace(id=self._ids[label.name]) for label in load_preset(preset).labels))
        self.right: dict[str, tuple[Span, ...]] = {}  # by text

    def client_of(self, name: str) -> forelabel.Client:
        return forelabel.Client(self.server.url, self.installation.run("user", "token", name).stdout.strip())

    def take_for_right(self, documents: Sequence[Document]) -> None:
        """The texts have no labels, so what the whole preset suggests stands for the truth."""
        for one in forelabel.suggest(documents, preset=self.preset):
            self.right[one.text] = tuple(span.bare().replace(label=self._ids[span.label]) for span in one.spans)

    def add(self, name: str, group: str, care: float) -> "Person":
        self.installation.sign_up(self.server, name, "--project", self.project.slug)
        [member] = (one for one in self.request("GET", "members/")["results"] if one["username"] == name)
        self.request("PATCH", f"members/{member['id']}/", json={"group": f"simulated {group}"})  # so the report says
        return Person(self, name, care)

    def once_done(self, path: str, job: str = "") -> Any:
        """What this route answers when it, or its field `job`, is no longer under way."""

        def ended() -> Any:
            found = self.request("GET", path)
            own = (found[job] or {"state": "done"}) if job else found
            if own["state"] in ("failed", "cancelled"):
                raise RuntimeError(f"{path}: {found}")
            return own["state"] not in UNDER_WAY and found

        return wait_for(ended, 1800)

    def build_gold(self, **choices: Any) -> None:
        job = self.request("POST", "gold/builds/", json={"preview": False, **choices})
        self.once_done(f"gold/builds/{job['id']}/")

    def release(self) -> int:
        about = {"name": "1.0", "description": "Labelled by simulated annotators."}
        release = self.request("POST", "gold/releases/", json=about)["id"]
        self.once_done(f"gold/releases/{release}/", "job")
        return release


class Person:
    """A simulated annotator, who gets the share `care` of the spans right, and grows quicker with practice."""

    def __init__(self, team: Team, name: str, care: float) -> None:
        self.team, self.name, self.care, self.documents_done = team, name, care, 0
        self.request = team.client_of(name).project(team.project.slug).request
        self.request("POST", "my/guidelines/", json={"version": self.request("GET", "my/guidelines/")["version"]})

    def worksheets(self, assignment: Mapping[str, Any]) -> list[dict[str, Any]]:
        outline = self._sync(assignment, overview=True)["overview"]["outline"]
        ids = [number for number, _ in outline]
        parts = (self._sync(assignment, want=ids[start : start + 200]) for start in range(0, len(ids), 200))
        return [sheet for part in parts for sheet in part["worksheets"]]

    def work(self, assignment: Mapping[str, Any], care: float | None = None) -> None:
        changes = [
            change for sheet in self.worksheets(assignment) for change in self._changes(sheet, care or self.care)
        ]
        for start in range(0, len(changes), CHANGES_A_REQUEST):
            outcomes = self._sync(assignment, changes=changes[start : start + CHANGES_A_REQUEST])["outcomes"]
            if refused := [one for one in outcomes if one["status"] != "applied"]:
                raise RuntimeError(f"{self.name} could not save: {refused[0]}")

    def _sync(self, assignment: Mapping[str, Any], **exchange: Any) -> Any:
        return self.request("POST", f"assignments/{assignment['id']}/sync/", json=to_builtins(exchange))

    def _wanted(self, sheet: Mapping[str, Any], held: Sequence[Span], care: float, chance: Random) -> Sequence[Span]:
        """The right spans with slips in them. What is right already is more often left alone."""
        right, scheme, keys = self.team.right[sheet["text"]], self.team.scheme, {span.key for span in held}
        helped = sheet["condition"] == "assisted" or sheet["round"] > 1
        trusted = [span for span in right if helped and span.key in keys and chance.random() < CHANCE_TO_TRUST]
        rest = Annotations(tuple(span for span in right if span not in trusted))
        marked = degraded(sheet["text"], rest, scheme, care, str(chance.random())).spans
        return [
            *trusted,
            *(span for span in marked if not any(scheme.conflict(span, one) or span.key == one.key for one in trusted)),
        ]

    def _changes(self, sheet: Mapping[str, Any], care: float) -> Iterator[dict[str, Any]]:
        chance = Random(f"{self.name}/{sheet['document']}/{sheet['round']}/{sheet['purpose']}")
        held = convert(sheet["spans"], tuple[Span, ...])
        pairing = pair_for_divergence(held, self._wanted(sheet, held, care, chance))
        moved = pairing.relabelled + pairing.boundary
        changed = [(old, new) for old, new in pairing.identical if old.attributes != new.attributes]
        gestures = [[Edit(span, None)] for span in pairing.only_first]
        # In one gesture, since one span may move to where another has yet to leave.
        gestures += [[Edit(old, new) for old, new in moved + changed]] if moved or changed else []
        gestures += [[Edit(None, span)] for span in pairing.only_second]
        slowness = 1 + 0.5 / (1 + self.documents_done / 30)
        self.documents_done += 1

        def change(kind: str, seconds: float, done: int, **details: Any) -> dict[str, Any]:
            ms = round(1000 * seconds * slowness * chance.lognormvariate(0, 0.3))
            time = {"verification_ms" if kind == "lookup" else "active_ms": ms}
            about = {"id": uuid.uuid4().hex, "worksheet": sheet["id"], "revision": sheet["revision"] + done}
            return {**about, "kind": kind, **time, **details}

        if chance.random() < CHANCE_OF_A_LOOKUP:
            yield change("lookup", SECONDS_A_LOOKUP, 0)
        for done, edits in enumerate(gestures):
            yield change("edit", SECONDS_AN_EDIT * len(edits), done, gesture="key", edits=edits)
        note = "Simulated: we went by the guidelines." if sheet["purpose"] == "consensus" else ""
        yield change("submit", SECONDS_A_WORD * len(sheet["text"].split()), len(gestures), note=note)
