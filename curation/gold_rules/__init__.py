"""From several annotators' spans to a gold standard: the rules, dictionary precision and the adjudicators' pool."""
