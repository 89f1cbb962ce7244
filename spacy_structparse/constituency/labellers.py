"""Heads that score the label chains of a batch's spans, and then of each of its words."""

from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.heads import pick
from ..neural.ragged import Ints

LabellerName = Literal["ends", "split"]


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

    def with_words(self, n_words: int) -> tuple[Ints, Ints]:
        """The starts and ends of these spans, and then of each word."""
        words = np.arange(n_words)
        return np.concatenate([self.starts, words]), np.concatenate([self.ends, words + 1])


class EndsLabeller(nn.Module):
    """Labels a span by the gaps at its two ends."""

    def __init__(self, *, gap_width: int, width: int, n_chains: int) -> None:
        super().__init__()
        self.start = nn.Linear(gap_width, width)
        self.end = nn.Linear(gap_width, width, bias=False)
        self.output = nn.Linear(width, n_chains)

    def forward(self, states: States, spans: Spans) -> Tensor:
        starts, ends = spans.with_words(len(states.words))
        hidden = pick(self.start(states.gaps), states.gap_before[starts])
        hidden += pick(self.end(states.gaps), states.gap_before[ends - 1] + 1)
        return self.output(hidden.relu_())


class SplitLabeller(nn.Module):
    """The paper's heads: a span is labelled by the gap where it splits, a word by its state."""

    def __init__(self, *, word_width: int, gap_width: int, width: int, n_chains: int) -> None:
        super().__init__()
        self.gap, self.word = (
            nn.Sequential(nn.Linear(input_width, width), nn.ReLU(), nn.Linear(width, n_chains))
            for input_width in (gap_width, word_width)
        )

    def forward(self, states: States, spans: Spans) -> Tensor:
        splits = pick(states.gaps, states.gap_before[spans.splits])
        return torch.cat([self.gap(splits), self.word(states.words)])
