"""Converts between code points and the other ways in which files count characters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable

from annotator.text.span import Span


class Counting:
    """Offsets in a file that gives some characters a width other than one."""

    def __init__(self, widths: Iterable[tuple[int, int]], first: int = 0) -> None:
        self.points, self.units = [0], [first]  # the same positions, just after each such character
        for position, width in widths:
            self.units.append(self.units[-1] + position - self.points[-1] + width)
            self.points.append(position + 1)
        self.is_plain = self.units == [0]  # the same as code points

    def to_units(self, point: int) -> int:
        index = bisect_right(self.points, point) - 1
        return self.units[index] + point - self.points[index]

    def to_point(self, unit: int) -> int:
        """An offset inside a wide character goes to that character's end."""
        index = bisect_left(self.units, unit)
        if index < len(self.units) and self.units[index] == unit:
            return self.points[index]
        if index == 0:
            return unit
        point = self.points[index - 1] + unit - self.units[index - 1]
        return min(point, self.points[index]) if index < len(self.points) else point

    def read(self, span: Span) -> Span:
        """A file's span, in code points."""
        return span if self.is_plain else moved(span, self.to_point)

    def written(self, span: Span) -> Span:
        """A span in the file's units."""
        return span if self.is_plain else moved(span, self.to_units)


def moved(span: Span, move: Callable[[int], int]) -> Span:
    fragments = tuple((move(start), move(end)) for start, end in span.fragments)
    return span.replace(start=move(span.start), end=move(span.end), fragments=fragments)


def _counting(text: str, pattern: str, width: int) -> Counting:
    return Counting((match.start(), width) for match in re.finditer(pattern, text))


def utf16(text: str) -> Counting:
    """As Java and JavaScript count."""
    return _counting("" if text.isascii() else text, "[\U00010000-\U0010ffff]", 2)


def utf8(text: str) -> Counting:
    return Counting((match.start(), len(match[0].encode())) for match in re.finditer(r"[^\x00-\x7f]", text))


# How offsets come to miss their quotes, most common first.
MISCOUNTS: dict[str, Callable[[str], Counting]] = {
    "UTF-16 units": utf16,
    "bytes": utf8,
    "Windows line ends as one character": lambda text: _counting(text, "\r(?=\n)", 0),
    "line ends as two characters": lambda text: _counting(text, "(?<!\r)\n", 2),
    "a letter and its accent as one character": lambda text: _counting(text, "[\u0300-\u036f]", 0),
    "from 1, or a byte order mark": lambda text: Counting((), first=1),
}
