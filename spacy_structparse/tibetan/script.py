"""The Tibetan script: syllables, and what the marks in the gaps between them mean.

A unit is a syllable, a number or a foreign word. Everything between two units is one gap.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

LETTER = "[\u0f00\u0f18\u0f19\u0f35\u0f37\u0f39\u0f3e-\u0fbc]"
TIBETAN = re.compile(LETTER)
TSHEGS = "་༌"
SHADS = "།༎༏༐༑༔༈"
HEAD_MARKS = "༁༂༃༄༅༆༇༉༊࿐࿑࿓࿔"
SPACE = "[\\s\u200b]"

# Not white space, Tibetan, or the punctuation and symbols of ASCII, Latin-1, Unicode and CJK.
_FOREIGN_LETTER = (
    r"[^\s\x00-/:-@\[-`{-\xbf\u0f00-\u0fff\u2000-\u2bff\u3000-\u303f\ufe00-\ufeff"
    r"\uff00-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65]"
)
FOREIGN = f"[༠-༳]+|{_FOREIGN_LETTER}+(?:[-.,:/'’]{_FOREIGN_LETTER}+)*"
# Such as ༼༤བ༽, [4b], [F.275.a] and [12b.3].
FOLIO = r"[\[༼](?:F\.)?\d{1,4}(?:[.་]?(?:[abAB]|[ནབ]་?)(?:\.?\d{1,2})?)[\]༽]|\[\d{1,4}\]"
AFFIX = re.compile(f"(?<={LETTER})(?:འི(?:ས|འོ)?|འོ|འམ|འང|ར|ས)$")

_UNIT = re.compile(f"({LETTER}+|{FOREIGN})")
_WORD = re.compile(f"{LETTER}+(?:[{TSHEGS}]+{LETTER}+)*|{FOREIGN}")
_FOLIO = re.compile(FOLIO)
_HIDDEN = "\x00"  # Stands in for each character of a folio mark.

_LINE_BREAK = r"(?:\r\n?+|[\n\x85\u2028])"
_TO_BLANK_LINE = re.compile(rf".*(?:{_LINE_BREAK}[^\S\r\n]*{_LINE_BREAK}|\u2029){SPACE}*", re.S)
# Between syllables, a folio mark or a wrapped line is no pause.
_NO_PAUSE = re.compile(f"(?<=[{TSHEGS}])(?:{SPACE}*+{_HIDDEN}+{SPACE}*|{_LINE_BREAK})|{_HIDDEN}")
_CLOSERS, _OPENERS = "”’»)]}༽༻》〉」』）】", "“‘«([{༼༺《〈「『（【"
# A straight quote closes, unless it has a space before it and none after.
_CLOSER = f"[{re.escape(_CLOSERS)}]|(?<!{SPACE})[\"']|[\"'](?={SPACE})"
_TO_LAST_ENDING = re.compile(
    f"(?:.*(?:[{TSHEGS}{SHADS}.?!。？！…,;:，、；：]|{_CLOSER}))?{SPACE}*", re.S
)
_BEFORE_HEAD_MARK = re.compile(f"[^{HEAD_MARKS}]*")


class Pause(IntEnum):
    NONE = 0
    TSHEG = 1
    TSHEG_SPACE = 2
    SPACE = 3
    SHAD = 4
    TWO_SHADS = 5
    MORE_SHADS = 6


class Stop(IntEnum):
    """Marks that end a sentence in other scripts."""

    NONE = 0
    PERIOD = 1
    MARK = 2  # ? ! 。
    BLANK_LINE = 3


class Gap(NamedTuple):
    pause: int
    pause_after_bare: int  # After ཀ, ག or ཤ, where a space stands for the first shad.
    stop: int
    closes: bool  # It has a closing quote or bracket.
    opens: bool
    quotes: bool
    cut: int  # Where in the gap the next sentence would start.


def split_syllables(text: str) -> list[str]:
    """Gaps and units in turn, from a gap to a gap. Together they are as long as the text."""
    return _UNIT.split(_hide_folios(text))


def split_words(text: str, tokens: list[tuple[int, int]]) -> list[str]:
    """The same, with as many syllables in a unit as share one of these token ranges."""
    text = _hide_folios(text)
    cuts = [
        0,
        *(at for token in tokens for word in _WORD.finditer(text, *token) for at in word.span()),
    ]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _hide_folios(text: str) -> str:
    return _FOLIO.sub(lambda match: _HIDDEN * len(match[0]), text)


@lru_cache(maxsize=10_000)
def read_gap(gap: str) -> Gap:
    """What a gap means, however it is spelled and spaced."""
    ending = gap[: _match_end(_BEFORE_HEAD_MARK, gap)]
    plain = _NO_PAUSE.sub("", ending)
    shads = sum(map(plain.count, SHADS)) + bool(re.match(r"\.(?!\.)", plain))
    spaced = re.search(SPACE, plain) is not None
    after_tsheg = plain.startswith(tuple(TSHEGS))
    if shads:
        pause = _shad_pause(shads)
    elif after_tsheg:
        pause = Pause.TSHEG_SPACE if spaced else Pause.TSHEG
    else:
        pause = Pause.SPACE if spaced else Pause.NONE
    hides_shad = re.match(f"(?:{_CLOSER})*{SPACE}", plain)

    if paragraph_end := _match_end(_TO_BLANK_LINE, gap):
        stop = Stop.BLANK_LINE
    elif re.search("[。？！]", plain) or (spaced and re.search("[?!]", plain)):
        stop = Stop.MARK
    else:
        stop = Stop.PERIOD if spaced and re.search(r"(?<!\.)\.(?!\.)", plain) else Stop.NONE
    cut = paragraph_end or _match_end(_TO_LAST_ENDING, ending)
    return Gap(
        pause=pause,
        pause_after_bare=_shad_pause(shads + 1) if hides_shad else pause,
        stop=stop,
        closes=re.search(_CLOSER, gap[:cut]) is not None,
        opens=any(mark in _OPENERS or mark in "\"'" for mark in gap[cut:]),
        quotes=any(mark in "”’»」』\"'" for mark in gap),
        cut=cut,
    )


def _shad_pause(shads: int) -> Pause:
    return Pause(min(Pause.SHAD + shads - 1, Pause.MORE_SHADS))


def _match_end(pattern: re.Pattern[str], text: str) -> int:
    return match.end() if (match := pattern.match(text)) else 0
