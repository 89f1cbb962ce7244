"""Putting back the spacing that a treebank leaves out."""

import re
from collections.abc import Sequence

from ..trees.treebank import CLOSING_QUOTE, OPENING_QUOTE

_JOINS_PREVIOUS = re.compile(r"[.,;:!?%)\]}…”’»]+|n['’]t|['’](s|re|ve|ll|d|m)", re.I)
_JOINS_NEXT = re.compile(r"[(\[{$£€“‘«¿¡]")
_JOINS_BOTH = {"/", "–", "—"}
_SPLIT_WORDS = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")}
# Han, kana and their punctuation, which are written without spaces.
_UNSPACED = re.compile(r"[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]")


def guess_spaces(words: Sequence[str], tags: Sequence[str]) -> list[bool]:
    """Whether a space follows each word of a sentence."""
    spaces = [True] * len(words)
    in_quotes = False
    for i, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if word == '"' and tag not in (OPENING_QUOTE, CLOSING_QUOTE):
            in_quotes = not in_quotes
            tag = OPENING_QUOTE if in_quotes else CLOSING_QUOTE
        infix = tag == "HYPH" or word in _JOINS_BOTH or (word == "-" and tag == "SYM")
        if i and (
            infix
            or tag in (CLOSING_QUOTE, "POS")
            or (tag != OPENING_QUOTE and _JOINS_PREVIOUS.fullmatch(word))
            or (words[i - 1].lower(), word.lower()) in _SPLIT_WORDS
            or _UNSPACED.match(word)
        ):
            spaces[i - 1] = False
        opens = tag == OPENING_QUOTE or _JOINS_NEXT.fullmatch(word)
        if ((infix or opens) and i < len(words) - 1) or _UNSPACED.match(word[-1]):
            spaces[i] = False
    return spaces
