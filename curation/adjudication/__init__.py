"""Gold that people decide: handing documents out, the adjudicators' verdicts, and their consensus."""
