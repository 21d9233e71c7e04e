from metrics.models.log import EDIT_KINDS, Event

__all__ = ["EDIT_KINDS", "Event"]
