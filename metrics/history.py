"""What History says about the figures' settings."""

from annotator.history import Entry


class ThresholdsChanged(Entry):
    agreement: int
    precision: int

    def __str__(self) -> str:
        return f"set the thresholds to {self.agreement}% for agreement and {self.precision}% for dictionary precision"


class ComparisonChanged(Entry):
    by_sentence: bool

    def __str__(self) -> str:
        return f"had agreement measured {'sentence by sentence' if self.by_sentence else 'on whole documents'}"
