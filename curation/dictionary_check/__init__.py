"""Dictionary precision, and the lead's review of the phrases that the dictionaries miss."""
