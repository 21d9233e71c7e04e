"""The columns that several figures share."""

from metrics.figures.table import Column

PERSON = Column("annotator", "Person", "text")
PAIR = Column("pair", "Pair", "text")
LABEL = Column("label", "Label", "text")
CONDITION = Column("condition", "Condition", "text")
BATCH = Column("batch", "Batch", "text")
DOCUMENTS = Column("documents", "Documents")
PER_DOCUMENT = Column("seconds_per_document", "Time per document", "duration")
ACTIONS_SAVED = Column("actions_saved", "Actions saved", "percent")
TIME_SAVED = Column("time_saved", "Time saved", "percent")
