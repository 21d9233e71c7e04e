"""The gold's actions and jobs: building by rule, adjudicating, the dictionary check and releases."""
