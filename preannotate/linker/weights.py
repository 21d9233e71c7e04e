"""What each sign adds to a concept's log odds. `scripts/fit_linker.py` fits them; docs/concepts.md says on what.

A candidate's reason is that of its first sign in this order.
"""

WEIGHTS = {
    "any": -6.0,  # every candidate has this
    "same_here": 20.0,  # this person gave it to the same words in this document; set, not fitted
    "chosen": 1.8,  # its share of the team's choices for these words
    "ever_chosen": 1.2,
    "passed_over": -1.3,  # the log of how often the team chose others for these words, and never it
    "own_name": 2.4,
    "heading": 0.7,
    "borrowed_name": 1.1,
    "beside": 4.2,  # "dizocilpine (MK-801)"
    "abbreviated_here": 4.1,
    "short_chosen": 0.4,  # as `chosen` and `own_name`, for a short form that the document defines
    "short_named": 1.5,
    "short_guess": -0.9,  # a short form that nobody defined or linked, unless it is the concept's preferred name
    "nearest": 4.3,  # the likeness of its nearest name or chosen phrase
    "covered": 1.0,
    "covering": 0.5,
    "near_name": 0.9,
    "near_choice": 0.7,
    "parent": 2.6,  # of a concept with a near name, where no name is exact
    "here": 1.5,
    "used": 0.7,  # the team has chosen it, for any words
    "minor": -1.1,
}
