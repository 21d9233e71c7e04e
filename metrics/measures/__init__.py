"""The statistics, as pure code: agreement, its intervals, what suggestions save, and significance tests."""
