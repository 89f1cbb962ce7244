"""How a pause lies among its neighbours, in numbers that a few hundred sentences can weigh.

A stop is a shad that follows no connective particle, and a stretch runs from stop to stop.
Lengths are relative to the stretches nearby, so a dialogue's short sentences do not count as short.
"""

import numpy as np

from ...neural.ragged import Bools, Ints, offsets, run_lengths

N_LENGTH_FEATURES = 28
REACH = 30  # Clauses to either side that count as nearby.
SHORT = 24  # Units. Where stretches are longer, lengths are also taken against this.


def length_features(
    lengths: Ints, is_stop: Bools, is_space: Bools, opens_text: Bools
) -> np.ndarray:
    """(clauses, features), from each clause's length and the kind of pause after it."""
    sizes = run_lengths(opens_text)
    first = np.repeat(offsets(sizes), sizes)
    at = np.arange(len(lengths))
    low, high = (
        np.maximum(at - REACH, first),
        np.minimum(at + REACH + 1, first + sizes.repeat(sizes)),
    )

    def nearby(values: Ints | Bools) -> Ints:
        totals = np.append(0, np.cumsum(values))
        return totals[high] - totals[low]

    ends_stretch = is_stop | np.roll(opens_text, -1)
    ends = np.cumsum(lengths)
    stops = np.append(0, ends[ends_stretch])
    before = ends - stops[np.searchsorted(stops, ends) - 1]
    after = np.append(stops, ends[-1] + 1)[np.searchsorted(stops, ends, side="right")] - ends
    usual = nearby(lengths) / np.maximum(nearby(ends_stretch), 1)
    spans = [
        before,
        after,
        (before + after) / 2,
        np.minimum(before, after),
        lengths,
        np.roll(lengths, -1),
    ]
    sizes_seen = np.concatenate(
        [np.array(spans) / usual, np.array(spans) / np.minimum(usual, SHORT)]
    )
    logs = np.log(np.clip(sizes_seen, 0.15, 3))
    spaced = 2 * nearby(is_space) / (high - low + 4)  # Some writers pause with spaces, not shads.
    kinds = [is_stop, is_space, is_stop * spaced, is_space * spaced]
    features = np.column_stack([*kinds, *logs * is_stop, *logs * spaced]).astype(np.float32)
    return features * ~np.roll(opens_text, -1)[:, None]
