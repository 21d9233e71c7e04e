"""Imported gold in a crowd's project, and a correction that re-labels a span in every one of its documents."""

import json

from benchmarks.support import workloads
from benchmarks.support.crowd import PROJECT, Crowd
from benchmarks.support.processes import wait_for


class CorrectedGold:
    def __init__(self, crowd: Crowd, documents: int) -> None:
        self._crowd, self._lead, self.size = crowd, crowd.lead, documents
        self.old, self.new = (label["name"] for label in self._lead.get(f"{PROJECT}labels/")["results"][:2])
        self._span = {"start": 0, "end": 1, "label": self.old}
        texts = enumerate(workloads.pubmed_queries(documents))
        lines = (json.dumps({"id": f"gold {n}", "text": one.text, "spans": [self._span]}) for n, one in texts)
        files = {"files": ("gold.jsonl", "\n".join(lines))}
        upload = self._lead.send("POST", f"{PROJECT}uploads/", files=files, data={"spans_as": "corpus"})
        crowd.imported += documents
        crowd.finish_import(upload.json()["id"])
        path = f"{PROJECT}gold/documents/"
        pages = (self._lead.get(path, limit=1000, offset=at) for at in range(0, documents, 1000))
        self._ids = [one["id"] for page in pages for one in page["results"]]

    def start_correction(self) -> int:
        """Gives the id of its job."""
        edits = [{"before": self._span, "after": self._span | {"label": self.new}}]
        changes = [{"document": pk, "edits": edits} for pk in self._ids]
        return self._lead.post(f"{PROJECT}gold/corrections/", {"changes": changes})["id"]

    def start_undo(self, correction: int) -> int:
        return self._lead.post(f"{PROJECT}gold/corrections/{correction}/undo/", {})["id"]

    def state(self, job: int) -> str:
        return self._lead.get(f"{PROJECT}gold/jobs/{job}/")["state"]

    def finish(self, job: int, seconds: float = 90) -> int:
        """Waits for it, and gives the id of what it made."""
        wait_for(lambda: self.state(job) not in ("queued", "running"), seconds)
        ended = self._lead.get(f"{PROJECT}gold/jobs/{job}/")
        if not ended["result"] or ended["result"]["edits"] != self.size:
            raise RuntimeError(f"The job did not make all its changes: {ended}")
        return ended["result"]["correction"]

    def labels(self) -> list[str]:
        """Those of all spans in the exported gold."""
        return [span["label"] for document in self._crowd.exported("gold") for span in document["spans"]]

    def corrections(self) -> int:
        return self._lead.get(f"{PROJECT}gold/corrections/")["count"]
