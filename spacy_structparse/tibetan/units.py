"""A batch of texts as arrays, with a row for each unit and the gap after it."""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..neural.ragged import Bools, Ints
from .features import Kind, describe
from .gaps import Gap, read_gap
from .grammar import Ending, read_ending

# A row is cached as bytes, since joining those is the quickest way to an array.
_GAP = np.dtype([(name, np.int64) for name in Gap._fields])


class Units(NamedTuple):
    spellings: list[str]
    starts: Ints  # Character offsets, with the texts end to end.
    ends: Ints
    text: Ints
    first: Ints  # The first and the last unit of its text.
    last: Ints
    kinds: Ints
    hashes: Ints  # (units, features)
    gaps: np.ndarray  # With the fields of `Gap`.

    @property
    def ends_text(self) -> Bools:
        return self.last == np.arange(len(self.last))

    def ending(self, unit: int, length: int) -> Ending:
        """That of the clause of this length that ends with this unit."""
        return read_ending(self.spellings[unit - 1] if length > 1 else "", self.spellings[unit])

    def are(self, kind: Kind) -> Bools:
        return self.kinds & int(kind) > 0


def find_units(split_texts: Sequence[list[str]]) -> Units:
    """From each text's gaps and units, as `script` splits them. There must be a unit."""
    spellings = list(chain.from_iterable(parts[1::2] for parts in split_texts))
    gaps = chain.from_iterable(parts[2::2] for parts in split_texts)
    counts = np.array([len(parts) // 2 for parts in split_texts])
    text, last = np.arange(len(counts)).repeat(counts), counts.cumsum() - 1
    part_ends = np.fromiter(map(len, chain.from_iterable(split_texts)), np.int64).cumsum()
    gaps_before = 2 * np.arange(len(text)) + text
    rows = np.frombuffer(b"".join(map(_unit_row, spellings)), np.int64).reshape(len(text), -1)
    return Units(
        spellings=spellings,
        starts=part_ends[gaps_before],
        ends=part_ends[gaps_before + 1],
        text=text,
        first=(last - counts + 1)[text],
        last=last[text],
        kinds=rows[:, 0].copy(),
        hashes=rows[:, 1:],
        gaps=np.frombuffer(b"".join(map(_gap_row, gaps)), _GAP),
    )


def _as_bytes(function: Callable[[str], tuple[int, ...]]) -> Callable[[str], bytes]:
    return lru_cache(maxsize=50_000)(lambda text: array("q", function(text)).tobytes())


_unit_row, _gap_row = _as_bytes(describe), _as_bytes(read_gap)
