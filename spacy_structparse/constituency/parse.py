"""A parsed text as plain data, and its move onto another tokenization of the same text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from types import MappingProxyType
from typing import NamedTuple

from ..errors import InputError
from ..trees import Tree, split_label
from .distances import Bracket, tree_to_brackets


class Parse(NamedTuple):
    """Sentences end to end, without white space. Positions count words."""

    words: list[str]
    tags: list[str]  # Empty where unknown.
    sentence_starts: list[int]
    brackets: list[Bracket]  # In pre-order.
    functions: Mapping[Bracket, tuple[str, ...]] = MappingProxyType({})  # Of those that have any.

    @classmethod
    def from_trees(cls, trees: Iterable[Tree], *, functions: bool = False) -> Parse:
        """`functions` reads a label such as `NP-SBJ` as `NP`, with a function tag."""
        return cls.join(cls._from_tree(tree, functions) for tree in trees)

    @classmethod
    def _from_tree(cls, tree: Tree, has_functions: bool) -> Parse:
        tagged = tree.tagged_words()
        brackets = tree_to_brackets(tree)
        functions: dict[Bracket, tuple[str, ...]] = {}
        for index, (start, end, written) in enumerate(brackets if has_functions else ()):
            label, tags = split_label(written)
            bracket = brackets[index] = start, end, label
            if tags:
                functions[bracket] = tuple(dict.fromkeys(functions.get(bracket, ()) + tags))
        words, word_tags = [word for word, _ in tagged], [tag for _, tag in tagged]
        return cls(words, word_tags, [0], brackets, functions)

    @classmethod
    def join(cls, parses: Iterable[Parse]) -> Parse:
        """The parses end to end."""
        functions: dict[Bracket, tuple[str, ...]] = {}
        whole = cls([], [], [], [], functions)
        for parse in parses:
            first = len(whole.words)
            whole.words.extend(parse.words)
            whole.tags.extend(parse.tags)
            whole.sentence_starts.extend(first + start for start in parse.sentence_starts)
            whole.brackets.extend((first + i, first + j, label) for i, j, label in parse.brackets)
            for (start, end, label), tags in parse.functions.items():
                functions[first + start, first + end, label] = tags
        return whole

    def sentences(self) -> list[tuple[int, int]]:
        """Each sentence's start and end."""
        ends = [*self.sentence_starts[1:], len(self.words)]
        return list(zip(self.sentence_starts, ends, strict=False))


def character_offsets(words: Iterable[str]) -> list[int]:
    """Where each word starts, and the last one ends, in the text without its white space."""
    return list(accumulate((len("".join(word.split())) for word in words), initial=0))


def anchors(words: Sequence[str], gold_words: Sequence[str]) -> list[int]:
    """For each word, the gold word that holds its first letter or digit, or else its start."""
    offsets, gold_offsets = character_offsets(words), character_offsets(gold_words)
    if offsets[-1] != gold_offsets[-1]:
        raise InputError(f"an example's two texts differ: {' '.join(gold_words)[:80]!r}")
    if offsets == gold_offsets:
        return list(range(len(words)))
    skips = (next((i for i, c in enumerate(word.strip()) if c.isalnum()), 0) for word in words)
    return [
        bisect_right(gold_offsets, at + skip) - 1 for at, skip in zip(offsets, skips, strict=False)
    ]


def retokenize(gold: Parse, words: list[str]) -> Parse:
    """The gold parse over other words. Each word goes where its anchor is, so none cross."""
    if words == gold.words:
        return gold
    anchor = anchors(words, gold.words)
    # Of brackets that come to cover the same words, only the outermost chain stays.
    origins: dict[tuple[int, int], tuple[int, int]] = {}
    brackets, functions = [], {}
    for start, end, label in gold.brackets:
        span = bisect_left(anchor, start), bisect_left(anchor, end)
        if span[0] < span[1] and origins.setdefault(span, (start, end)) == (start, end):
            brackets.append((*span, label))
            if (start, end, label) in gold.functions:
                functions[brackets[-1]] = gold.functions[start, end, label]
    # The hyphen of a split word has no tag to learn.
    tags = [
        gold.tags[at] if len(word) >= len(gold.words[at]) or word[0].isalnum() else ""
        for word, at in zip(words, anchor, strict=True)
    ]
    starts = {bisect_left(anchor, start) for start in gold.sentence_starts} - {len(words)}
    return Parse(words, tags, sorted(starts), brackets, functions)
