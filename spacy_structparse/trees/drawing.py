"""Drawing a tree as text."""

import unicodedata

from .tree import Tree


def draw(tree: Tree) -> str:
    """The tree from left to right, one word a line, so that any length and script fits."""
    lines = []
    # Each entry is a node, the text before it on its first line, and that on its other lines.
    pending: list[tuple[Tree | str, str, str]] = [(tree, "", "")]
    while pending:
        node, first, rest = pending.pop()
        if isinstance(node, str):
            lines.append(first + _printable(node))
            continue
        label = _printable(node.label)
        first, rest = first + label, rest + " " * _width(label)
        if not node.children:
            lines.append(first)
        elif len(node.children) == 1:
            pending.append((node.children[0], first + " ─ ", rest + "   "))
        else:
            pending.append((node.children[-1], rest + " └ ", rest + "   "))
            pending += [(child, rest + " ├ ", rest + " │ ") for child in node.children[-2:0:-1]]
            pending.append((node.children[0], first + " ┬ ", rest + " │ "))
    return "\n".join(lines)


def _printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return "".join(repr(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
