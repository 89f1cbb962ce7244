"""The small network that tells whether an utterance belongs to the domain."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from ..neural.heads import pick, table
from ..neural.ragged import offsets, ranges
from .words import Words

WIDTH, REACH = 32, 2
OUTSIDER_WEIGHT = 0.3


class Gate(nn.Module):
    """Each word, seen with its neighbours, can only count against an utterance."""

    def __init__(self, *, n_words: int, n_types: int) -> None:
        super().__init__()
        self.words = table(n_words, WIDTH)
        self.types = table(2 * n_types, WIDTH)
        self.dropout = nn.Dropout()
        self.oddness = nn.Sequential(
            nn.Linear((2 * REACH + 1) * WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, 1)
        )

    def forward(self, words: Words) -> Tensor:
        """Minus the log probability that each utterance is in the domain."""
        vectors = pick(self.words, words.numbers) + self.types.new_tensor(words.types) @ self.types
        spaced = words.lengths + REACH
        cells = torch.as_tensor(ranges(offsets(spaced), words.lengths), device=vectors.device)
        line = vectors.new_zeros(int(spaced.sum()) + REACH, WIDTH).index_copy(
            0, cells + REACH, vectors
        )
        windows = line.unfold(0, 2 * REACH + 1, 1).index_select(0, cells).flatten(1)
        owners = torch.as_tensor(
            np.repeat(np.arange(len(spaced)), words.lengths), device=cells.device
        )
        costs = softplus(self.oddness(self.dropout(windows)).squeeze(1) - 4)
        return costs.new_zeros(len(spaced)).index_add(0, owners, costs)

    def loss(self, insiders: Words, outsiders: Words) -> Tensor:
        outside = -torch.expm1(-self(outsiders) - 1e-6)
        return self(insiders).sum() - OUTSIDER_WEIGHT * outside.log().sum()
