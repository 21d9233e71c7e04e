"""Adjudicators' work: handing it out, and what their workspace shows and refuses, alone and in a consensus.

`curation.gold.by_adjudicators` makes gold of it.
"""
