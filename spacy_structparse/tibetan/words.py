"""Cutting a text into tokens, by rule or by the network's word labels. No character is lost."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..neural.ragged import Bools, Ints, preceding, ranges
from .clauses import Clauses
from .labels import ENDS_IN_AFFIX, STARTS_WORD
from .script import AFFIXES, FOLIO, FOREIGN, LETTER, TSHEGS

# As in spaCy, a token takes one following space, and other white space is a token of its own.
_TOKEN = re.compile(f"(?:{LETTER}+[{TSHEGS}]*|{FOLIO}|{FOREIGN}|\\S) ?|\\s+")
_AFFIX = re.compile("འིས|འ.|.")


class Words(NamedTuple):
    """The tokens of some texts that lie end to end."""

    texts: list[str]  # Each with any space after it.
    starts: Ints
    units: Ints  # The unit that each starts with, or -1.
    is_affix: Bools


def cut_syllables(text: str) -> list[str]:
    """Syllables with their tshegs, numbers, foreign words, single marks and white space."""
    return _TOKEN.findall(text)


def cut_words(texts: list[str], clauses: Clauses | None, labels: Ints) -> Words:
    """The same, but with the syllables of a word joined, and affixed particles cut off.

    A word that runs over a line or a page holds that break.
    """
    text = "".join(texts)
    sizes = [len(token) for own in texts for token in cut_syllables(own)]
    is_cut, is_affix = np.zeros((2, len(text) + 1), dtype=bool)
    is_cut[np.cumsum([0, *sizes])] = True
    unit_at = np.full(len(is_cut), -1)
    if clauses is not None:
        starts, ends = clauses.units.starts, clauses.units.ends
        is_inside = labels & STARTS_WORD == 0
        gap_starts = preceding(ends)[is_inside]
        is_cut[ranges(gap_starts, starts[is_inside] - gap_starts + 1)] = False
        has_affix = labels & ENDS_IN_AFFIX > 0
        for start, end in zip(starts[has_affix].tolist(), ends[has_affix].tolist(), strict=True):
            if affixes := AFFIXES.search(text, start, end):
                for affix in _AFFIX.finditer(text, affixes.start(), end):
                    is_affix[affix.start()] = True
        unit_at[starts] = np.arange(len(starts))
    cuts = (is_cut | is_affix).nonzero()[0]
    tokens = [text[start:end] for start, end in pairwise(cuts.tolist())]
    return Words(tokens, cuts[:-1], unit_at[cuts[:-1]], is_affix[cuts[:-1]])


def make_doc(vocab: Vocab, tokens: list[str]) -> Doc:
    words = [token.rstrip(" ") if token.strip() else token for token in tokens]
    spaces = [len(word) < len(token) for word, token in zip(words, tokens, strict=True)]
    return Doc(vocab, words=words, spaces=spaces)
