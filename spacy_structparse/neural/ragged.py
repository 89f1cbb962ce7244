"""Index arithmetic for sequences that lie end to end in one array."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]


def offsets(lengths: Ints) -> Ints:
    """Where each sequence starts: `[2, 3]` gives `[0, 2]`."""
    return np.cumsum(lengths) - lengths


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Each `range(start, start + length)`, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts - offsets(lengths), lengths)


def positions(lengths: Ints) -> Ints:
    """Each item's place in its own sequence: `[2, 3]` gives `[0, 1, 0, 1, 2]`."""
    return ranges(np.zeros_like(lengths), lengths)


def run_lengths(is_first: Bools) -> Ints:
    """The lengths of the sequences whose first items are marked."""
    firsts = is_first.nonzero()[0]
    return np.concatenate([firsts[1:], [len(is_first)]])[: len(firsts)] - firsts


def preceding(values: np.ndarray) -> np.ndarray:
    """The value before each, and the last for the first. Quicker than `np.roll`."""
    return np.concatenate([values[-1:], values[:-1]])


def following(values: np.ndarray) -> np.ndarray:
    """The value after each, and the first for the last."""
    return np.concatenate([values[1:], values[:1]])
