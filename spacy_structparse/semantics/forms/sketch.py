"""A form as a sketch and the atoms that the sketch leaves out, and back.

A sketch is a sequence of symbols in pre-order. Each says how many children follow it, so any
sequence that a `Frame` accepts to its end is a tree.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, takewhile
from typing import Any, NamedTuple

from ...trees import Tree
from .keywords import is_keyword_list
from .notations import Form
from .variables import Atom, Role


class Symbol(NamedTuple):
    label: str | None  # None for an atom on its own.
    n_atoms: int = 0  # Left out, before any children.
    n_children: int = 0  # Or minus the least number, for a list that END closes.
    binds: bool = False  # Whether its first atom introduces a variable.
    atom: Atom | None = None  # Given outright, where there is no sketch stage.


ROOT, END, HOLE = Symbol("", n_children=1, n_atoms=-1), Symbol(None), Symbol(None, n_atoms=1)


class Frame(NamedTuple):
    """The node whose next child is due."""

    parent: Symbol = ROOT
    n_done: int = 0
    last: Symbol = ROOT  # The latest child, or the parent if there is none yet.
    mark: Any = None  # Whatever the caller noted with that symbol.
    outer: Frame | None = None

    def after(self, symbol: Symbol, mark: Any = None) -> Frame | None:
        """The next frame, or None if this symbol completes the tree."""
        frame = self.outer
        if symbol != END:
            frame = Frame(self.parent, self.n_done + 1, symbol, mark, self.outer)
            if symbol.n_children:
                return Frame(symbol, 0, symbol, mark, frame)
        while frame is not None and frame.n_done == frame.parent.n_children:
            frame = frame.outer
        return frame

    @property
    def may_end(self) -> bool:
        return 0 < -self.parent.n_children <= self.n_done


class Slot(NamedTuple):
    """A place for an atom."""

    position: int  # Of its symbol in the sketch.
    kind: str  # The predicate and argument, such as `cityid/0`.
    scope: tuple[int, ...]  # The binders round it, innermost first, numbered in order.
    binds: bool

    @property
    def label(self) -> str:
        """That of the node whose atom this is."""
        return self.kind.rpartition("/")[0]


def frames(sketch: Sequence[Symbol]) -> Iterator[Frame]:
    """The frame that each symbol meets. Marks are positions."""
    frame: Frame | None = Frame(mark=-1)
    for position, symbol in enumerate(sketch):
        assert frame is not None
        yield frame
        frame = frame.after(symbol, position)


def parents(sketch: Sequence[Symbol]) -> list[int]:
    """The position of each symbol's parent; -1 for the first."""
    found: list[int] = []
    for frame in frames(sketch):
        found.append(found[frame.mark] if frame.n_done else frame.mark)
    return found


def join_runs(form: Form) -> Form:
    """The form with each run of words as one atom."""

    def join(label: str, children: list[Any]) -> Tree:
        groups = groupby(children, key=lambda child: isinstance(child, str))
        return Tree(label, [c for is_run, g in groups for c in ([" ".join(g)] if is_run else g)])

    return form if isinstance(form, str) else form.fold(join)


def derive(
    form: Form, atoms: Sequence[Atom], lists: dict[str, int], *, keep_atoms: bool = False
) -> list[Symbol]:
    """The sketch of a form with these atoms. `lists` has the least arity of free-arity labels."""
    sketch: list[Symbol] = []
    is_list: list[bool] = []
    n_read = n_owned = 0
    for item in form.walk() if isinstance(form, Tree) else [form]:
        if isinstance(item, Tree):
            arity = len(item.children)
            leading = sum(1 for _ in takewhile(lambda child: isinstance(child, str), item.children))
            binds = bool(leading) and atoms[n_read].role == Role.BINDER
            is_short = arity < (1 if is_keyword_list(item.label) else 2)
            is_leaf = leading == arity and (is_short or item.label not in lists)
            n_owned = int(binds) if keep_atoms else leading if binds or is_leaf else 0
            is_list.append(item.label in lists and n_owned < arity and not binds)
            n_children = -min(lists[item.label], arity) if is_list[-1] else arity - n_owned
            sketch.append(Symbol(item.label, n_owned, n_children, binds))
        elif item is None:
            sketch += [END] * is_list.pop()
        else:
            if not n_owned:
                sketch.append(Symbol(None, atom=atoms[n_read]) if keep_atoms else HOLE)
            n_read, n_owned = n_read + 1, max(n_owned - 1, 0)
    return sketch


def find_slots(sketch: Sequence[Symbol]) -> list[Slot]:
    """A slot for each of the form's atoms, in order."""
    slots, n_binders = [], 0
    scopes: dict[int, tuple[int, ...]] = {-1: ()}  # For the children of each symbol.
    around: dict[int, tuple[int, ...]] = {}  # For the symbol itself.
    for position, (symbol, frame) in enumerate(zip(sketch, frames(sketch), strict=True)):
        scope = around[position] = (around if frame.n_done else scopes)[frame.mark]
        scopes[position] = (n_binders, *scope) if symbol.binds else scope
        n_binders += symbol.binds
        if symbol.label is not None:
            for n in range(symbol.n_atoms):
                slots.append(
                    Slot(position, f"{symbol.label}/{n}", scopes[position], symbol.binds and not n)
                )
        elif symbol != END:
            parent = frame.parent
            argument = "" if parent.n_children < 0 else parent.n_atoms + frame.n_done
            slots.append(Slot(position, f"{parent.label}/{argument}", scope, False))
    return slots


def assemble(sketch: Sequence[Symbol], atoms: Collection[str]) -> Form:
    """The form with these atoms in its slots."""
    fillers = iter(atoms)
    holder = Tree("")
    nodes = {-1: holder}
    for position, (symbol, above) in enumerate(zip(sketch, parents(sketch), strict=True)):
        parent = nodes[above]
        if symbol.label is not None:
            nodes[position] = Tree(symbol.label, [next(fillers) for _ in range(symbol.n_atoms)])
            parent.children.append(nodes[position])
        elif symbol != END:
            parent.children.append(next(fillers))
    return holder.children[0]


def outline(sketch: Sequence[Symbol], *, holes: bool = False) -> Form:
    """The sketch as people write it: `name@arity`, `binder#atoms` and `?`, or else all holes."""
    shown, atoms = [], []
    for symbol in sketch:
        if symbol.label is None or holes:
            atoms += ["?"] * (symbol.n_atoms + (symbol.atom is not None))
        elif symbol.n_children:
            symbol = symbol._replace(
                label=symbol.label + f"#{symbol.n_atoms}" * symbol.binds, n_atoms=0
            )
        else:
            atoms.append(f"{symbol.label}@{symbol.n_atoms}")
            symbol = HOLE
        shown.append(symbol)
    return assemble(shown, atoms)
