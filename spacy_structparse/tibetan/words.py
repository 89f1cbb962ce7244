"""Cutting a text into tokens, by rule or by the network's word labels. No character is lost."""

import re
from itertools import accumulate, pairwise

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..neural.ragged import Ints
from .clauses import Clauses
from .labels import ENDS_IN_AFFIX, STARTS_WORD
from .script import AFFIX, FOLIO, FOREIGN, LETTER, TSHEGS

# As in spaCy, a token takes one following space, and other white space is a token of its own.
_PIECE = re.compile(f"(?:{LETTER}+[{TSHEGS}]*|{FOLIO}|{FOREIGN}|\\S) ?|\\s+")
_JOINT = re.compile(f"(?:(?<={LETTER}[{TSHEGS}])|(?<={LETTER}[{TSHEGS}]{{2}})){LETTER}")


def cut_syllables(text: str) -> list[str]:
    """Syllables with their tshegs, numbers, foreign words, single marks and white space."""
    return _PIECE.findall(text)


def cut_words(text: str, clauses: Clauses, labels: Ints) -> list[str]:
    """The same, but with the syllables of a word joined, and affixed particles cut off."""
    cuts = set(accumulate(map(len, cut_syllables(text)), initial=0))
    cuts -= {
        at for at in clauses.starts[labels & STARTS_WORD == 0].tolist() if _JOINT.match(text, at)
    }
    with_affix = np.column_stack([clauses.starts, clauses.ends])[labels & ENDS_IN_AFFIX > 0]
    cuts |= {affix.start() for unit in with_affix.tolist() if (affix := AFFIX.search(text, *unit))}
    return [text[start:end] for start, end in pairwise(sorted(cuts))]


def make_doc(vocab: Vocab, pieces: list[str]) -> Doc:
    words = [piece.rstrip(" ") if piece.strip() else piece for piece in pieces]
    spaces = [len(word) < len(piece) for word, piece in zip(words, pieces, strict=True)]
    return Doc(vocab, words=words, spaces=spaces)
