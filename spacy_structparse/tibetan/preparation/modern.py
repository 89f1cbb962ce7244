"""The modern corpora of words, each in its own convention."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.vocab import Vocab

from ...docbins import read_docbin
from ...files import read_text
from ..features import Kind, describe
from ..formats import Word
from ..script import AFFIXES, LETTER, SHADS, TIBETAN, TSHEG, takes_affix

_NANHAI_WORD = re.compile(f"{LETTER}+(?:[་༌]{LETTER}+)*[་༌]?|[A-Za-z0-9༠-༩]+|[^\\s\ufeff+-]")


def read_nanhai(file: Path) -> list[Word]:
    """Put back the tshegs between words, and take out the spaces."""
    found = _NANHAI_WORD.findall(read_text(file))
    words = []
    for word, after in zip(found, [*found[1:], ""], strict=True):
        affix = AFFIXES.search("ཀ" + after)
        # ར and ས are also nouns, but an affix cannot follow a closed syllable.
        has_affix = affix and affix[0] == after and (len(after) > 1 or takes_affix(word))
        # The corpus does not show the space that stands for a shad after this one.
        is_final = word.endswith("འདུག") and not describe(after or "ཀ")[0] & Kind.CLOSED_CLASS
        is_final &= after not in SHADS and after != "ག"
        if TIBETAN.match(word[-1]) and after[:1].isalnum() and not (has_affix or is_final):
            word += TSHEG
        is_foreign = word.isascii() and after.isascii() and word.isalpha()
        words.append(Word(word, word in SHADS or is_foreign or is_final))
    return words


def read_news(file: Path) -> Iterator[list[Word]]:
    for doc in read_docbin(file, Vocab()):
        yield [Word(t.text, bool(t.whitespace_), t.pos_) for t in doc if not t.is_space]
