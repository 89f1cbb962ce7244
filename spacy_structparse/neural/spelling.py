"""The features of a word, the same however its quotes, dashes and brackets are typed."""

import re
import unicodedata
from functools import lru_cache
from zlib import crc32

from ..trees.brackets import unescape

WHOLE_WORD_FEATURES = 2

_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‘’‚‛‹›′ʼ`´", "'")
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", "--")
    # Soft hyphen, zero-width space, direction marks, word joiner, byte order mark.
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_DIGIT = re.compile(r"\d")
_LONG_RUN = re.compile(r"(.)\1{2,}")


def plain_spelling(word: str) -> str:
    """A word with Penn's escapes undone and its typography reduced to ASCII."""
    word = unicodedata.normalize("NFKC", unescape(word).translate(_PLAIN))
    return word.replace("''", '"').replace("\\/", "/").replace("\\*", "*").strip()


@lru_cache(maxsize=100_000)
def feature_hashes(word: str) -> tuple[int, ...]:
    """Hashes of the lower-cased word (two, to survive collisions), its shape and its affixes."""
    word = plain_spelling(word)
    lower = _DIGIT.sub("0", word.lower())
    features = (
        f"w{lower}",
        f"{lower}W{lower}",
        f"h{_shape(word)}",
        f"p{word[:1]}",
        f"q{lower[:3]}",
        *(f"{length}{lower[-length:]}" for length in (1, 2, 3, 4)),
    )
    return tuple(crc32(feature.encode("utf-8")) for feature in features)


def _shape(word: str) -> str:
    """`Itpr1` as `Xxxd`."""
    classes = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return _LONG_RUN.sub(r"\1\1", "".join(classes))
