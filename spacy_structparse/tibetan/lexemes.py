"""The lexical attributes of Tibetan words, which a final tsheg must not change."""

import re
from collections.abc import Callable
from functools import partial

from spacy.attrs import IS_STOP, NORM, SHAPE
from spacy.lang.lex_attrs import word_shape
from spacy.vocab import Vocab

from .script import LETTER, TSHEG, TSHEGS, normalise

# A few syllables. spaCy's own tokenizer gives whole clauses, which are left as they are.
_WORD = re.compile(f"(?:{LETTER}++[{TSHEGS}]*+){{1,4}}")
_CLAUSE = re.compile("[\u0f00-\u0fff]{1,99}")
_SHAPES = "".join(word_shape(chr(code)) for code in range(0x1000))
_REPEATS = re.compile(r"(.)\1{4,}")
Getter = Callable[[str], object]


def ignore_tshegs(vocab: Vocab) -> Vocab:
    """Change how the vocab describes new Tibetan words, and no others."""
    getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
    if getattr(getters[NORM], "func", None) is not _norm:
        getters[NORM] = partial(_norm, getters[NORM])
        getters[IS_STOP] = partial(_is_stop, getters[IS_STOP])
        if getters[SHAPE] is word_shape:
            getters[SHAPE] = _shape
    return vocab


def _norm(usual: Getter, word: str) -> object:
    return normalise(word) if _WORD.fullmatch(word) else usual(word)


def _is_stop(is_listed: Getter, word: str) -> object:
    if not _WORD.fullmatch(word):
        return is_listed(word)
    return is_listed(norm := normalise(word)) or is_listed(norm + TSHEG)


def _shape(word: str) -> str:
    """spaCy's own result. Its loop over a clause's letters would take a tenth of all our time."""
    if not _CLAUSE.fullmatch(word):
        return word_shape(word)
    return _REPEATS.sub(lambda run: run[0][:4], word.translate(_SHAPES))
