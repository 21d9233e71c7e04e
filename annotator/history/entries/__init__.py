"""The kinds of entry that this app's actions record, by subject."""
