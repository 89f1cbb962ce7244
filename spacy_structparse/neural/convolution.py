"""Dilated convolutions over sequences that lie end to end."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from .heads import pick
from .ragged import Ints
from .shapes import round_size


class DilatedConvolutions(nn.Module):
    """Residual layers, each over an item and one to either side. A sequence's edges repeat."""

    def __init__(self, *, width: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.reach = sum(dilations)
        self.shifts = np.multiply.outer(dilations, [-1, 0, 1])[:, None]
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in dilations)
        self.dropout = nn.Dropout()

    def forward(self, inputs: Tensor, first: Ints, last: Ints) -> Tensor:
        """(items, width) to the same, given the first and last item of each item's sequence."""
        size = inputs.shape[0]
        rows = np.minimum(np.arange(round_size(size)), size - 1)  # For fewer kernels.
        low, high = np.maximum(first[rows, None], 0), np.minimum(last[rows, None], size - 1)
        windows = np.minimum(np.maximum(rows[:, None] + self.shifts, low), high)
        if torch.is_autocast_enabled(inputs.device.type):
            inputs = inputs.to(torch.get_autocast_dtype(inputs.device.type))
        states = pick(inputs, rows) if len(rows) > size else inputs
        cells = torch.as_tensor(windows.reshape(len(windows), -1), device=inputs.device)
        if self.training:  # Random numbers are slow, so each layer shifts the same ones by a row.
            kept = self.dropout(states.new_ones(len(rows) + len(cells), states.shape[1]))
        for n, (layer, window) in enumerate(zip(self.layers, cells.unbind(), strict=True)):
            change = layer(states.index_select(0, window).view(len(rows), -1)).relu_()
            states = (
                states + change * kept[n : n + len(rows)] if self.training else change.add_(states)
            )
        return states[:size]
