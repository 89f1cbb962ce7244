"""The rows of the default network's tables that stand for each unit and each clause."""

from typing import NamedTuple

import numpy as np

from ..neural.ragged import Bools, Ints, following, positions, preceding, run_lengths
from .clauses import MAX_CLAUSE, Clauses
from .features import WHOLE
from .gaps import Pause
from .grammar import Ending
from .lexicon import hash_ngrams, look_up

FEATURE_ROWS = 32  # The values that a small feature can have.
STANZA = 4
_LENGTH_CLASS = np.searchsorted([*range(1, 14), 16, 20, 26, 34, 50], np.arange(MAX_CLAUSE + 1))
_COARSE_CLASS = np.searchsorted([2, 5, 9, 13, 15, 17], np.arange(_LENGTH_CLASS[-1] + 1))
_MIX = 31


class UnitInputs(NamedTuple):
    hashes: Ints  # (units, features)
    pauses: Ints
    quoting: Ints
    is_joined: Bools
    first: Ints  # Of its text.
    last: Ints

    @classmethod
    def of(cls, clauses: Clauses) -> UnitInputs:
        units = clauses.units
        return cls(
            units.hashes,
            clauses.pauses,
            clauses.quoting,
            clauses.is_joined,
            units.first,
            units.last,
        )

    def part(self, start: int, end: int) -> UnitInputs:
        *columns, first, last = (column[start:end] for column in self)
        return UnitInputs._make([*columns, first - start, last - start])


def unit_features(inputs: UnitInputs, lexicon: np.ndarray) -> tuple[Ints, Ints]:
    """Those of each unit and its gaps; and the hashes of the two and three that end with it."""
    ngrams = hash_ngrams(inputs.hashes, inputs.is_joined)
    flags, places = look_up(lexicon, ngrams), np.arange(len(inputs.pauses))
    edges = (places == inputs.first) + 2 * (places == inputs.last) + 4 * inputs.is_joined
    small = _apart([inputs.pauses, inputs.quoting, edges, flags & 15, flags >> 4])
    return np.concatenate([inputs.hashes, small], axis=1), ngrams[1, 1:3].T


class ClauseInputs(NamedTuple):
    features: Ints  # Its ending, pause and length, and its place in a stanza and between two stops.
    sparse_features: Ints  # For the regression.
    has_shad: Bools
    is_settled: Bools  # By modern grammar.


def clause_inputs(clauses: Clauses) -> ClauseInputs:
    last, lengths, endings = clauses.last_units, clauses.lengths, clauses.endings
    pauses, has_shad, ends_text = clauses.pauses[last], clauses.has_shad, clauses.ends_text
    opens_text = preceding(ends_text)
    # Verse is a run of clauses of one length.
    runs = run_lengths(opens_text | (lengths != preceding(lengths)))
    line, n_lines = positions(runs), runs.repeat(runs)
    verse = (n_lines > 2) * (1 + line % STANZA)
    # A stop is a shad after a final word.
    is_stop = (endings == Ending.FINAL) & has_shad
    stops = np.concatenate([[-1], last[is_stop | ends_text], last[-1:]])
    stop = stops.searchsorted(last)
    since, until = last - stops[stop - 1], (stops[stop + is_stop] - last) * ~ends_text
    sizes = _LENGTH_CLASS[np.minimum([lengths, since, until, following(lengths)], MAX_CLAUSE)]
    features = [
        len(Pause) * endings + pauses,
        pauses,
        clauses.rule + 1 + 3 * opens_text,
        verse,
        verse + (verse > 0) * STANZA * ((n_lines - line - 1) % STANZA),
        *sizes[:3],
    ]
    whole = clauses.units.hashes[:, WHOLE]
    sparse = [
        whole[last],
        whole[last] + _MIX * whole[last - 1] * (lengths > 1),
        whole[last + ~ends_text],
        endings,
        endings + len(Ending) * opens_text,
        clauses.quoting[last],
        *_COARSE_CLASS[sizes],
    ]
    keys = 2 * (len(sparse) * np.array(sparse).T + np.arange(len(sparse))) + has_shad[:, None]
    is_linked = (endings == Ending.LINKING) | ((endings == Ending.NOMINAL) & ~opens_text)
    return ClauseInputs(_apart(features), keys, has_shad, is_stop | is_linked)


def _apart(features: list[Ints]) -> Ints:
    """(items, features), each feature with rows of its own."""
    return np.array(features).T + FEATURE_ROWS * np.arange(len(features))
