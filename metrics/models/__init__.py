from metrics.models.counts import Block, BlockTable, Uncounted
from metrics.models.gold import MissedPhrase, Panel, PrecisionCheck, Release, ReleaseFile
from metrics.models.log import EDIT_KINDS, Event
from metrics.models.pools import Pool
from metrics.models.thresholds import Thresholds

__all__ = [
    "EDIT_KINDS",
    "Block",
    "BlockTable",
    "Event",
    "MissedPhrase",
    "Panel",
    "Pool",
    "PrecisionCheck",
    "Release",
    "ReleaseFile",
    "Thresholds",
    "Uncounted",
]
