"""From the tok2vec's vectors to the memory that the decoders attend to."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...neural.heads import pick, table
from ...neural.lstm import PackedBiLSTM
from ..domain.vocabulary import UNSEEN
from .batch import N_SHAPES, WordBatch
from .rows import RowsByUtterance

FEATURE_WIDTH, FEATURE_SCALE = 32, 3


class Memory(NamedTuple):
    words: Tensor  # (utterances, words, width)
    inputs: Tensor  # The same shape: each word as it was before the BiLSTM.
    padding: Tensor  # (utterances, words): 0, or minus infinity.
    role_logits: Tensor | float = 0.0  # (utterances, words, roles): a start for the tagger.


class Encoder(nn.Module):
    """A BiLSTM over each word's vector, its shape, and the types of the mentions that it is in."""

    def __init__(
        self,
        *,
        input_width: int,
        n_types: int,
        width: int,
        depth: int,
        hide_unseen: bool,
        residual: bool,
    ) -> None:
        super().__init__()
        self.hide_unseen, self.residual = hide_unseen, residual
        self.dropout = nn.Dropout()
        self.shapes = table(2 * N_SHAPES, FEATURE_WIDTH)
        self.types = table(2 * n_types, FEATURE_WIDTH)
        input_width += FEATURE_WIDTH
        self.lstm = PackedBiLSTM(input_width=input_width, width=width // 2, depth=depth)
        self.project = nn.Linear(input_width, width)

    def forward(self, tokens: Tensor, words: WordBatch) -> Memory:
        unseen = words.ids == UNSEEN
        vectors = pick(tokens, words.tokens)
        if self.hide_unseen:
            vectors = vectors * vectors.new_tensor(~unseen[:, None])
        features = pick(self.shapes, 2 * words.shapes + unseen)
        features = features + vectors.new_tensor(words.types) @ self.types
        inputs = self.dropout(torch.cat([vectors, FEATURE_SCALE * features], dim=1))
        states, projected = self.lstm(inputs, words.lengths), self.project(inputs).tanh()
        states = states + projected if self.residual else states
        padding = to_grid(states.new_ones(len(states), 1), words).squeeze(2).log()
        return Memory(to_grid(states, words), to_grid(projected, words), padding)


def to_grid(rows: Tensor, words: WordBatch) -> Tensor:
    """(words, width) to (utterances, longest, width), padded with zeros."""
    size = len(words.lengths)
    return RowsByUtterance(np.arange(size).repeat(words.lengths), size).to_grid(rows)
