"""Tregex's relations between two nodes, A and B.

Each is a key for B and an interval for A, such that they are related if the key lies in the
interval. So one sort and one binary search test any number of nodes against any number of others.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..forest import Bools, Forest, Ints
from ..heads import HeadRules

_NO_KEY = -1


class HeadedForest(NamedTuple):
    forest: Forest
    rules: HeadRules


Key = Callable[[HeadedForest, Ints], Ints]


class Relation(NamedTuple):
    """A is related to B if `low(A) <= key(B) < high(A)`. With no `high`, the key must be `low`."""

    key: Key
    low: Key
    high: Key | None = None
    swapped: bool = False  # Whether A and B change places.

    def inverse(self) -> Relation:
        return self._replace(swapped=not self.swapped)

    def holds(self, trees: HeadedForest, nodes: Ints, others: Ints) -> Bools:
        """For each of `nodes` as A, whether any of `others` is its B."""
        a, b = (others, nodes) if self.swapped else (nodes, others)
        key, low = self.key(trees, b), self.low(trees, a)
        high = low + 1 if self.high is None else self.high(trees, a)
        if self.swapped:  # More intervals have begun than have ended.
            return np.sort(low).searchsorted(key, "right") > np.sort(high).searchsorted(
                key, "right"
            )
        key = np.sort(key)
        return key.searchsorted(low) < key.searchsorted(high)


def _itself(trees: HeadedForest, nodes: Ints) -> Ints:
    return nodes


def _next(trees: HeadedForest, nodes: Ints) -> Ints:
    return nodes + 1


def _column(name: str) -> Key:
    return lambda trees, nodes: getattr(trees.forest, name)[nodes]


_parent, _end, _start, _stop, _tree = map(_column, ("parent", "end", "start", "stop", "tree"))


def _within(group: Key, place: Key) -> Key:
    """A key that sorts by group, and then by place."""
    return lambda trees, nodes: group(trees, nodes) * (len(trees.forest) + 1) + place(trees, nodes)


def _later(group: Key, first: Key = _next) -> Relation:
    """B is in A's group, and comes no earlier than A's `first` node."""
    past_all = _within(group, lambda trees, nodes: np.full_like(nodes, len(trees.forest)))
    return Relation(_within(group, _itself), _within(group, first), past_all)


def _child(number: int) -> Relation:
    def key(trees: HeadedForest, nodes: Ints) -> Ints:
        numbers = trees.forest.child_number[number < 0][nodes]
        return np.where(numbers == number, _parent(trees, nodes), _NO_KEY)

    return Relation(key, _itself)


def _only_child(trees: HeadedForest, nodes: Ints) -> Ints:
    return np.where(trees.forest.is_only_child[nodes], nodes - 1, _NO_KEY)


def _head_child(trees: HeadedForest, nodes: Ints) -> Ints:
    heads = trees.rules.head_children(trees.forest)[nodes]
    return np.where(heads == nodes, _NO_KEY, heads)


def _head_leaf(trees: HeadedForest, nodes: Ints) -> Ints:
    return trees.rules.head_leaves(trees.forest)[nodes]


def _if_leaf(key: Key) -> Key:
    return lambda trees, nodes: np.where(trees.forest.is_leaf[nodes], key(trees, nodes), _NO_KEY)


def _leaf(number: int) -> Relation:
    def wanted(trees: HeadedForest, nodes: Ints) -> Ints:
        start, stop = _start(trees, nodes), _stop(trees, nodes)
        exists = (abs(number) <= stop - start) & ~trees.forest.is_leaf[nodes]
        return np.where(exists, start + number - 1 if number > 0 else stop + number, _NO_KEY - 1)

    return Relation(_if_leaf(_start), wanted)


_SAME, _CHILD = Relation(_itself, _itself), Relation(_parent, _itself)
_LATER_SISTER = _later(_parent)
_NEXT_SISTER = Relation(_within(_parent, _itself), _within(_parent, _end))
# Each symbol, that of its inverse, and the relation.
_PAIRS = [
    ("<", ">", _CHILD),
    ("<<", ">>", Relation(_itself, _next, _end)),
    ("<,", ">,", _child(1)),
    ("<-", ">-", _child(-1)),
    ("<`", ">`", _child(-1)),
    ("<:", ">:", Relation(_only_child, _itself)),
    ("<<,", ">>,", _later(_start)),
    ("<<-", ">>-", _later(_stop)),
    ("<<`", ">>`", _later(_stop)),
    ("<<:", ">>:", _later(_column("unary_chain"))),
    ("<#", ">#", Relation(_itself, _head_child)),
    ("<<#", ">>#", _later(_head_leaf)),
    ("..", ",,", _later(_tree, first=_end)),
    (".", ",", Relation(_within(_tree, _start), _within(_tree, _stop))),
    ("$++", "$--", _LATER_SISTER),
    ("$..", "$,,", _LATER_SISTER),
    ("$+", "$-", _NEXT_SISTER),
    ("$.", "$,", _NEXT_SISTER),
]
# A symbol holds if any of its relations does.
SYMBOLS: dict[str, tuple[Relation, ...]] = {
    **{symbol: (relation,) for symbol, _, relation in _PAIRS},
    **{symbol: (relation.inverse(),) for _, symbol, relation in _PAIRS},
    "<<<": (Relation(_if_leaf(_itself), _next, _end),),
    "$": (_LATER_SISTER, _LATER_SISTER.inverse()),
    "==": (_SAME,),
    "<=": (_SAME, _CHILD),
    ":": (Relation(_tree, _tree),),
}
NUMBERED = re.compile(r"(<<<|<|>)(-?[0-9]{1,9})")


def relations_of(symbol: str) -> tuple[Relation, ...]:
    """The meaning of one of `SYMBOLS`, or of a `NUMBERED` symbol such as `<-2`."""
    if not (numbered := NUMBERED.fullmatch(symbol)):
        return SYMBOLS[symbol]
    relation = (_leaf if numbered[1] == "<<<" else _child)(int(numbered[2]))
    return (relation.inverse() if numbered[1] == ">" else relation,)
