"""Rows that belong to the utterances of a batch, in any order."""

import numpy as np
import torch
from torch import Tensor

from ...neural.heads import pick
from ...neural.ragged import Ints, ranges


class RowsByUtterance:
    """Lays rows out as (utterances, most rows of one, width), for a batched product."""

    def __init__(self, utterances: Ints, n_utterances: int) -> None:
        counts = np.bincount(utterances, minlength=n_utterances)
        self.shape = n_utterances, int(counts.max())
        self.cells = np.empty_like(utterances)
        starts = np.arange(n_utterances) * self.shape[1]
        self.cells[np.argsort(utterances, kind="stable")] = ranges(starts, counts)

    def to_grid(self, rows: Tensor) -> Tensor:
        grid = rows.new_zeros(self.shape[0] * self.shape[1], rows.shape[1])
        cells = torch.as_tensor(self.cells, device=rows.device)
        return grid.index_copy(0, cells, rows).view(*self.shape, -1)

    def from_grid(self, grid: Tensor) -> Tensor:
        return pick(grid.flatten(0, 1), self.cells)

    def mix(self, weights: Tensor, vectors: Tensor) -> Tensor:
        """Each row's weights, (rows, words), over its own (utterances, words, width)."""
        return self.from_grid(self.to_grid(weights) @ vectors)
