"""A tree's structure and traversals. Nothing here recurses, so depth has no limit."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self


class Node:
    """What this package's algorithms need of a `Tree`, which offers them as methods."""

    __slots__ = ("children", "label")

    def __init__(self, label: str, children: Iterable[Self | str] = ()) -> None:
        self.label = label
        self.children: list[Self | str] = list(children)

    @property
    def is_preterminal(self) -> bool:
        """Whether this is a tag over one word."""
        return len(self.children) == 1 and isinstance(self.children[0], str)

    def walk(self) -> Iterator[Self | str | None]:
        """Yield, in reading order, each node as it opens, each word, and None as a node closes."""
        pending: list[Self | str | None] = [self]
        while pending:
            item = pending.pop()
            yield item
            if isinstance(item, Node):
                pending.append(None)
                pending += item.children[::-1]

    def fold[T](self, combine: Callable[[str, list[T | str]], T]) -> T:
        """Reduce from the words up: `combine` gets a label and its children's results."""
        labels = []
        results: list[list[Any]] = [[]]
        for item in self.walk():
            if isinstance(item, Node):
                labels.append(item.label)
                results.append([])
            elif item is None:
                result = combine(labels.pop(), results.pop())
                results[-1].append(result)
            else:
                results[-1].append(item)
        return results[0][0]

    def subtrees(self) -> Iterator[Self]:
        """Yield this node and all below it, in pre-order."""
        return (item for item in self.walk() if isinstance(item, Node))

    def leaves(self) -> list[str]:
        """The words."""
        return [item for item in self.walk() if isinstance(item, str)]

    def tagged_words(self) -> list[tuple[str, str]]:
        """The (word, tag) pair of each preterminal."""
        return [(str(t.children[0]), t.label) for t in self.subtrees() if t.is_preterminal]
