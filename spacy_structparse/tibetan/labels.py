"""How the heads' classes are numbered."""

from typing import Literal

from spacy.parts_of_speech import IDS

from ..neural.heads import UNKNOWN

Register = Literal["modern", "classical"]
REGISTERS: tuple[Register, ...] = ("modern", "classical")


def register_number(register: Register | None) -> int:
    return UNKNOWN if register is None else REGISTERS.index(register)


# A unit's word label is the sum of these.
STARTS_WORD, ENDS_IN_AFFIX = 1, 2
N_WORD_LABELS = 4

POS_IDS = sorted(int(pos) for pos in IDS.values() if pos)

# Dependency labels: 0 for none, then a first and a later unit for each relation in turn.
NO_RELATION = "none"
