"""What is left to decide once a sketch is known."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..grammar import MENTIONED, Grammar
from ..sketch import Slot, Symbol, find_slots
from ..variables import Atom, Role


class Step(NamedTuple):
    slot: int
    position: int
    kind: int
    values: np.ndarray  # 0 for each value that may fill the slot, else minus infinity.
    types: np.ndarray  # The same for each type of mention.


class Plan(NamedTuple):
    symbols: tuple[Symbol, ...]
    slots: list[Slot]
    settled: list[Atom]  # For each slot; a placeholder where a step decides.
    steps: list[Step]
    written: str


class Planner:
    """Plans for a grammar as it stands. Make a new one when that grows."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.plan = lru_cache(maxsize=20_000)(self._plan)
        self._choices = lru_cache(maxsize=None)(self._find_choices)

    def __reduce__(self) -> tuple:
        return Planner, (self.grammar,)

    def _plan(self, sketch: tuple[int, ...]) -> Plan | None:
        """None if some slot cannot be filled."""
        symbols = self.grammar.look_up(sketch)
        slots, settled, steps = find_slots(symbols), [], []
        for n, slot in enumerate(slots):
            if (atom := symbols[slot.position].atom) is not None:
                if atom.role == Role.BOUND and atom.distance >= len(slot.scope):
                    return None
            elif (choices := self._choices(slot.kind, len(slot.scope), slot.binds)) is None:
                return None
            elif isinstance(choices, Atom):
                atom = choices
            else:
                steps.append(
                    Step(n, slot.position, self.grammar.kinds.numbers[slot.kind], *choices)
                )
            settled.append(atom or MENTIONED)
        return Plan(symbols, slots, settled, steps, self.grammar.write_sketch(symbols))

    def _find_choices(
        self, kind: str, depth: int, binds: bool
    ) -> Atom | tuple[np.ndarray, np.ndarray] | None:
        grammar = self.grammar
        if not (options := grammar.options(kind, depth, binds)):
            return None
        first = grammar.values.items[options[0]]
        if len(options) == 1 and isinstance(first, Atom) and first != MENTIONED:
            return first
        values, types = (
            np.full(len(n), -np.inf, np.float32) for n in (grammar.values, grammar.types)
        )
        values[options] = 0
        if first == MENTIONED:  # A type that training never met may stand wherever a mention can.
            types[[0, *grammar.kind_types[grammar.kinds.numbers[kind]]]] = 0
            values[options[0]] = -np.inf
        return values, types
