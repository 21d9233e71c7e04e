"""What this app tells the apps above it. One about a change is sent inside the transaction that made it."""

from django.dispatch import Signal

project_created = Signal()  # project
scheme_changed = Signal()  # project
documents_added = Signal()  # project, batches: new batches, and older ones that were given suggestions
suggestions_stored = Signal()  # documents: their ids
worksheets_imported = Signal()  # project, batches
batches_deleted = Signal()  # project
batches_restored = Signal()  # project, batches: back in view with their work, having missed what changed meanwhile
# project, batches: those to go through again, resized: all that lost or gained documents; nobody was given them,
# counts: of the documents, by the ids of the batch that they left and of the one that they joined
documents_moved = Signal()
work_assigned = Signal()  # project, batches
new_work_wanted = Signal()  # project, batch: just assigned. A receiver answers True while it has yet to refresh it
workspace_opened = Signal()  # project. Nothing has changed, but someone is about to work
changes_saved = Signal()  # project, saved: list[annotator.actions.saving.SavedChange]
gold_replaced = Signal()  # documents: their ids. Their gold is new, and corrections have yet to be laid on it
gold_changed = Signal()  # project, batches, and perhaps places: the batch id and position of each document
