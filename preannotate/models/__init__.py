from preannotate.models import learning
from preannotate.models.sources import AddedTerm, MutedTerm, Setup, SourceKind, StoredSource

__all__ = ["AddedTerm", "MutedTerm", "Setup", "SourceKind", "StoredSource", "learning"]
