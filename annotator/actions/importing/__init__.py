"""An import reads everything into a scratch file, stores it in hidden rows, and publishes those in one transaction.

In order: `reading`, `staging`, then `previewing` or `storing`. Annotations for documents that the project already had
go on through `delivering` and `overlays`, and `undoing` takes an import back. An import's `role` is what its
annotations become: "suggestions", "annotations" (finished work) or "gold".
"""

from annotator.actions.importing.options import ImportOptions
from annotator.actions.importing.outcome import ImportOutcome
from annotator.actions.importing.previewing import foresee
from annotator.actions.importing.reading import Input, inputs_at, read_inputs
from annotator.actions.importing.staging import Stage
from annotator.actions.importing.storing import import_documents, store

__all__ = [
    "ImportOptions",
    "ImportOutcome",
    "Input",
    "Stage",
    "foresee",
    "import_documents",
    "inputs_at",
    "read_inputs",
    "store",
]
