"""What writing systems other than the Latin, Greek and Cyrillic need, as parts of regular expressions.

`static/workspace/text/words.js` says the same for the browser.
"""

import re
import unicodedata
from functools import cache
from itertools import groupby


def _marks(*blocks: tuple[int, int]) -> str:
    codes = [code for first, last in blocks for code in range(first, last + 1) if _is_mark(code)]
    runs = ([code for _, code in run] for _, run in groupby(enumerate(codes), lambda one: one[1] - one[0]))
    return "".join(f"{chr(run[0])}-{chr(run[-1])}" for run in runs)


def _is_mark(code: int) -> bool:
    return unicodedata.category(chr(code))[0] == "M"


# The constants in this block go between square brackets.
# Kana and Han characters, with their half-width forms and the radicals that PDFs have in their place.
CJK = "\u2e80-\u2fd5\u3005-\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff"
CJK += "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
THAI = "\u0e01-\u0e3a\u0e40-\u0e4e"
# The scripts that put no spaces between words: also Lao, Myanmar and Khmer.
UNSPACED = f"{CJK}{THAI}\u0e81-\u0ece\u0edc-\u0edf\u1000-\u103f\u1050-\u108f\u1780-\u17d3"
# Their punctuation and digits, and the full-width forms that stand among their letters.
UNSPACED_SIGNS = "\u0e3f\u0e4f-\u0e5b\u0ed0-\u0ed9\u1040-\u104f\u1090-\u109f\u17d4-\u17f9"
UNSPACED_SIGNS += "\u3001-\u303f\u30a0\u30fb\uff01-\uff65"
# Marks that spell: the vowels and tones of South and Southeast Asia, and the voicing of kana. काम is not कम.
SPELLING_MARKS = _marks((0x900, 0x109F), (0x1700, 0x1AAF), (0x1B00, 0x1C4F), (0xA800, 0xABFF)) + "\u3099\u309a"
# Hebrew's and Arabic's vowel points, which most texts leave out, and the stroke that stretches an Arabic word.
POINTS = _marks((0x590, 0x6FF)) + "\u0640"
MARKS = SPELLING_MARKS + POINTS
FULL_STOPS = "。｡！？।॥؟۔။។።"  # and the like, which never mark an abbreviation
# Thai's and Lao's vowels that stand before their consonant, and Khmer's sign that stacks the next one.
_LEADING = "\u0e40-\u0e44\u0ec0-\u0ec4\u17d2"
# Their vowels that stand after it; small kana and the long vowel; and the selectors of a Han character's variant.
_TRAILING = SPELLING_MARKS + "\u0e30\u0e32\u0e33\u0e45\u0eb0\u0eb2\u0eb3ぁぃぅぇぉゃゅょァィゥェォャュョーｧ-ｮｰﾞﾟ"
_TRAILING += "\U000e0100-\U000e01ef"

# Where no spaces tell the words, each character with what cannot be parted from it counts as one.
CHARACTER = f"[{UNSPACED}](?:[{_TRAILING}]|(?<=[{_LEADING}])[{UNSPACED}])*"
IN_A_CHARACTER = f"(?:(?<=[{UNSPACED}])[{_TRAILING}]|(?<=[{_LEADING}])[{UNSPACED}])"  # matches at such a place

# Anything but Europe's letters, signs, ligatures, mathematics and emoji.
_BEYOND_EUROPE = re.compile("[^\x00-\u058f\u1d00-\u2e7f\ufb00-\ufb06\U0001d400-\U0001ffff]")


def has_other_scripts(text: str) -> bool:
    """A quick test. Nothing in this module bears on a text that fails it."""
    return not text.isascii() and _BEYOND_EUROPE.search(text) is not None


@cache
def characters() -> re.Pattern[str]:
    return re.compile(CHARACTER)


def set_apart(text: str) -> str:
    """The text with spaces around each character of a script that has none."""
    return characters().sub(r" \g<0> ", text) if has_other_scripts(text) else text


def word_count(text: str) -> int:
    """What stands between spaces. Where a script has none, its characters count, as in a word processor."""
    return len(set_apart(text).split())
