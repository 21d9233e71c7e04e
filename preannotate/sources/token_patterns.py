"""spaCy's token patterns.

spaCy cuts the text and tests single tokens, but its Matcher cannot be interrupted. So each token becomes one character
that says which steps it satisfies, and a regular expression with a timeout finds the sequences.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from time import monotonic
from typing import Any

import regex

from annotator.errors import InputError
from preannotate.sources import SourceError
from preannotate.sources.patterns import Place, compile_pattern, in_time

MAX_STEPS = 50
_FLAGS = "IS_ALPHA IS_ASCII IS_DIGIT IS_LOWER IS_UPPER IS_TITLE IS_PUNCT IS_SPACE IS_STOP IS_BRACKET IS_QUOTE"
_FLAGS += " IS_LEFT_PUNCT IS_RIGHT_PUNCT IS_CURRENCY LIKE_NUM LIKE_URL LIKE_EMAIL SPACY"
_TEXT_OF = {"TEXT": "text", "ORTH": "text", "LOWER": "lower_", "NORM": "norm_", "SHAPE": "shape_"}
_KINDS = {str: "a text in quotes", int: "a whole number", bool: "true or false"}
_OPERATORS = {str: "REGEX|FUZZY[1-9]?", int: "[=!<>]=|[<>]"}
_REPEAT = regex.compile(r"[?+*!]?|\{(\d{1,3}(,\d{0,3})?|,\d{1,3})\}")


@cache
def _language() -> Any:
    import spacy

    return spacy.blank("en")


@lru_cache(256)
def _tokens(text: str) -> Any:
    return _language().tokenizer(text)


class TokenPattern:
    """Finds runs of tokens that satisfy a pattern's steps, within a time limit."""

    def __init__(self, steps: Sequence[dict[str, Any]], ignore_case: bool = False) -> None:
        """Checks the steps without spaCy, which the web process must not load."""
        if len(steps) > MAX_STEPS:
            raise InputError(f"a token pattern may have at most {MAX_STEPS} steps.", field="pattern")
        self._steps = [{name.upper(): test for name, test in step.items()} for step in steps]
        self._repeats = [str(step.pop("OP", "")) for step in self._steps]
        for number, (step, repeat) in enumerate(zip(self._steps, self._repeats, strict=True), 1):
            if fault := next(_faults(step, repeat), None):
                raise InputError(f"token {number}: {fault}.", field="pattern")
        self._expressions = [_take_expressions(step, ignore_case) for step in self._steps]
        if ignore_case:
            for step in self._steps:
                _ignore_case(step)

    @cached_property
    def _matcher(self) -> Any:
        from spacy.matcher import Matcher

        matcher = Matcher(_language().vocab)
        for number, step in enumerate(self._steps):
            try:
                matcher.add(number + 1, [[step]])
            except ValueError as error:
                raise SourceError(f"spaCy does not accept token {number + 1}: {error}") from None
        return matcher

    def find(self, text: str) -> list[Place]:
        tokens = _tokens(text)
        hits = self._matcher(tokens)
        matches = in_time(lambda timeout: self._sequences(tokens, hits, monotonic() + timeout), text)
        runs = ([token for token in tokens[found.start() : found.end()] if not token.is_space] for found in matches)
        return [(words[0].idx, words[-1].idx + len(words[-1]), {}) for words in runs if words]

    def _sequences(self, tokens: Any, hits: list[tuple[int, int, int]], deadline: float) -> list[regex.Match[str]]:
        def left() -> float:
            if (seconds := deadline - monotonic()) <= 0:
                raise TimeoutError
            return seconds

        satisfied = [0] * len(tokens)
        for key, at, _ in hits:
            number = key - 1
            if all(
                expression.search(getattr(tokens[at], attribute), timeout=left())
                for attribute, expression in self._expressions[number]
            ):
                satisfied[at] |= 1 << number
        letters = {steps: chr(0x100 + place) for place, steps in enumerate(sorted(set(satisfied)))}
        sequence = ""
        for number, repeat in enumerate(self._repeats):
            fitting = "".join(letter for steps, letter in letters.items() if steps >> number & 1)
            sequence += f"[^_{fitting}]" if repeat == "!" else f"[_{fitting}]{repeat}"
        return list(regex.finditer(sequence, "".join(map(letters.__getitem__, satisfied)), timeout=left()))


def _faults(step: dict[str, Any], repeat: str) -> Iterator[str]:
    counts = [int(number) for number in regex.findall(r"\d{1,3}", repeat)]
    if not _REPEAT.fullmatch(repeat) or counts != sorted(counts):
        yield f"“{repeat}” is no OP. Use ?, *, +, ! or a count such as {{1,3}}"
    for name, test in step.items():
        kind = str if name in _TEXT_OF else int if name == "LENGTH" else bool if name in _FLAGS.split() else None
        if kind is None:
            yield f"{name} is unknown or needs a trained model. Use TEXT, LOWER, SHAPE or a flag such as LIKE_NUM"
        elif not isinstance(test, dict) or kind is bool:
            if type(test) is not kind:
                yield f"{name} takes {_KINDS[kind]}"
        else:
            for operator, value in test.items():
                if operator.upper() in ("IN", "NOT_IN"):
                    if not isinstance(value, list) or any(type(one) is not kind for one in value):
                        yield f"{operator} takes a list, each item {_KINDS[kind]}"
                elif not regex.fullmatch(_OPERATORS[kind], operator.upper()) or type(value) is not kind:
                    yield f"{name} cannot be tested with {operator} and that value"


def _ignore_case(step: dict[str, Any]) -> None:
    """Has a step test the word in small letters. One that tests both LOWER and TEXT means the difference."""
    if name := next((name for name in ("LOWER", "TEXT", "ORTH") if name in step), None):
        step["LOWER"] = _lowered(step.pop(name))


def _lowered(test: Any) -> Any:
    if isinstance(test, dict):
        return {operator: _lowered(value) for operator, value in test.items()}
    return test.lower() if isinstance(test, str) else [word.lower() for word in test]


def _take_expressions(step: dict[str, Any], ignore_case: bool) -> list[tuple[str, regex.Pattern[str]]]:
    """Takes the REGEX tests out of a step, since spaCy would run them without a timeout."""
    taken = []
    for name, test in list(step.items()):
        if isinstance(test, dict):
            step[name] = {operator.upper(): value for operator, value in test.items()}
            if "REGEX" in step[name]:
                taken.append((_TEXT_OF[name], compile_pattern(step[name].pop("REGEX"), ignore_case)))
            if not step[name]:
                del step[name]
    return taken
