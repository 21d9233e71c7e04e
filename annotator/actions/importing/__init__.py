"""An import reads everything into a scratch file, stores it in hidden rows, and publishes those in one transaction."""

from annotator.actions.importing.options import ImportOptions
from annotator.actions.importing.staging import Stage, read_inputs
from annotator.actions.importing.storing import Outcome, import_documents, store

__all__ = ["ImportOptions", "Outcome", "Stage", "import_documents", "read_inputs", "store"]
