"""The tree that all components share. Nothing here recurses, so depth has no limit."""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import Any

from .brackets import escape, escape_label, read_tree, unescape, write_tree
from .drawing import draw
from .node import Node
from .page import picture
from .svg import draw_svg
from .tregex import Match, TreePattern, compile_pattern


class Tree(Node):
    """A label over an ordered list of children, each a Tree or a word.

    A tagged word is a Tree with one word as its child: `Tree("NN", ["cat"])`.
    """

    __slots__ = ()

    @staticmethod
    def from_brackets(text: str) -> Tree:
        """Read exactly one tree, such as `(NP (DT the) (NN cat))`."""
        return _unfold(read_tree(text), lambda node: (node.label, node.children), unescape)

    def to_brackets(self) -> str:
        """One line of Penn brackets, with the brackets and spaces inside words escaped."""
        return write_tree(self)

    @staticmethod
    def from_dict(data: dict[str, Any]) -> Tree:
        """The inverse of `to_dict`."""
        return _unfold(data, lambda node: (node["label"], node["children"]))

    def to_dict(self) -> dict[str, Any]:
        """Nested `{"label": ..., "children": [...]}`, with words as strings."""
        return self.fold(lambda label, children: {"label": label, "children": children})

    @staticmethod
    def from_nltk(tree: Any) -> Tree:
        """The inverse of `to_nltk`."""
        return _unfold(tree, lambda node: (node.label(), node), unescape)

    def to_nltk(self) -> Any:
        """An `nltk.Tree`, escaped like `to_brackets` so that its string reads back. Needs nltk."""
        import nltk

        def convert(label: str, children: list[Any]) -> Any:
            escaped = [escape(child) if isinstance(child, str) else child for child in children]
            return nltk.Tree(escape_label(label), escaped)

        return self.fold(convert)

    def search(self, pattern: str | TreePattern, *, root: bool = True) -> list[Tree | str]:
        """Each subtree or word that matches a Tregex pattern, once, in pre-order.

        The pattern sees this tree under ROOT, or as it is if `root` is false.
        """
        return compile_pattern(pattern).search([self], root=root)[0]

    def search_named(
        self, pattern: str | TreePattern, *, root: bool = True
    ) -> list[Match[Tree | str]]:
        """As `search`, but every distinct match, with its named nodes."""
        return compile_pattern(pattern).search_named(self, root=root)

    def to_svg(self) -> str:
        """A picture, with the words in a row at the bottom."""
        return draw_svg(self)

    _repr_svg_ = to_svg

    def _repr_html_(self) -> str:
        return picture(self)

    def __str__(self) -> str:
        return draw(self)

    def __repr__(self) -> str:
        return f"Tree.from_brackets({self.to_brackets()!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        return all(a == b for a, b in zip_longest(self._outline(), other._outline()))

    def __reduce__(self) -> tuple[Any, ...]:
        # Flat, because pickle and deepcopy would recurse into nested children.
        return _from_outline, (list(self._outline()),)

    def _outline(self) -> Iterator[tuple[str, int] | str]:
        """Each word, and each node's label and number of children, in pre-order."""
        for item in self.walk():
            if item is not None:
                yield (item.label, len(item.children)) if isinstance(item, Tree) else item


def _from_outline(outline: list[tuple[str, int] | str]) -> Tree:
    built: list[Any] = []
    for item in reversed(outline):
        if isinstance(item, str):
            built.append(item)
        else:
            built.append(Tree(item[0], [built.pop() for _ in range(item[1])]))
    return built[0]


def _unfold[T](
    root: T,
    expand: Callable[[T], tuple[str, Iterable[T | str]]],
    read_word: Callable[[str], str] = str,
) -> Tree:
    """Copy another kind of tree; `expand` gives a node's label and children."""
    holder = Tree("")
    pending: list[tuple[Tree, T | str]] = [(holder, root)]
    while pending:
        parent, node = pending.pop()
        if isinstance(node, str):
            parent.children.append(read_word(node))
        else:
            label, children = expand(node)
            tree = Tree(label)
            parent.children.append(tree)
            pending += [(tree, child) for child in children][::-1]
    return next(child for child in holder.children if isinstance(child, Tree))
