"""Where gold is decided: `by_rule`, `by_unanimity` or `by_adjudicators`. The pure logic for them is in `rules`.

`following` notices when the work behind it changes, and `remaking` then decides it again.
"""
