"""Long e-texts: where they may be cut, and taking the layout out of their text."""

import re

from .gaps import read_gap
from .grammar import Ending, read_ending
from .script import (
    HEAD_MARKS,
    HIDDEN,
    LETTER,
    LINE_BREAK,
    SHADS,
    TSHEGS,
    hide_page_marks,
    split_syllables,
)

_QUOTATIVE = "ཞེས|ཅེས|ཤེས|ཟེར"
# Places to cut a long text, best first. The last syllable is a final particle or a copula.
_NEXT = f"[{SHADS}\\s]*+(?!{_QUOTATIVE})(?={LETTER})"
SURE_END = re.compile(f"(?:[{TSHEGS}](?:[གངདནབམརལསཏ]ོ|རེད|ཡིན|ཡོད)|འོ)[{TSHEGS}]?[{SHADS}]{_NEXT}")
PAUSE = re.compile(f"(?<![{SHADS}\\s])[{SHADS}]{_NEXT}")
SYLLABLE_END = re.compile(f"[{TSHEGS}](?={LETTER})")

CONTEXT = 80  # Characters, which is more than a page mark has.
_OPEN_MARK = re.compile(r"[\[〔༼{@][^\]〕༽}]*$")
# Lines join without a space after a tsheg, and before a shad.
_WRAP = re.compile(f"(?<=[{TSHEGS}])[ \t]*+{LINE_BREAK}\\s*+|(?<!\\s){LINE_BREAK}++(?=[{SHADS}])")
_NEW_LEAF = re.compile(
    f"(?<=[{TSHEGS}])[ \t{HIDDEN}]*+[\r\n][\\s{HIDDEN}]*+[{HEAD_MARKS}]++[\\s{SHADS}{HIDDEN}]*+"
)
_MARK_AND_SPACE = re.compile(f"(?:(?<=[{TSHEGS}])\\s*+|(?<=\\s)){HIDDEN}[\\s{HIDDEN}]*+")


def may_be_page_break(text: str, start: int, end: int) -> bool:
    """Whether the blank line between these offsets could lie inside a sentence."""
    low = max(start - CONTEXT, 0)
    near = hide_page_marks(text[low : end + CONTEXT])
    before, after = near[: start - low], near[start - low :]
    (*earlier, closing), (opening, *later) = split_syllables(before), split_syllables(after)
    gap = read_gap(closing + opening)
    ending = read_ending(*["", "", *earlier[1::2]][-2:])
    return (
        gap.joins
        or gap.turns_page
        or ending not in (Ending.OPEN, Ending.FINAL)
        or bool(later and re.match(_QUOTATIVE, later[0]))
        or (len(after) < CONTEXT and bool(_OPEN_MARK.search(after)))
    )


def on_one_line(text: str) -> str:
    """A wrapped line is joined up. Other line breaks become spaces."""
    lines = (line.strip() for line in _WRAP.sub("", text).splitlines())
    return " ".join(filter(None, lines))


def without_page_marks(text: str) -> str:
    """Nor the head mark of a leaf that starts inside a clause."""
    text = _NEW_LEAF.sub("", hide_page_marks(text))
    return _MARK_AND_SPACE.sub("", text).replace(HIDDEN, "")
