from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.text import Annotations, Label, Span
from annotator.text.edits import Edit, EditConflict
from annotator.text.save_checks import Draft
from annotator.text.scheme_checks import completed

some_span = st.builds(
    lambda start, length, gap, label: Span.over([(start, start + length), (start + gap, start + gap + 1)], label),
    *(st.integers(0, 30), st.sampled_from([1, 2, 3, 8, 17, 32]), st.sampled_from([0, 0, 9]), st.sampled_from("123")),
)


@given(st.lists(st.tuples(st.booleans(), st.lists(some_span, min_size=1, max_size=2)), max_size=15))
def test_within_one_request_a_gesture_is_refused_just_when_it_breaks_the_overlap_rule(gestures):
    scheme = completed([Label("Flat"), Label("Nested", overlap="nest"), Label("Free", overlap="any")])
    draft = Draft(scheme, 100, Annotations(), Annotations())
    for remove, placed in gestures:
        gone, staying = draft.annotations.spans[: int(remove)], draft.annotations.spans[int(remove) :]
        wanted = sorted([*staying, *placed], key=lambda span: span.key)
        try:
            draft.apply(draft.checked([*(Edit(span, None) for span in gone), *(Edit(None, span) for span in placed)]))
        except (InputError, EditConflict):
            assert any(scheme.conflicts(wanted))
            assert draft.annotations.spans == gone + staying
        else:
            assert not any(scheme.conflicts(wanted))
            assert list(draft.annotations.spans) == wanted
