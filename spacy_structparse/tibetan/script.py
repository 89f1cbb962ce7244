"""The Tibetan script: its letters and marks, and cutting a text into units.

A unit is a syllable, a number or a foreign word. Everything between two units is one gap.
"""

import re
import unicodedata
from functools import lru_cache

LETTER = "[\u0f00\u0f18\u0f19\u0f35\u0f37\u0f39\u0f3e-\u0fbc]"
TIBETAN = re.compile(LETTER)
SYLLABLE = re.compile(f"{LETTER}+")
TSHEG, TSHEGS = "་", "་༌"
SHADS = "།༎༏༐༑༒༔༈"
HEAD_MARKS = "༁༂༃༄༅༆༇༉༊࿐࿑࿓࿔"
SPACE = "[\\s\u200b]"
LINE_BREAK = r"(?:\r\n?+|[\n\f\x85\u2028\u2029])"

# Not white space, Tibetan, or the punctuation and symbols of ASCII, Latin-1, Unicode and CJK.
_FOREIGN_LETTER = (
    r"[^\s\x00-/:-@\[-`{-\xbf\u0f00-\u0fff\u2000-\u2bff\u3000-\u303f\ufe00-\ufeff"
    r"\uff00-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65]"
)
FOREIGN = f"[༠-༳]+|{_FOREIGN_LETTER}+(?:[-.,:/'’]{_FOREIGN_LETTER}+)*"
_LEAF = r"(?:F\.)?\d{1,4}x?[.་]?(?:[abAB]|[ནབ]་?)(?:\.?\d{1,2})?"
# What editors put into e-texts. Each starts with a fixed character, which keeps the search quick.
FOLIO = "|".join(
    [
        rf"\[(?:{_LEAF}|\d{{1,4}})\]",  # [4b], [F.275.a], [355xa.1]
        rf"༼{_LEAF}༽",
        r"@\d{3}[AB]",
        r"〔\d{1,4}〕(?: [-\w]{1,40}\.(?:tiff?|jpe?g|png))?",  # With the name of the page's scan.
        r"\{D\d[-\w]{0,8}\}",  # A text's number in the Derge canon.
        "#(?<=[་།]#)",  # The place of a note.
    ]
)
# A number on a line of its own, in the middle of a clause.
_PAGE_NUMBER = r"(?<=་.)\s{0,9}[-–— ]{0,9}\d{1,4}[-–— ]{0,9}(?=[\r\n])"
PAGE_MARK = re.compile(rf"{FOLIO}|\n{_PAGE_NUMBER}|\r{_PAGE_NUMBER}", re.S)
HIDDEN = "\x00"  # Stands in for each character of a page mark.

# Particles that are written as a part of the syllable before them.
AFFIXES = re.compile(f"(?<={LETTER})(?:(?:འིས?|འོ|འམ|འང){{1,3}}|ར|ས)$")

_UNIT = re.compile(f"({LETTER}+|{FOREIGN})")
_WORD = re.compile(f"{LETTER}+(?:[{TSHEGS}]+{LETTER}+)*|{FOREIGN}")
# Common letters, which have no other spelling.
_PLAIN = re.compile("(?:[ཀ-གང-ཌཎ-དན-བམ-ཛཝ-ཨིེོུྐ-ྒྔ-ྜྞ-ྡྣ-ྦྨ-ྫྭ-ྸ]++་?+)++")
_EMPHASIS = re.compile("[\u0f35\u0f37]")
_PREFIX_AND_ROOT = re.compile("(?:^|(?<=་))[གདབམའ][ཀ-ཨ]$")
_OPEN = re.compile("(?:[\u0f71-\u0f7d\u0f90-\u0fbc]|(?:^|་)[ཀ-ཬ])$")


def split_syllables(text: str) -> list[str]:
    """Gaps and units in turn, from a gap to a gap. Together they are as long as the text."""
    return _UNIT.split(hide_page_marks(text))


def split_words(text: str, tokens: list[tuple[int, int]]) -> list[str]:
    """The same, with as many syllables in a unit as share one of these token ranges."""
    text = hide_page_marks(text)
    cuts = [
        0,
        *(at for token in tokens for word in _WORD.finditer(text, *token) for at in word.span()),
    ]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def hide_page_marks(text: str) -> str:
    """With each of their characters as `HIDDEN`, so that offsets still hold."""
    return PAGE_MARK.sub(lambda match: HIDDEN * len(match[0]), text)


@lru_cache(maxsize=100_000)
def normalise(word: str) -> str:
    """A word's units, decomposed, with one plain tsheg between them and none at the end."""
    if _PLAIN.fullmatch(word):
        return word.removesuffix(TSHEG)
    if not TIBETAN.search(word) or not (units := split_syllables(word)[1::2]):
        return word.lower()
    return _EMPHASIS.sub("", unicodedata.normalize("NFKD", TSHEG.join(units))).lower()


def without_affix(stem: str) -> str:
    """How a stem is spelt alone. It gets back any final འ that its affix displaced."""
    return stem + "འ" if _PREFIX_AND_ROOT.search(stem) else stem


def takes_affix(stem: str) -> bool:
    """Whether it can end in a vowel."""
    return bool(_OPEN.search(stem) or _PREFIX_AND_ROOT.search(stem))
