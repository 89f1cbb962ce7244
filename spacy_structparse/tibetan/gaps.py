"""What the marks and spaces between two units mean."""

import re
from enum import IntEnum
from typing import NamedTuple

from .script import HEAD_MARKS, HIDDEN, LINE_BREAK, SHADS, SPACE, TSHEGS

_CLOSERS, _OPENERS = re.escape("”’»)]}༽༻》〉」』）】"), "“‘«([{༼༺《〈「『（【"
# A straight quote closes, unless it has a space before it and none after.
_CLOSER = f"[{_CLOSERS}>]|(?<!{SPACE})[\"']|[\"'](?={SPACE})"
_TO_LAST_ENDING = re.compile(
    f"(?:.*(?:[{TSHEGS}{SHADS}.?!。？！…,;:，、；：]|{_CLOSER}))?{SPACE}*", re.S
)
_BEFORE_HEAD_MARK = re.compile(f"[^{HEAD_MARKS}]*")
_BLANK_LINE = re.compile(rf"{LINE_BREAK}[^\S\r\n]*+{LINE_BREAK}|\u2029")
_TO_LAST_LINE = re.compile(f".*{LINE_BREAK}{SPACE}*", re.S)
_CARRIED_OVER = re.compile(f"(?:[\\s{HIDDEN}]*+[{SHADS}{_CLOSERS}])+{SPACE}*")
# After a tsheg, a page mark or a new line is no pause.
_LAYOUT = f"(?=[ \t]*+(?:{HIDDEN}|{LINE_BREAK}))[\\s{HIDDEN}]++"
_NO_PAUSE = re.compile(f"(?<=[{TSHEGS}]){_LAYOUT}|{HIDDEN}")
_NEW_LEAF = f"[{HEAD_MARKS}]++[\\s{SHADS}{HIDDEN}]*+"
_JOINT = re.compile(f"{HIDDEN}*+[{TSHEGS}]++(?:{_LAYOUT}(?:{_NEW_LEAF})?)?")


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


class Break(IntEnum):
    NONE = 0
    LINE = 1
    BLANK_LINE = 2


class Gap(NamedTuple):
    pause: int
    pause_after_bare: int  # After ཀ, ག or ཤ, where a space stands for the first shad.
    stop: int
    line_break: int
    turns_page: bool  # It has a page mark, or a shad that is carried over to the next line.
    joins: bool  # It can lie inside a word.
    closes: bool  # It has a closing quote or bracket.
    opens: bool
    quotes: bool
    cut: int  # Where in the gap the next sentence would start.


def read_gap(gap: str) -> Gap:
    """What a gap means, however it is spelled and spaced."""
    ending = gap[: _match_end(_BEFORE_HEAD_MARK, gap)]
    plain = _NO_PAUSE.sub("", ending)
    shads = sum(map(plain.count, SHADS + "༎")) + bool(re.match(r"\.(?!\.)", plain))
    spaced = re.search(SPACE, plain) is not None
    if shads:
        pause = _shad_pause(shads)
    elif plain.startswith(tuple(TSHEGS)):
        pause = Pause.TSHEG_SPACE if spaced else Pause.TSHEG
    else:
        pause = Pause.SPACE if spaced else Pause.NONE
    hides_shad = re.match(f"(?:{_CLOSER})*{SPACE}", plain)

    if re.search("[。？！]", plain) or (spaced and re.search("[?!]", plain)):
        stop = Stop.MARK
    else:
        stop = Stop.PERIOD if spaced and re.search(r"(?<!\.)\.(?!\.)", plain) else Stop.NONE
    last_line = _match_end(_TO_LAST_LINE, gap)
    carried_over = last_line and _match_end(_CARRIED_OVER, gap, last_line)
    cut = carried_over or last_line or _match_end(_TO_LAST_ENDING, ending)
    return Gap(
        pause=pause,
        pause_after_bare=_shad_pause(shads + 1) if hides_shad else pause,
        stop=stop,
        line_break=Break.BLANK_LINE if _BLANK_LINE.search(gap) else Break(last_line > 0),
        turns_page=HIDDEN in gap or carried_over > 0,
        joins=_JOINT.fullmatch(gap) is not None,
        closes=re.search(_CLOSER, gap[:cut]) is not None,
        opens=any(mark in _OPENERS or mark in "\"'" for mark in gap[cut:]),
        quotes=any(mark in "”’»」』\"'" for mark in gap),
        cut=cut,
    )


def _shad_pause(shads: int) -> Pause:
    return Pause(min(Pause.SHAD + shads - 1, Pause.MORE_SHADS))


def _match_end(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    return match.end() if (match := pattern.match(text, start)) else 0
