"""spaCy's token patterns.

spaCy cuts the text and tests single tokens, but its Matcher cannot be interrupted. So each token becomes one character
that says which steps it satisfies, and a regular expression with a timeout finds the sequences.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from time import monotonic
from typing import Any

import regex

from annotator.errors import InputError
from preannotate.sources.patterns import compile_pattern, time_limit

MAX_STEPS = 50
_NEEDS_A_MODEL = {"POS", "TAG", "MORPH", "DEP", "LEMMA", "ENT_TYPE", "ENT_IOB", "ENT_ID", "ENT_KB_ID", "_"}
_NEEDS_A_MODEL |= {"IS_SENT_START", "SENT_START"}
_TEXT_OF = {"TEXT": "text", "ORTH": "text", "LOWER": "lower_", "NORM": "norm_", "SHAPE": "shape_"}
_REPEAT = regex.compile(r"[?+*!]?|\{(\d{1,3}(,\d{0,3})?|,\d{1,3})\}")


@cache
def _language() -> Any:
    import spacy

    return spacy.blank("en")


@lru_cache(256)
def _tokens(text: str) -> Any:
    return _language().tokenizer(text)


class TokenPattern:
    def __init__(self, steps: Sequence[dict[str, Any]]) -> None:
        from spacy.matcher import Matcher
        from spacy.schemas import validate_token_pattern

        if len(steps) > MAX_STEPS:
            raise InputError(f"a token pattern may have at most {MAX_STEPS} steps.", field="pattern")
        steps = [{name.upper(): test for name, test in step.items()} for step in steps]
        if missing := _NEEDS_A_MODEL.intersection(name for step in steps for name in step):
            cause = f"{min(missing)} needs a trained model. Use TEXT, LOWER, SHAPE, LENGTH or a flag such as LIKE_NUM."
            raise InputError(cause, field="pattern")
        self._repeats = [step.pop("OP", "") for step in steps]
        faults = [f"“{op}” is not an OP" for op in self._repeats if not _REPEAT.fullmatch(str(op))]
        if faults := faults or validate_token_pattern(steps):
            raise InputError(f"this is not a valid token pattern: {faults[0]}.", field="pattern")
        self._expressions = [_take_expressions(step) for step in steps]
        self._matcher = Matcher(_language().vocab)
        for number, step in enumerate(steps):
            self._matcher.add(f"step {number}", [[step]])
        self._numbers = {_language().vocab.strings[f"step {number}"]: number for number in range(len(steps))}

    def find(self, text: str) -> Iterator[tuple[int, int, dict[str, tuple[int, int]]]]:
        tokens = _tokens(text)
        deadline = monotonic() + time_limit(text)
        satisfied = [0] * len(tokens)
        for key, at, _ in self._matcher(tokens):
            number = self._numbers[key]
            if all(
                expression.search(getattr(tokens[at], attribute), timeout=max(deadline - monotonic(), 0.001))
                for attribute, expression in self._expressions[number]
            ):
                satisfied[at] |= 1 << number
        letters = {steps: chr(0x100 + place) for place, steps in enumerate(sorted(set(satisfied)))}
        sequence = ""
        for number, repeat in enumerate(self._repeats):
            fitting = "".join(letter for steps, letter in letters.items() if steps >> number & 1)
            sequence += f"[^_{fitting}]" if repeat == "!" else f"[_{fitting}]{repeat}"
        for found in regex.finditer(sequence, "".join(map(letters.__getitem__, satisfied)), timeout=time_limit(text)):
            words = [token for token in tokens[found.start() : found.end()] if not token.is_space]
            if words:
                yield words[0].idx, words[-1].idx + len(words[-1]), {}


def _take_expressions(step: dict[str, Any]) -> list[tuple[str, regex.Pattern[str]]]:
    """Takes the REGEX tests out of a step, since spaCy would run them without a timeout."""
    taken = []
    for name, test in list(step.items()):
        tests = {kind.upper(): value for kind, value in test.items()} if isinstance(test, dict) else {}
        if "REGEX" in tests:
            if name not in _TEXT_OF or not isinstance(tests["REGEX"], str):
                raise InputError(f"REGEX takes one expression, on {', '.join(_TEXT_OF)}.", field="pattern")
            taken.append((_TEXT_OF[name], compile_pattern(tests.pop("REGEX"))))
            step[name] = tests
            if not tests:
                del step[name]
    return taken
