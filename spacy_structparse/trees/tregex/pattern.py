"""A compiled pattern, and what it finds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..forest import Forest, Ints, in_preorder, under_root
from ..heads import HeadRules, collins_rules
from ..node import Node
from .bindings import BindingSearch
from .matcher import Matcher
from .parser import Parser


@dataclass(frozen=True)
class Match[T]:
    """One way in which a pattern matches: its first node, and the value of each name."""

    node: T
    named: dict[str, T]
    variables: dict[str, str]

    def __getitem__(self, name: str) -> T:
        return self.named[name]


class TreePattern:
    """A Tregex pattern. Raises `PatternError` if the text is none."""

    def __init__(self, text: str, *, head_rules: HeadRules | None = None) -> None:
        self.text, self.head_rules = text, head_rules or collins_rules()
        parser = Parser(text)
        self._condition, self._tied = parser.parse(), frozenset(parser.tied)
        self.names = self._condition.names

    def __repr__(self) -> str:
        return f"TreePattern({self.text!r})"

    def __getstate__(self) -> tuple[str, HeadRules]:
        return self.text, self.head_rules

    def __setstate__(self, state: tuple[str, HeadRules]) -> None:
        TreePattern.__init__(self, state[0], head_rules=state[1])

    def search(self, trees: Iterable[Node], *, root: bool = True) -> list[list[Any]]:
        """For each tree, every matching subtree or word, once, in pre-order.

        One call for many trees is far faster than a call for each.
        """
        nodes, forest = _flatten(trees, root)
        found = self.find(forest)
        results: list[list[Any]] = [[] for _ in forest.roots]
        for node, tree in zip(found.tolist(), forest.tree[found].tolist(), strict=True):
            results[tree].append(nodes[node])
        return results

    def search_named(self, tree: Node, *, root: bool = True) -> list[Match[Any]]:
        """Every distinct match in a tree, with its named subtrees and words."""
        nodes, forest = _flatten([tree], root)
        return self.find_named(forest, self.find(forest), nodes.__getitem__)

    def find(self, forest: Forest, within: range | None = None) -> Ints:
        """The numbers of the matching nodes, in the whole forest or a stretch of it."""
        matcher = Matcher(forest, self.head_rules)
        found = matcher.find(self._condition.relaxed)
        if within is not None:
            found = found[found.searchsorted(within.start) : found.searchsorted(within.stop)]
        if not self._tied:
            return found
        search = BindingSearch(matcher, self._tied)
        kept = [node for node in found.tolist() if search.solutions(self._condition, node)]
        return np.array(kept, np.int64)

    def find_named[T](
        self, forest: Forest, nodes: Ints, view: Callable[[int], T]
    ) -> list[Match[T]]:
        """Every distinct match at these nodes. `view` turns a node's number into the result."""
        search = BindingSearch(Matcher(forest, self.head_rules), self.names)
        return [
            Match(
                view(node),
                {name: view(other) for name, other in sorted(bound) if isinstance(other, int)},
                {name[1:]: value for name, value in sorted(bound) if isinstance(value, str)},
            )
            for node in nodes.tolist()
            for bound in search.solutions(self._condition, node)
        ]


_compile = lru_cache(maxsize=256)(TreePattern)


def compile_pattern(pattern: str | TreePattern) -> TreePattern:
    """A pattern as it is, or compiled once from its text."""
    return pattern if isinstance(pattern, TreePattern) else _compile(pattern)


def _flatten(trees: Iterable[Node], root: bool) -> tuple[list[Node | str], Forest]:
    nodes = in_preorder(map(under_root, trees) if root else trees)
    return nodes, Forest.from_nodes(nodes)
