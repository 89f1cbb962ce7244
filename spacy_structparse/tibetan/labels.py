"""What goes into a network and what comes out, and how the classes are numbered."""

from typing import Literal, NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS

from ..neural.heads import UNKNOWN
from ..neural.ragged import Ints
from .clauses import Clauses

Register = Literal["modern", "classical"]
REGISTERS: tuple[Register, ...] = ("modern", "classical")
MODERN, CLASSICAL = range(len(REGISTERS))


def register_number(register: Register | None) -> int:
    return UNKNOWN if register is None else REGISTERS.index(register)


# A unit's word label is the sum of these.
STARTS_WORD, ENDS_IN_AFFIX = 1, 2
N_WORD_LABELS = 4

POS_IDS = np.array(sorted(int(pos) for pos in IDS.values() if pos))

# Dependency labels: 0 for none, then a first and a later unit for each relation in turn.
NO_RELATION = "none"


class Targets(NamedTuple):
    # For each unit:
    words: Ints
    pos: Ints
    relations: Ints
    # For each clause:
    boundaries: Ints
    weak_boundaries: Ints  # From grammar alone.
    registers: Ints


class Batch(NamedTuple):
    clauses: Clauses
    register: int = UNKNOWN
    needs_words: bool = True  # With their tags and relations.
    targets: Targets | None = None


class Prediction(NamedTuple):
    words: Ints
    pos: Ints
    relations: Ints
    boundaries: np.ndarray  # For each clause, the probability that a sentence ends after it.
