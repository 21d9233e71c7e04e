"""The committed .mo files are what users get. After changing a marked string, run `make translations`."""

import gettext
import re
from pathlib import Path

import pytest
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
MARKED = re.compile(r"""\b(?:_|n?gettext|gettext_noop)\(\s*u?(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')""")
PLACES = re.compile(r"\{\w+\}|%\(\w+\)s|%s")


def sources(domain):
    if domain == "djangojs":
        return [path.read_text("utf-8") for path in (ROOT / "static/workspace").rglob("*.js")]
    code = [path.read_text("utf-8") for room in ("annotator", "curation") for path in (ROOT / room).rglob("*.py")]
    return code + [templatize(path.read_text("utf-8")) for path in (ROOT / "templates").rglob("*.html")]


@pytest.mark.parametrize("domain", ["django", "djangojs"])
def test_every_marked_string_has_a_translation_with_the_same_blanks(domain):
    catalog = gettext.translation(domain, ROOT / "annotator/locale", ["es"])._catalog
    marked = {(one or other).replace("\\'", "'") for source in sources(domain) for one, other in MARKED.findall(source)}
    spanish = {english: catalog.get(english) or catalog.get((english, 0)) for english in marked}
    assert len(marked) > 40
    assert [english for english in marked if not spanish[english]] == []
    assert [english for english in marked if {*PLACES.findall(english)} != {*PLACES.findall(spanish[english])}] == []
