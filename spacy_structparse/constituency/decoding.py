"""From the network's distances and scores to each sentence's constituents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..neural.ragged import Bools, Floats, Ints
from .classes import Classes
from .confidence import UNCALIBRATED
from .distances import collect_chains
from .labellers import Spans
from .paired_marks import find_pairs
from .parse import Parse
from .soft_targets import SoftTargets


class Constituents(NamedTuple):
    """Labelled spans, in no order."""

    starts: Ints
    ends: Ints
    chains: Ints
    functions: Bools  # (constituents, functions), whatever labels the chain has.
    evidence: Floats  # For the confidence.

    def are_in(self, gold: Parse, classes: Classes) -> list[bool]:
        """Whether the gold parse has each one's span, with just its chain."""
        wanted, chains = collect_chains(gold.brackets), list(classes.chains)
        found = np.transpose([self.starts, self.ends, self.chains]).tolist()
        return [wanted.get((start, end)) == chains[chain] for start, end, chain in found]


class Prediction(NamedTuple):
    """The parses of a batch. Positions count words over the whole batch."""

    starts_sentence: Bools
    tags: Ints
    constituents: Constituents
    soft: SoftTargets  # Empty, unless they were asked for.

    @classmethod
    def empty(cls) -> Prediction:
        ints, floats = np.zeros(0, np.int64), np.zeros((0, len(UNCALIBRATED)), np.float32)
        constituents = Constituents(ints, ints, ints, floats > 0, floats)
        return cls(ints > 0, ints, constituents, SoftTargets.blank(floats[:, 0]))


def concatenate(parts: Sequence[Any]) -> Any:
    """Of arrays, or field by field of named tuples."""
    if isinstance(parts[0], tuple):
        return type(parts[0])(*map(concatenate, zip(*parts, strict=True)))
    return np.concatenate(parts)


def bracket_pairs(code_points: Ints, starts_sentence: Bools) -> list[tuple[int, int]]:
    """The words that open and close each pair of brackets in a sentence, inner pairs first."""
    marks = np.flatnonzero(code_points)
    pairs = []
    for group in np.split(marks, np.flatnonzero(np.diff(starts_sentence.cumsum()[marks])) + 1):
        words = list(map(chr, code_points[group].tolist()))
        pairs += [(group.item(i), group.item(j)) for i, j in find_pairs(words, [""] * len(words))]
    return pairs


def enclose(distances: Floats, starts_sentence: Bools, pairs: list[tuple[int, int]]) -> Floats:
    """Distances whose binary tree has a node for each pair, and one for what lies between them."""
    walled = _walled(distances, starts_sentence)
    for opening, closing in pairs:
        # A break just inside a bracket moves outside it.
        walled[opening] = max(walled[opening : opening + 2])
        walled[closing + 1] = max(walled[closing : closing + 2])
        inside = walled[opening + 1 : closing + 1]
        inside[[0, -1]] = inside.max() + 1
        inside -= max(inside[0] + 1 - min(walled[opening], walled[closing + 1]), 0)
    return np.where(starts_sentence, distances, walled[:-1]).astype(np.float32)


def half_pairs(spans: Spans, pairs: list[tuple[int, int]]) -> Ints:
    """Of `spans.with_words`, those that hold just one bracket of a pair, after `enclose`."""
    openings, closings = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    # The span that splits before a closing bracket starts after the opening one, or with it.
    with_closing = spans.splits.searchsorted(closings[closings > openings + 1])
    return np.concatenate([with_closing, *(len(spans.splits) + at for at in (openings, closings))])


def margins(distances: Floats, starts_sentence: Bools, spans: Spans) -> Floats:
    """(2, spans and words): how far the distance at each edge exceeds that at the split."""
    walled = _walled(distances, starts_sentence)
    found = walled[np.array([spans.starts, spans.ends])] - distances[spans.splits]
    return np.concatenate([found, np.full((2, len(distances)), np.inf)], axis=1)


def _walled(distances: Floats, starts_sentence: Bools) -> Floats:
    """With no limit to the distance at either end of a sentence."""
    return np.concatenate([np.where(starts_sentence, np.inf, distances), [np.inf]])
