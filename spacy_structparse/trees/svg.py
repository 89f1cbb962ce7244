"""Drawing a tree as SVG: the words in a row, and each node just above its highest child."""

import unicodedata
from collections.abc import Container
from html import escape
from typing import NamedTuple

from .drawing import printable
from .node import Node

FONT_SIZE, LEVEL, GAP = 14, 36, 8  # Pixels.
SMALLEST_FONT = 9  # Pixels, in a picture that shrinks to fit.
_LABEL_COLOUR, _MARK_COLOUR = "#2b7bba", "#f0a000"


class _Box(NamedTuple):
    """A node, and the room that its subtree takes."""

    text: str
    width: float
    middle: float  # Where the node stands, from the box's left.
    level: int
    children: list[tuple[float, _Box]]  # Each with its distance from the box's left.


def draw_svg(tree: Node, marked: Container[int] = (), *, shrink: bool = False) -> str:
    """One `<svg>` element, with no script and no outside resource.

    marked: The nodes and words to highlight, by their numbers in pre-order.
    shrink: Whether to fit the width of the page, as far as the text stays legible.
    """
    root = tree.fold(_arrange)
    width, height = round(root.width), (root.level + 1) * LEVEL
    lines: list[str] = []
    labels: list[str] = []
    words: list[str] = []
    marks: list[str] = []

    def baseline(box: _Box) -> int:
        return (root.level - box.level) * LEVEL + FONT_SIZE + 4

    pending = [(0.0, root)]
    while pending:
        left, box = pending.pop()
        x, y = round(left + box.middle), baseline(box)
        if len(labels) + len(words) in marked:
            corner = f'x="{round(left) + 1}" y="{y - FONT_SIZE - 2}"'
            size = f'width="{round(box.width) - 2}" height="{box.level * LEVEL + FONT_SIZE + 9}"'
            marks.append(f'<rect {corner} {size} rx="4"/>')
        (labels if box.level else words).append(f'<text x="{x}" y="{y}">{escape(box.text)}</text>')
        for offset, child in box.children:
            top = y + 5 if box.text else y - FONT_SIZE
            end = round(left + offset + child.middle), baseline(child) - FONT_SIZE
            lines.append(f"M{x} {top}V{y + 11}H{end[0]}V{end[1]}")
        pending += [(left + offset, child) for offset, child in reversed(box.children)]
    least = width * SMALLEST_FONT // FONT_SIZE
    style = f"max-width:100%;min-width:{least}px;height:auto" if shrink else "max-width:none"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="{FONT_SIZE}"'
        f' text-anchor="middle" fill="currentColor" style="{style}">'
        f'<g fill="{_MARK_COLOUR}" fill-opacity="0.15" stroke="{_MARK_COLOUR}">{"".join(marks)}</g>'
        f'<path d="{"".join(lines)}" fill="none" stroke="#888" shape-rendering="crispEdges"/>'
        f'<g fill="{_LABEL_COLOUR}">{"".join(labels)}</g>{"".join(words)}</svg>'
    )


def _arrange(label: str, children: list[_Box | str]) -> _Box:
    boxes = [_box(child, 0, []) if isinstance(child, str) else child for child in children]
    return _box(label, 1 + max((box.level for box in boxes), default=0), boxes)


def _box(text: str, level: int, boxes: list[_Box]) -> _Box:
    text = printable(text)
    half = (FONT_SIZE * sum(map(_ems, text)) + GAP) / 2
    children, below = [], 0.0
    for box in boxes:
        children.append((below, box))
        below += box.width
    middle = (boxes[0].middle + children[-1][0] + boxes[-1].middle) / 2 if boxes else 0
    shift = max(half - middle, 0)  # Room for a label that is wider than its children.
    children = [(left + shift, box) for left, box in children]
    return _Box(text, shift + max(below, middle + half), shift + middle, level, children)


def _ems(character: str) -> float:
    """A generous guess at a character's width, since the font is the viewer's."""
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%—":
        return 1.05
    if character in "fijlrtI.,:;!'()-":
        return 0.42
    return 0.75 if character.isupper() or character > "\u052f" else 0.62
