"""A note with two drugs, and the labels to link them with."""

from annotator.text import Label, Relation, Span

TEXT = "metformin 500 mg and lisinopril 10 mg for gout"
METFORMIN, HIGH, LISINOPRIL, LOW = Span(0, 9, "1"), Span(10, 16, "2"), Span(21, 31, "1"), Span(32, 37, "2")
GOUT = Span(42, 46, "3")
NOTE = (TEXT, METFORMIN, HIGH, LISINOPRIL, LOW, GOUT)
HAS = Relation("4", METFORMIN.key, HIGH.key)
LABELS = (
    Label("Drug"),
    Label("Dose"),
    Label("Illness"),
    Label("Has_Dose", kind="relation", heads=("Drug",), tails=("Dose",), key="d"),
    Label("With", kind="relation", heads=("Drug",), tails=("Drug",), directed=False, key="w"),
    Label("Replaces", kind="relation", heads=("Drug",), tails=("Drug",), key="r"),
)
