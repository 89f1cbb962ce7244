"""What training does to a batch: it adds words that stand alone, and hides syllables."""

import numpy as np

from ..neural.heads import UNKNOWN
from ..neural.ragged import Ints, offsets, positions, ranges, run_lengths
from .gaps import Pause
from .inputs import UnitInputs
from .labels import STARTS_WORD, Targets

QUERIES, MASKED = 0.08, 0.15  # The shares of words and of units.


def add_queries(inputs: UnitInputs, targets: Targets) -> tuple[UnitInputs, Targets, Ints]:
    """Repeat some words as texts of their own, so that a search term is cut as it is in a text.

    Also gives their lengths.
    """
    is_known = targets.words >= 0
    lengths = run_lengths(~is_known | (targets.words & STARTS_WORD > 0) | ~inputs.is_joined)
    starts = offsets(lengths)
    chosen = is_known[starts] & (np.random.random(len(starts)) < QUERIES * np.minimum(lengths, 2))
    rows, lengths = ranges(starts[chosen], lengths[chosen]), lengths[chosen]
    places, sizes = positions(lengths), lengths.repeat(lengths)
    last_pause = np.random.choice([Pause.NONE, Pause.NONE, Pause.TSHEG, Pause.SHAD], len(rows))
    first = len(inputs.first) + np.arange(len(rows)) - places
    queries = UnitInputs(
        hashes=inputs.hashes[rows],
        pauses=np.where(places == sizes - 1, last_pause, Pause.TSHEG),
        quoting=np.full(len(rows), inputs.quoting.min()),
        is_joined=places > 0,
        first=first,
        last=first + sizes - 1,
    )
    targets = targets._replace(
        words=np.append(targets.words, targets.words[rows]),
        pos=np.append(targets.pos, targets.pos[rows]),
        relations=np.append(targets.relations, np.full(len(rows), UNKNOWN)),
    )
    return (
        UnitInputs._make(map(np.concatenate, zip(inputs, queries, strict=True))),
        targets,
        lengths,
    )


def mask_units(inputs: UnitInputs, n_units: int) -> tuple[UnitInputs, Ints]:
    """Hide some of the first `n_units`, for the network to guess. Gives which."""
    masked = np.flatnonzero(np.random.random(n_units) < MASKED)
    hashes = inputs.hashes.copy()
    hashes[masked] = -1
    return inputs._replace(hashes=hashes), masked
