"""Heads that score the classes of spans."""

from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.heads import pick
from ..neural.int8 import ObservedLinear
from ..neural.ragged import Bools, Floats, Ints
from .distances import split_spans

LabellerName = Literal["ends", "split"]
N_COMMON = 6


class States(NamedTuple):
    """Sentences as the heads see them."""

    words: Tensor
    gaps: Tensor  # One more for each sentence than it has words.
    gap_before: Ints  # Each word's. The gap after it is the next one.


class Spans(NamedTuple):
    """Spans of several words, with the word before which each splits."""

    starts: Ints
    ends: Ints
    splits: Ints

    @classmethod
    def from_distances(cls, distances: Floats, starts_sentence: Bools) -> Spans:
        """The spans of each sentence's binary tree, from the distance before each word."""
        walled = np.where(starts_sentence, np.inf, distances)[1:]
        starts, ends = np.array(split_spans(walled.tolist()), dtype=np.int64)
        splits = np.flatnonzero(~starts_sentence)
        return cls(starts[splits - 1], ends[splits - 1], splits)

    def union(self, other: Spans) -> Spans:
        """These spans, and then those of the others that cover different words."""
        is_new = ~np.isin(other.starts << 32 | other.ends, self.starts << 32 | self.ends)
        return Spans(*np.concatenate([self, np.array(other)[:, is_new]], axis=1))

    def with_words(self, n_words: int) -> tuple[Ints, Ints]:
        """The starts and ends of these spans, and then of each word."""
        words = np.arange(n_words)
        return np.concatenate([self.starts, words]), np.concatenate([self.ends, words + 1])


def new_class_row(weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """Where a new class starts: just under the mean of the few that tend to score highest.

    That is never the best score. The mean of all would be so far below it, as most classes are
    rare, that learning a new one would wreck the hidden layer.
    """
    common = weight.sum(dim=1).topk(min(N_COMMON, len(weight))).indices
    return weight[common].mean(dim=0), bias[common].mean() - 1


class EndsScorer(nn.Module):
    """Scores a span's classes from the gaps at its two ends."""

    def __init__(self, *, gap_width: int, width: int, n_classes: int) -> None:
        super().__init__()
        self.start = ObservedLinear(gap_width, width)
        self.end = ObservedLinear(gap_width, width, bias=False)
        self.output = ObservedLinear(width, n_classes)

    def score(self, states: States, starts: Ints, ends: Ints) -> Tensor:
        """(spans, classes)"""
        hidden = pick(self.start(states.gaps), states.gap_before[starts])
        hidden += pick(self.end(states.gaps), states.gap_before[ends - 1] + 1)
        return self.output(hidden.relu_())


class EndsLabeller(EndsScorer):
    """Scores the chains of a batch's spans, and then of each of its words, by their ends."""

    def forward(self, states: States, spans: Spans) -> Tensor:
        return self.score(states, *spans.with_words(len(states.words)))

    @torch.no_grad()
    def start_new_chains(self, n_known: int) -> None:
        """Set the rows of the chains from `n_known` on."""
        weight, bias = self.output.weight, self.output.bias
        weight[n_known:], bias[n_known:] = new_class_row(weight[:n_known], bias[:n_known])


class SplitLabeller(nn.Module):
    """The paper's heads: a span is labelled by the gap where it splits, a word by its state."""

    def __init__(self, *, word_width: int, gap_width: int, width: int, n_classes: int) -> None:
        super().__init__()
        self.gap, self.word = (
            nn.Sequential(nn.Linear(input_width, width), nn.ReLU(), nn.Linear(width, n_classes))
            for input_width in (gap_width, word_width)
        )

    def forward(self, states: States, spans: Spans) -> Tensor:
        splits = pick(states.gaps, states.gap_before[spans.splits])
        return torch.cat([self.gap(splits), self.word(states.words)])
