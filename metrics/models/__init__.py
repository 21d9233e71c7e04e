from metrics.models.counts import Block, BlockTable, Uncounted
from metrics.models.log import DERIVED, EDIT_KINDS, Event
from metrics.models.thresholds import Thresholds

__all__ = ["DERIVED", "EDIT_KINDS", "Block", "BlockTable", "Event", "Thresholds", "Uncounted"]
