from preannotate.models import learning
from preannotate.models.sources import AddedTerm, Kind, MutedTerm, Setup, StoredSource

__all__ = ["AddedTerm", "Kind", "MutedTerm", "Setup", "StoredSource", "learning"]
