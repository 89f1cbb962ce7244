"""Changing a parsed text's words and white space, with its trees following."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..distances import Bracket
from ..parse import Parse


class Leaf(NamedTuple):
    word: str
    tag: str
    space: str = " "  # What follows it.


class Insertion(NamedTuple):
    """Leaves to put before a word, outside the phrases that start there."""

    leaves: Sequence[Leaf]
    label: str = ""  # Of a constituent over them, if they are to have one.


class SpacedParse(NamedTuple):
    """A parse, and the white space after each word."""

    parse: Parse
    spaces: list[str]

    @classmethod
    def from_leaves(cls, leaves: Sequence[Leaf], label: str) -> SpacedParse:
        """One flat tree."""
        words, tags, spaces = map(list, zip(*leaves, strict=True))
        return cls(Parse(words, tags, [0], [(0, len(words), label)]), spaces)

    @classmethod
    def join(cls, parts: Iterable[SpacedParse], separator: str) -> SpacedParse:
        parts = list(parts)
        spaces = [space for part in parts for space in [*part.spaces[:-1], separator]]
        return cls(Parse.join(part.parse for part in parts), spaces)

    @property
    def text(self) -> str:
        return "".join(map(str.__add__, self.parse.words, self.spaces, strict=True)).rstrip()

    def sentences(self) -> list[SpacedParse]:
        return [self.phrase(start, end) for start, end in self.parse.sentences()]

    def phrase(self, start: int, end: int) -> SpacedParse:
        """These words, and the constituents within them, as a sentence."""
        parse = self.parse
        moved = {
            (i, j, label): (i - start, j - start, label)
            for i, j, label in parse.brackets
            if start <= i and j <= end
        }
        words, tags = parse.words[start:end], parse.tags[start:end]
        phrase = Parse(words, tags, [0], list(moved.values()), _moved_functions(parse, moved))
        return SpacedParse(phrase, self.spaces[start:end])

    def recased(self, change: Callable[[str], str], end: int | None = None) -> SpacedParse:
        """With the words before `end` in another case, unless that would change their length."""
        words = self.parse.words.copy()
        words[:end] = [new if len(new := change(w)) == len(w) else w for w in words[:end]]
        return self._replace(parse=self.parse._replace(words=words))

    def edited(
        self,
        replacements: Mapping[int, Sequence[Leaf]] = {},
        insertions: Mapping[int, Insertion] = {},
    ) -> SpacedParse:
        """With some words replaced by any number of others, and some inserted before.

        What is inserted before a sentence goes under its root. If no word is left, nothing changes.
        """
        parse = self.parse
        leaves: list[Leaf] = []
        outer_starts, starts, ends, added = [], [], [], []
        for index, leaf in enumerate(map(Leaf, parse.words, parse.tags, self.spaces, strict=True)):
            outer_starts.append(len(leaves))
            if insertion := insertions.get(index):
                leaves += insertion.leaves
                if insertion.label:
                    added.append((outer_starts[-1], len(leaves), insertion.label))
            starts.append(len(leaves))
            new = replacements.get(index, [leaf])
            if leaves and not new:
                leaves[-1] = leaves[-1]._replace(space=leaf.space or " ")
            leaves += new
            ends.append(len(leaves))
        if not leaves:
            return self

        roots = set(parse.sentences())
        moved: dict[Bracket, Bracket] = {}
        for start, end, label in parse.brackets:
            first = outer_starts[start] if (start, end) in roots else starts[start]
            roots.discard((start, end))
            if first < ends[end - 1]:
                moved.setdefault((start, end, label), (first, ends[end - 1], label))
        brackets = sorted(dict.fromkeys([*moved.values(), *added]), key=lambda b: (b[0], -b[1]))
        sentence_starts = sorted({outer_starts[i] for i in parse.sentence_starts} - {len(leaves)})
        words, tags, spaces = map(list, zip(*leaves, strict=True))
        functions = _moved_functions(parse, moved)
        return SpacedParse(Parse(words, tags, sentence_starts, brackets, functions), spaces)

    def spliced(self, start: int, end: int, phrase: SpacedParse) -> SpacedParse:
        """One sentence, with another phrase in the place of a constituent."""
        outer, inner = self.parse, phrase.parse
        shift = len(inner.words) - (end - start)
        kept = {
            (i, j, label): (i + shift * (i >= end), j + shift * (j >= end), label)
            for i, j, label in outer.brackets
            if i < start or j > end
        }
        added = {(i, j, label): (i + start, j + start, label) for i, j, label in inner.brackets}
        parse = Parse(
            outer.words[:start] + inner.words + outer.words[end:],
            outer.tags[:start] + inner.tags + outer.tags[end:],
            [0],
            sorted([*kept.values(), *added.values()], key=lambda b: (b[0], -b[1])),
            _moved_functions(outer, kept) | _moved_functions(inner, added),
        )
        return SpacedParse(parse, self.spaces[:start] + phrase.spaces[:-1] + self.spaces[end - 1 :])

    def wrapped(self, width: int, indent: str = "") -> SpacedParse:
        """With line breaks in place of spaces, as a greedy wrapper puts them."""
        spaces = self.spaces.copy()
        column, chunk, last_space = 0, 0, None
        for index, word in enumerate(self.parse.words):
            column, chunk = column + len(word), chunk + len(word)
            if column > width and last_space is not None:
                spaces[last_space] = "\n" + indent
                column, last_space = len(indent) + chunk, None
            if "\n" in spaces[index]:
                column, chunk, last_space = 0, 0, None
            elif spaces[index]:
                column, chunk, last_space = column + len(spaces[index]), 0, index
        return self._replace(spaces=spaces)


def _moved_functions(
    parse: Parse, moved: Mapping[Bracket, Bracket]
) -> dict[Bracket, tuple[str, ...]]:
    return {moved[bracket]: tags for bracket, tags in parse.functions.items() if bracket in moved}
