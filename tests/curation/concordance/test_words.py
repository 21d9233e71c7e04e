"""What a search finds in a text, and that the index never hides any of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from curation.concordance.query import Query, parse
from curation.concordance.words import Phrase, tokens_in
from tests.sizes import examples


@pytest.mark.parametrize(
    ("words", "text", "hits"),
    [
        ("gout", "Gout, gouty GOUT", ["Gout", "GOUT"]),
        ("gout*", "Gout, gouty, ragout", ["Gout", "gouty"]),
        ("*toxicity", "cardiotoxicity or toxicity", ["cardiotoxicity", "toxicity"]),
        ("IL-2", "IL2, il 2, IL–2, IL-22", ["IL2", "il 2", "IL–2"]),
        ("TNF-alpha", "TNF-α and TNFα", ["TNF-α", "TNFα"]),
        ("nauseas", "😀 NÁUSEAS y na\u0301useas", ["NÁUSEAS", "na\u0301useas"]),
        ("strasse", "Straße", ["Straße"]),
        ("heart failure", "heart\n failure; heart, failure", ["heart\n failure"]),
        ("痛风", "患有痛风的人", ["痛风"]),
        ("मधुमेह", "उसे मधुमेह है", ["मधुमेह"]),
        ("נקרס", "יש לו נקרס היום", ["נקרס"]),
        ("C++ (", "in C++ (old)", ["C++ ("]),
    ],
)
def test_a_phrase_is_found_however_it_is_written(words, text, hits):
    assert [text[start:end] for start, end in Phrase(words).places(text)] == hits


LETTERS = st.lists(st.sampled_from([*"aAé12 -_.*αß痛™İ\u0301", "alpha"]), max_size=8).map("".join)


@examples(400)
@given(LETTERS, LETTERS, LETTERS)
def test_a_text_with_a_hit_is_indexed_under_all_that_the_phrase_needs(before, words, after):
    text = before + words.replace("*", "a") + after
    if words.strip() and (phrase := Phrase(words)).places(text):
        tokens = tokens_in(text)
        for token, is_prefix in phrase.needed:
            assert any(one.startswith(token) if is_prefix else one == token for one in tokens)


def test_a_query_is_words_or_a_pattern_with_filters():
    assert parse('heart  failure LABEL:"Side effect" is:Unmarked') == Query(
        "heart failure", filters={"label": "Side effect", "is": "unmarked"}
    )
    assert parse(r"/\d+ mg\/l/i") == Query(pattern=r"\d+ mg\/l", ignore_case=True)
    assert parse("D003866") == Query(filters={"concept": "D003866"})
    assert parse('"label:x" mg/kg') == Query("label:x mg/kg")
    for wrong in ("gout /a/", "is:maybe", "in:silver"):
        with pytest.raises(InputError):
            parse(wrong)


@examples(300)
@given(st.lists(st.sampled_from(["a", " ", '"', "/", "label:", "meta:", "D003866", "="]), max_size=8).map("".join))
def test_a_query_is_read_as_it_was_written(typed):
    try:
        query = parse(typed)
    except InputError:
        return
    assert parse(str(query)) == query
