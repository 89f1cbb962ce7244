"""What the lines of a text say about its sentences. Positions count characters."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..line_breaks import LineBreaks
from .markers import MARKER, items_in_line, marker_end

_BREAK = r"(?:\r\n?+|[\n\x85\u2028])"
_BLANK_LINE = re.compile(rf"(?:{_BREAK}[^\S\r\n\x85\u2028]*+{_BREAK}|\u2029)\s*+")
_LINE_BREAK = re.compile(_BREAK)
_LINE = re.compile(r"([^\S\r\n\x85\u2028]*+)(\S[^\r\n\x85\u2028]*)?")
_ENDS_CLAUSE = re.compile(r"[.?!:;…][\"'”’)\]*_]*$")
_NUMBER = re.compile(r"\(?(\d{1,3})[.)]+\s")
_RULE = re.compile(r"([-=*_~#`])\1{2,}\w*|[-|: ]{5,}")  # An underline, a fence or the like.

NEIGHBOURS = 4  # The lines to each side that show how wide the text is set.
FULL = 0.9  # A line is full if, with the next word, it would take this share of the width.
_FILLS = (0.5, 0.75, FULL, 1.0)
_LENGTHS = (12, 20, 30, 40, 50, 60, 70, 80, 100, 130)
_SHARES = (0.01, 0.34, 0.67, 0.99)


class BreakFeatures(NamedTuple):
    """Of a line break. Each is a small number, and is 0 only where there is no break."""

    fill: int  # Of the line before.
    length: int
    opening: int  # How the line before starts.
    indent: int  # How it changes.
    full_neighbours: int
    lower_case_neighbours: int
    closed_neighbours: int


class Line(NamedTuple):
    start: int
    text: str  # Without white space at its ends.
    indent: int
    kind: str | None  # Of its first marker.


class Layout:
    """A text's paragraphs, its line breaks, and the sentence boundaries that need no model."""

    def __init__(self, text: str, line_breaks: LineBreaks = "auto") -> None:
        self.paragraph_starts: list[int] = []
        self.breaks: dict[int, BreakFeatures] = {}  # By the start of the next line.
        self.sentence_starts: list[int] = []
        self.markers: list[tuple[int, int]] = []  # Each reaches to the first word of its item.
        edges = [0, *(edge for gap in _BLANK_LINE.finditer(text) for edge in gap.span()), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            paragraph = text[start:end]
            if line_breaks == "join":
                paragraph = _LINE_BREAK.sub(lambda match: " " * len(match[0]), paragraph)
            if lines := list(_lines(paragraph, start)):
                self._add_paragraph(lines)

    def _add_paragraph(self, lines: Sequence[Line]) -> None:
        self.paragraph_starts.append(lines[0].start)
        fills = [_fill(lines, index) for index in range(len(lines) - 1)]
        for index, line in enumerate(lines):
            end = marker_end(line.text) if line.kind else 0
            if index:
                self.breaks[line.start] = _features(lines, fills, index)
                if line.kind != "quote" and not _opens_item(lines, fills, index):
                    end = 0
                if (end and line.kind != "quote") or _stands_alone(lines[index - 1]):
                    self.sentence_starts.append(line.start)
            if end == len(line.text) and index + 1 < len(lines):
                end = lines[index + 1].start - line.start
            if end:
                self.markers.append((line.start, line.start + end))
            for start, end in items_in_line(line.text):
                self.sentence_starts.append(line.start + start)
                self.markers.append((line.start + start, line.start + end))
        if len(lines) > 1 and lines[0].text.isdigit() and lines[1].kind == "stamp":
            self.markers.append((lines[0].start, lines[1].start))  # A subtitle's number.


def _lines(paragraph: str, offset: int) -> Iterator[Line]:
    for match in _LINE.finditer(paragraph):
        if match[2]:
            marker = MARKER.match(text := match[2].rstrip())
            yield Line(offset + match.start(2), text, len(match[1]), marker and marker.lastgroup)


def _near(index: int) -> slice:
    return slice(max(index - NEIGHBOURS, 0), index + NEIGHBOURS + 1)


def _fill(lines: Sequence[Line], index: int) -> float:
    """The share of the width that a line would take with the first word of the next."""
    width = max(line.indent + len(line.text) for line in lines[_near(index)])
    line, following = lines[index], lines[index + 1]
    word = following.text.lstrip("> ").partition(" ")[0]
    return (line.indent + len(line.text) + 1 + len(word)) / (width + 1)


def _opens_item(lines: Sequence[Line], fills: Sequence[float], index: int) -> bool:
    """Whether a line's marker is one, and not a dash or number that wrapping put there."""
    return (
        fills[index - 1] < FULL
        or sum(_in_one_list(lines[index], other) for other in lines[_near(index)]) > 1
        or lines[index].kind == "heading"
        or "-->" in lines[index].text
        or bool(_ENDS_CLAUSE.search(lines[index - 1].text[-8:]))
    )


def _in_one_list(line: Line, other: Line) -> bool:
    """Whether their markers are of one kind and, if they are numbers, in sequence."""
    numbers = [int(found[1]) for one in (line, other) if (found := _NUMBER.match(one.text))]
    return line.kind == other.kind and (len(numbers) < 2 or abs(numbers[0] - numbers[1]) <= 1)


def _stands_alone(line: Line) -> bool:
    return line.kind == "heading" or bool(_RULE.fullmatch(line.text))


def _features(lines: Sequence[Line], fills: Sequence[float], index: int) -> BreakFeatures:
    """Of the break before a line."""
    before, line, near = lines[index - 1], lines[index], _near(index - 1)

    def share(flags: list[bool]) -> int:
        return 1 + len(_SHARES) + 1 if len(flags) < 2 else _bucket(sum(flags) / len(flags), _SHARES)

    pairs = list(pairwise(lines[near.start : near.stop + 1]))
    return BreakFeatures(
        fill=_bucket(fills[index - 1], _FILLS),
        length=_bucket(len(before.text), _LENGTHS),
        opening=(4 if before.kind == "quote" else 3)
        if before.kind
        else 1 + before.text[0].islower(),
        indent=_bucket(line.indent - before.indent, (0, 1)),
        full_neighbours=share([fill >= FULL for fill in fills[near]]),
        lower_case_neighbours=share([after.text[0].islower() for _, after in pairs]),
        closed_neighbours=share([first.text[-1] in ".?!" for first, _ in pairs]),
    )


def _bucket(value: float, edges: Sequence[float]) -> int:
    return 1 + bisect_right(edges, value)
