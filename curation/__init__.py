"""From finished work to a gold standard: rules, adjudication, the dictionary check and releases."""
