"""The features that this network reads."""

from typing import NamedTuple

import numpy as np

from ...neural.ragged import Ints, preceding
from ..clauses import ALWAYS, ASK, Clauses
from ..features import CLASS, LAST_LETTER, WHOLE, Kind
from ..gaps import Pause
from .length_features import length_features

# Primes that keep hashes apart: for a unit, for the one before it, and for each sparse feature.
_OWN, _PREVIOUS, _COLUMN = 31, 17, 7919


class Inputs(NamedTuple):
    hashes: Ints  # For each unit.
    # For each clause:
    sparse_features: Ints  # Of the gap after it, and of the two units to either side.
    length_features: np.ndarray


def find_inputs(clauses: Clauses) -> Inputs:
    units, last, pauses, quoting = (
        clauses.units,
        clauses.last_units,
        clauses.pauses,
        clauses.quoting,
    )
    whole, group, letter = units.hashes[:, [WHOLE, CLASS, LAST_LETTER]].T
    previous = preceding(whole)
    previous[last - clauses.lengths + 1] = 0
    pairs, pause = _OWN * whole + _PREVIOUS * previous, np.minimum(pauses, Pause.SHAD)
    here = [whole, pairs, group, letter, group + pause, pause, pause, quoting]
    after, second = (np.minimum(last + n, units.last[last]) for n in (1, 2))
    sparse = np.column_stack([*(feature[last] for feature in here), whole[after], pairs[second]])
    has_shad = clauses.has_shad
    is_stop = (has_shad & ~units.are(Kind.CONNECTIVE)[last]) | (clauses.rule == ALWAYS)
    is_space = (clauses.rule == ASK) & ~has_shad
    return Inputs(
        np.column_stack([units.hashes, pairs, pauses, quoting]),
        sparse + _COLUMN * np.arange(sparse.shape[1]),
        length_features(clauses.lengths, is_stop, is_space, preceding(clauses.ends_text)),
    )
