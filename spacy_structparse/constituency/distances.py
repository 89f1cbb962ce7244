"""From a tree to one syntactic distance per gap between words, and back.

Gap `g` lies before word `g`, so a sentence of `n` words has gaps 1 to `n - 1`.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from ..trees import Tree

Bracket = tuple[int, int, str]
"""A constituent's first word, the word after its last, and its label."""

Chain = tuple[str, ...]
"""The labels over one span, outermost first. Empty where the span is no constituent."""


def tree_to_brackets(tree: Tree) -> list[Bracket]:
    """The constituents above the tags, in pre-order."""
    starts: list[int] = []
    ends: list[int] = []
    labels: list[str] = []
    open_nodes: list[int | None] = []
    n_words = 0
    for item in tree.walk():
        if isinstance(item, str):
            n_words += 1
        elif item is None:
            if (index := open_nodes.pop()) is not None:
                ends[index] = n_words
        elif item.is_preterminal or not item.label:
            open_nodes.append(None)
        else:
            open_nodes.append(len(starts))
            starts.append(n_words)
            ends.append(n_words)
            labels.append(item.label)
    return list(zip(starts, ends, labels, strict=True))


def brackets_to_tree(brackets: Iterable[Bracket], words: Sequence[tuple[str, str]]) -> Tree:
    """The tree of pre-order brackets over (word, tag) pairs; unlabelled if none spans them all."""
    root = Tree("")
    open_nodes = [(root, len(words))]
    position = 0
    for start, end, label in [*brackets, (len(words), len(words), None)]:
        for word, tag in words[position:start]:
            open_nodes[-1][0].children.append(Tree(tag, [word]))
            position += 1
            while open_nodes and open_nodes[-1][1] == position:
                open_nodes.pop()
        if label is not None:
            node = Tree(label)
            open_nodes[-1][0].children.append(node)
            open_nodes.append((node, end))
    only, *others = root.children
    return only if isinstance(only, Tree) and not others else root


def collect_chains(brackets: Iterable[Bracket]) -> dict[tuple[int, int], Chain]:
    """Fold pre-order brackets over the same words into one chain each."""
    chains: dict[tuple[int, int], Chain] = {}
    for start, end, label in brackets:
        chains[start, end] = (*chains.get((start, end), ()), label)
    return chains


def unfold_chains(chains: Iterable[tuple[int, int, Chain]]) -> list[Bracket]:
    """The pre-order brackets of spans that are given in any order, each with its chain."""
    labelled = sorted((start, -end, chain) for start, end, chain in chains if chain)
    return [(start, -end, label) for start, end, chain in labelled for label in chain]


def gap_depths(brackets: Iterable[Bracket], n_words: int) -> list[int]:
    """How many brackets cover each gap. The gaps between one node's children are level."""
    changes = [0] * (n_words + 1)
    for start, end, _ in brackets:
        changes[start + 1] += 1
        changes[end] -= 1
    return list(accumulate(changes))[1:n_words]


def split_spans(distances: Sequence[float]) -> tuple[list[int], list[int]]:
    """The start and end of the span that splits at each gap, in linear time.

    Splitting at the largest distance and recursing gives the Cartesian tree, where a gap's
    span reaches to the nearest larger distance on each side. Of equals, the first splits first.
    """
    starts = [0] * len(distances)
    ends = [len(distances) + 1] * len(distances)
    unfinished: list[int] = []
    for index, distance in enumerate(distances):
        while unfinished and distances[unfinished[-1]] < distance:
            ends[unfinished.pop()] = index + 1
        if unfinished:
            starts[index] = unfinished[-1] + 1
        unfinished.append(index)
    return starts, ends


def syntactic_distances(depths: Sequence[int]) -> list[int]:
    """Binarise to the right, and give each gap the height of the node that splits there."""
    spans = list(zip(*split_spans([-depth for depth in depths]), strict=True))
    heights: dict[tuple[int, int], int] = {}
    for gap, (start, end) in sorted(enumerate(spans, 1), key=lambda item: item[1][1] - item[1][0]):
        heights[start, end] = 1 + max(heights.get((start, gap), 0), heights.get((gap, end), 0))
    return [heights[span] for span in spans]
