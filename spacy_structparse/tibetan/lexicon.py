"""Which runs of syllables are listed words, as features that are flags in a hash table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..neural.ragged import Bools, Ints, preceding
from .clauses import find_clauses
from .features import STEM, WHOLE
from .script import split_syllables

CELLS = 1 << 20
LONGEST = 4  # Syllables.
_MIX = 1_000_003
PRESENT_STEM, OTHER_STEM = 1, 2
# The flags of a listed word of 1 to `LONGEST` syllables: as it is, and with any affix.
_EXACT, _AFFIXED = np.array([[4, 8, 16, 0], [0, 32, 64, 128]], dtype=np.uint8)
_FLAGS = np.stack([_EXACT | [PRESENT_STEM | OTHER_STEM, 0, 0, 0], _AFFIXED]).astype(np.uint8)


class Entry(NamedTuple):
    form: str
    pos: str = ""
    lemma: str = ""


def hash_ngrams(hashes: Ints, is_joined: Bools) -> Ints:
    """(2, `LONGEST`, units): the runs that end at each unit, with that whole, and as a stem."""
    whole, weights = hashes[:, WHOLE], is_joined * _MIX
    before = np.zeros((LONGEST, len(whole)), dtype=np.int64)
    for n in range(1, LONGEST):
        before[n] = weights * preceding(before[n - 1] + whole)
    return before + hashes[:, [WHOLE, STEM]].T[:, None]


def look_up(table: np.ndarray, ngrams: Ints) -> Ints:
    """For each unit, the flags of the listed words that end there."""
    flags = table.take(ngrams & (CELLS - 1)) & _FLAGS[:, :, None]
    return np.bitwise_or.reduce(flags, axis=(0, 1)).astype(np.int64)


def build_table(entries: Sequence[Entry]) -> np.ndarray:
    """A verb's lemma is its present stem."""
    table = np.zeros(CELLS, dtype=np.uint8)
    # A final འ goes when an affix comes.
    entries = [*entries, *(Entry(e.form[:-1]) for e in entries if e.form.endswith("འ"))]
    if clauses := find_clauses([split_syllables(entry.form) for entry in entries]):
        units = clauses.units
        last = np.unique(units.last[units.last - units.first < LONGEST])
        extra = last - units.first[last]
        exact, affixed = hash_ngrams(units.hashes, clauses.is_joined)[:, extra, last] % CELLS
        stems = np.array([_stem_flag(entries[n]) for n in units.text[last]], dtype=np.uint8)
        np.bitwise_or.at(table, exact, _EXACT[extra] | stems * (extra == 0))
        np.bitwise_or.at(table, affixed, _AFFIXED[extra])
    return table


def _stem_flag(entry: Entry) -> int:
    if entry.pos != "VERB":
        return 0
    return PRESENT_STEM if entry.lemma in ("", entry.form) else OTHER_STEM
