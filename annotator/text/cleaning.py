"""Undoes what a page did to a text: headers, footers, broken lines and broken words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from annotator.text.boundaries import paragraph_bounds
from annotator.text.sections import find_sections

BREAK_HYPHEN = "\ufffe"  # stands for a hyphen at the end of a line, until it is known whether the word has one
EDGE_LINES = 3
PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(?:p(?:[aá]g(?:ina|e)?)?\.?\s*)?\d{1,4}(?:\s*(?:/|de|of)\s*\d{1,4})?[-–\s]*")
# Word's Symbol and Wingdings fonts put these in the private use area.
_SYMBOLS = {
    **dict.fromkeys("\uf0b7\uf0a7\uf0a8\uf0d8\uf076\uf0fc\uf06e\uf09f", "•"),
    **dict(
        zip("\uf0b3\uf0a3\uf0b1\uf0b0\uf0b4\uf0ae\uf0ad\uf0af\uf0bb\uf0d2\uf0e2\uf0d4", "≥≤±°×→↑↓≈®®™", strict=True)
    ),
    **dict(zip("\uf061\uf062\uf067\uf064\uf06b\uf06d\uf044", "αβγδκµΔ", strict=True)),
    **{chr(0xF000 + ord(sign)): sign for sign in " %()*+,-./0123456789:<=>[]"},
}
_TIDY = str.maketrans(
    {**_SYMBOLS, "\xad": "", "\u200b": "", "\ufeff": "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_BROKEN_WORD = re.compile(rf"(?<!\w)(\w++){BREAK_HYPHEN}(?=(\w*))")


def tidy(line: str) -> str:
    """The line with plain spaces, and with ligatures and Word's private symbols turned into ordinary characters."""
    return " ".join(line.translate(_TIDY).split())


def as_text(paragraphs: Iterable[str]) -> str:
    """Joins paragraphs into a clean text, with a blank line between them so that no later step takes two for one."""
    return _mend_words("\n\n".join(filter(None, map(tidy, paragraphs))))


def _mend_words(text: str) -> str:
    """The text's other words show whether a hyphen belongs to a word, and whether its author hyphenates at all."""
    if BREAK_HYPHEN not in text:
        return text
    words = set(re.findall(r"[\w-]+", text.lower()))
    broken = {(first.lower(), second.lower()) for first, second in _BROKEN_WORD.findall(text)}
    hyphenates = sum(first + second in words for first, second in broken) * 4 >= len(broken)

    def mended(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        plain = first.isalpha() and match[2].isalpha() and match[2].islower() and f"{first}-{second}" not in words
        return match[1] if first + second in words or (hyphenates and plain) else f"{match[1]}-"

    return _BROKEN_WORD.sub(mended, text).replace(BREAK_HYPHEN, "-")


def page_furniture(edges: Sequence[Sequence[str]]) -> list[set[str]]:
    """Of the lines at each page's top and bottom, those that are page numbers or recur on many pages."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", tidy(line))

    pages = Counter(key for lines in edges for key in set(map(shape, lines)))
    least = max(2, len(edges) * 0.4)  # odd and even pages may differ
    alone = len(edges) == 1
    return [
        {line for line in lines if pages[shape(line)] >= least or (alone and PAGE_NUMBER.fullmatch(line))}
        for lines in edges
    ]


def is_hard_wrapped(lines: Sequence[str]) -> bool:
    """Whether this is prose cut to a width, and not a list of texts."""
    width = max(map(len, lines), default=0)
    full = [line.rstrip() for line in lines if len(line) > 0.75 * width]
    unfinished = sum(not line.endswith((".", "?", "!")) for line in full)
    stops = sum(bool(re.search(r"[a-z)]\.(\s+[A-Z]|\s*$)", line)) for line in lines)
    return 50 < width < 140 and unfinished > max(2, len(lines) * 0.4) and stops > len(lines) * 0.15


def clean_pages(text: str) -> str:
    """Takes headers, footers and line wraps out of text that came from a PDF. Form feeds may part its pages."""
    pages = [page.strip().splitlines() for page in text.split("\f") if page.strip()]
    text = "\n".join(
        "\n".join(line for line in page if line not in unwanted).strip()
        for page, unwanted in zip(pages, _unwanted_lines(pages), strict=True)
    )
    bounds = paragraph_bounds(text, [section.start for section in find_sections(text)])
    return as_text(re.sub(r"(?<=\w)-[ ]*\n\s*", BREAK_HYPHEN, text[start:end]) for start, end in bounds)


def furniture_bounds(text: str) -> Iterator[tuple[int, int]]:
    """Where the lines are that `clean_pages` takes out, for a text that cannot change because it has spans."""
    pages = [page for page in re.finditer(r"[^\f]+", text) if page[0].strip()]
    for page, unwanted in zip(pages, _unwanted_lines([page[0].splitlines() for page in pages]), strict=True):
        for line in re.finditer(r"[^\r\n]+", page[0]) if unwanted else ():
            if line[0] in unwanted:
                yield page.start() + line.start(), page.start() + line.end()


def _unwanted_lines(pages: Sequence[Sequence[str]]) -> list[set[str]]:
    """Each page's header, footer and page number."""
    filled = [[line for line in page if line.strip()] for page in pages]
    recurring = page_furniture([page[:EDGE_LINES] + page[-EDGE_LINES:] if len(pages) > 1 else [] for page in filled])
    return [own | set(filter(_is_page_count, page)) for own, page in zip(recurring, filled, strict=True)]


def _is_page_count(line: str) -> bool:
    """ "3 de 9" is never anything else, but a bare number may be a table's cell."""
    return len(line) < 200 and bool(PAGE_NUMBER.fullmatch(line.strip()) and re.search(r"[A-Za-z]", line))
