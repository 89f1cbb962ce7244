"""Two short paths from a pretrained encoder to the sketch, so that a few examples are enough."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize, pad

from ...neural.heads import pick
from ...neural.ragged import Floats, Ints
from .batch import WordBatch
from .encoder import Memory, to_grid

LABEL_SCALE = 3.0  # Of a word's products with the labels.
ROOT_SCALE = 12.0  # Of an utterance's cosines with them.
MISSED, SPURIOUS = 0.05, 0.02  # The shares of starts, and of other words, that training miscounts.


class Grounds(NamedTuple):
    symbol_scores: Tensor  # (utterances, words, symbols)
    root_scores: Tensor  # (utterances, symbols)
    start_logits: Tensor  # (utterances, words): whether a value starts at a word.
    n_started: Tensor  # (utterances, 1 + words): the expected number of values before each word.


class Grounding(nn.Module):
    """Each label has a vector, which scores the words attended to, or for a root, all of them.

    And the decoder is shown the first value that its sketch has no slot for yet, found by counting
    where values start. So a list ends when its items do, at any length.
    """

    def __init__(self, *, input_width: int, n_symbols: int, width: int) -> None:
        super().__init__()
        self.labels = nn.Parameter(torch.zeros(n_symbols, input_width))
        self.starts = nn.Linear(width, 1)
        self.hint = nn.Linear(width, width, bias=False)
        self.none_left = nn.Parameter(torch.zeros(width))
        self.dropout = nn.Dropout()

    def forward(
        self, tokens: Tensor, words: WordBatch, memory: Memory, label_rows: Ints
    ) -> Grounds:
        vectors, labels = pick(tokens, words.tokens), pick(self.labels, label_rows)
        scores = to_grid(LABEL_SCALE * self.dropout(vectors) @ labels.T, words)
        cosines = normalize(to_grid(vectors, words).sum(dim=1)) @ normalize(labels, eps=0.5).T
        logits = self.starts(self.dropout(memory.words)).squeeze(2)
        starts = logits.detach().sigmoid()
        if self.training:  # The count goes wrong on new text, so the decoder must not rely on it.
            draws = torch.rand_like(starts)
            starts = torch.where(
                starts > 0.5, starts * (draws > MISSED), starts + (draws < SPURIOUS)
            )
        started = (starts * memory.padding.exp()).cumsum(dim=1)
        return Grounds(scores, ROOT_SCALE * cosines, logits, pad(started, (1, 0)))

    def next_value(self, grounds: Grounds, utterances: Ints, n_taken: Ints) -> Tensor:
        """(rows, words): each word's share in starting the value after the first `n_taken`."""
        started = pick(grounds.n_started, utterances)
        return (started - started.new_tensor(n_taken[:, None])).clamp(0, 1).diff(dim=1)

    def loss(self, grounds: Grounds, memory: Memory, is_start: Floats) -> Tensor:
        logits, is_word = grounds.start_logits, memory.padding.exp()
        wanted = logits.new_tensor(is_start)
        return binary_cross_entropy_with_logits(logits, wanted, is_word, reduction="sum")
