"""The boundary head for modern text, of which too few sentences exist to train a deep one."""

import numpy as np
import torch
from torch import Tensor, nn

from ...neural.heads import pick
from .inputs import Inputs
from .length_features import N_LENGTH_FEATURES

ROWS = 32768
STRENGTH = 1 / 2500  # Of the L2 penalty, for each boundary decision.
# Inputs are scaled so that one penalty suits all weights, and so that these learn fast enough.
STATE_SCALE, LENGTH_SCALE, GAIN = 0.3, 2.0, 2.0


class BoundaryRegression(nn.Module):
    """Logistic regression on a pause's features, and the states to either side of it."""

    def __init__(self, *, state_width: int) -> None:
        super().__init__()
        self.cue_weights = nn.Parameter(torch.zeros(ROWS))  # Of the sparse features.
        self.weights = nn.Parameter(torch.zeros(2 * state_width + N_LENGTH_FEATURES))

    def forward(self, first_states: Tensor, last_states: Tensor, inputs: Inputs) -> Tensor:
        """The log odds of a boundary after each clause. No gradient reaches the states."""
        states = torch.cat([last_states, first_states.roll(-1, 0)], dim=1).detach().float()
        lengths, rows = states.new_tensor(inputs.length_features), inputs.sparse_features % ROWS
        dense = torch.cat([STATE_SCALE * states, LENGTH_SCALE * lengths], dim=1)
        sparse = pick(self.cue_weights, np.ravel(rows)).view(rows.shape)
        return GAIN * ((dense * self.weights).sum(dim=1) + sparse.sum(dim=1))

    def penalty(self) -> Tensor:
        return STRENGTH / 2 * (GAIN * torch.cat([self.cue_weights, self.weights])).square().sum()
