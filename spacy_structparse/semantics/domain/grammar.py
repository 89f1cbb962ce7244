"""What the training forms show of a domain: its symbols, and what may fill each slot.

Everything is numbered in the order it was met, so a trained model can take on more.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple

from ...trees import Tree
from ..forms.keywords import LIST, is_keyword_list, key_of, sort_keywords
from ..forms.notations import Form, Notation
from ..forms.sketch import (
    END,
    HOLE,
    ROOT,
    Slot,
    Symbol,
    assemble,
    derive,
    find_slots,
    join_runs,
    outline,
    parents,
)
from ..forms.variables import Atom, Role, is_conjunction, read_atoms
from .templates import Template

Value = Atom | Template
MENTIONED = Atom(Role.CONSTANT, "")  # Stands for any constant from the lexicon.


class Numbering[T: Hashable]:
    def __init__(self, items: Iterable[T] = ()) -> None:
        self.items = list(items)
        self.numbers = {item: number for number, item in enumerate(self.items)}

    def add(self, item: T) -> int:
        if item not in self.numbers:
            self.numbers[item] = len(self.items)
            self.items.append(item)
        return self.numbers[item]

    def __len__(self) -> int:
        return len(self.items)


class Analysis(NamedTuple):
    sketch: list[Symbol]
    slots: list[Slot]
    atoms: list[Atom]


@dataclass
class Grammar:
    notation: Notation
    anchored: bool = False  # Whether a form holds all of its utterance's words, in order.
    keep_atoms: bool = False  # Whether there is no sketch stage.
    free_variables: bool = False  # Whether forms may have variables that nothing binds.
    reads_mentions: bool = True  # Whether training had any, so that they mean something.
    shares_words: bool = False  # Whether a form ever copied a word into two slots.
    longest: int = 0  # Of the sketches.
    variables: list[str] = field(default_factory=list)
    lists: dict[str, int] = field(default_factory=dict)  # The least arity of free-arity labels.
    symbols: Numbering[Symbol] = field(default_factory=lambda: Numbering([ROOT, END, HOLE]))
    values: Numbering[Value] = field(default_factory=lambda: Numbering([MENTIONED]))
    types: Numbering[str] = field(default_factory=lambda: Numbering(["?"]))  # Of mentions.
    kinds: Numbering[str] = field(default_factory=Numbering)  # Of slots.
    kind_values: list[list[int]] = field(default_factory=list)
    kind_types: list[list[int]] = field(default_factory=list)
    limits: Literal["none", "roots", "nestings"] = "none"  # Which must be as in training.
    roots: list[str | None] = field(default_factory=list)  # Labels; None stands for an atom.
    nestings: dict[str, list[str | None]] = field(default_factory=dict)  # Each label's children.
    key_orders: dict[str, list[str]] = field(default_factory=dict)  # Each label's keywords.
    repeated_keys: list[str] = field(default_factory=list)
    # By kind and constant: the words of which one must be there, if no words spell the constant.
    value_cues: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    @property
    def has_runs(self) -> bool:
        """Whether neighbouring atoms are one run of words."""
        return self.anchored or self.notation.name == "top"

    def is_value(self, label: str) -> bool:
        """Whether a label's slots hold values, and not just the words of a TOP intent."""
        return not (self.has_runs and (label.startswith("IN:") or label in self.roots))

    def values_of(self, kind: str) -> list[Value]:
        numbers = self.kind_values[self.kinds.numbers[kind]] if kind in self.kinds.numbers else []
        return [self.values.items[number] for number in numbers]

    def learn_shapes(self, forms: Sequence[Form]) -> None:
        """Learn what `analyse` needs to know of these forms."""
        if self.notation.has_keywords:
            self._learn_keywords([n for f in forms if isinstance(f, Tree) for n in f.subtrees()])
        self._learn_arities(forms)

    def _learn_keywords(self, nodes: Iterable[Tree]) -> None:
        """Lists and keywords come in any number. New keys follow the old, in their usual order."""
        follows: dict[str, dict[str, Counter[str]]] = defaultdict(dict)
        for node in nodes:
            keys = [key for child in node.children if (key := key_of(child)) is not None]
            if keys or node.label == LIST or is_keyword_list(node.label):
                self.lists.setdefault(node.label, 1)
            for key in keys:
                follows[node.label].setdefault(key, Counter())
            for first, second in combinations(keys, 2):
                if first != second:
                    follows[node.label][second][first] += 1
                elif first not in self.repeated_keys:
                    self.repeated_keys.append(first)
        for label, earlier in follows.items():
            order = self.key_orders.setdefault(label, [])
            while rest := [key for key in earlier if key not in order]:
                order.append(min(rest, key=lambda key: sum(earlier[key][k] for k in rest)))

    def _learn_arities(self, forms: Iterable[Form]) -> None:
        """A conjunction takes any number of arguments, and so does a label seen with three."""
        arities = defaultdict(set)
        names = set(self.variables)
        for form in forms:
            names.update(read_atoms(form)[1])
            for node in form.subtrees() if isinstance(form, Tree) else ():
                arities[node.label].add(len(node.children))
        for label, seen in arities.items():
            if self.has_runs or is_conjunction(label) or len(seen) > 2:
                self.lists.setdefault(label, 1 if self.has_runs else max(min(seen), 1))
        self.variables = sorted(names, key=lambda name: (len(name), name))

    def add_sketch(self, sketch: Sequence[Symbol]) -> tuple[int, ...]:
        """Take on a sketch's symbols and nestings, and give the symbols' numbers."""
        self.longest = max(self.longest, len(sketch))
        for symbol, above in zip(sketch, parents(sketch), strict=True):
            parent = sketch[above].label or ""
            seen = self.roots if above < 0 else self.nestings.setdefault(parent, [])
            if symbol != END and symbol.label not in seen:
                seen.append(symbol.label)
        return tuple(map(self.symbols.add, sketch))

    def analyse(self, form: Form) -> Analysis:
        form = self._in_order(form)
        if self.has_runs:
            form = join_runs(form)
            atoms = [Atom(Role.CONSTANT, leaf) for leaf in _leaves(form)]
        else:
            atoms, _ = read_atoms(form)
        sketch = derive(form, atoms, self.lists, keep_atoms=self.keep_atoms)
        return Analysis(sketch, find_slots(sketch), atoms)

    def look_up(self, sketch: Iterable[int]) -> tuple[Symbol, ...]:
        return tuple(self.symbols.items[number] for number in sketch)

    def allow(self, kind: str, value: Value, types: Iterable[str] = ()) -> None:
        if (number := self.kinds.add(kind)) == len(self.kind_values):
            self.kind_values.append([])
            self.kind_types.append([])
        self.kind_values[number] = sorted({*self.kind_values[number], self.values.add(value)})
        self.kind_types[number] = sorted({*self.kind_types[number], *map(self.types.add, types)})

    def options(self, kind: str, depth: int, binds: bool) -> list[int]:
        """The values that may fill a slot. One that took a variable takes any that is in scope."""
        if kind not in self.kinds.numbers:
            return []
        seen = set(self.kind_values[self.kinds.numbers[kind]])
        roles = [value.role if isinstance(value, Atom) else None for value in self.values.items]
        takes_variables = any(roles[number] == Role.BOUND for number in seen)
        return [
            number
            for number, value in enumerate(self.values.items)
            if (roles[number] == Role.BINDER) == binds
            and (
                takes_variables and value.distance < depth
                if isinstance(value, Atom) and value.role == Role.BOUND
                else number in seen
            )
        ]

    def build(self, sketch: Sequence[Symbol], slots: Sequence[Slot], atoms: Sequence[Atom]) -> Form:
        texts = []
        for slot, (role, text, distance) in zip(slots, atoms, strict=True):
            if role in (Role.BINDER, Role.BOUND):
                n = slot.scope[distance]
                text = (
                    self.variables[n] if n < len(self.variables) else f"{self.variables[-1]}_{n}"
                ) + text
            texts.append(text)
        return self._in_order(assemble(sketch, texts))

    def write_sketch(self, sketch: Sequence[Symbol]) -> str:
        if self.keep_atoms:  # Show the sketch that the form would have had.
            atoms = [
                Atom(Role.BINDER if slot.binds else Role.CONSTANT, "")
                for slot in find_slots(sketch)
            ]
            sketch = derive(assemble(sketch, "?" * len(atoms)), atoms, self.lists)
        holes = self.has_runs or self.notation.has_keywords
        return self.notation.write(outline(sketch, holes=holes))

    def _in_order(self, form: Form) -> Form:
        if not self.key_orders:
            return form
        return sort_keywords(form, lambda label, key: self.key_orders[label].index(key))


def _leaves(form: Form) -> list[str]:
    return form.leaves() if isinstance(form, Tree) else [form]
