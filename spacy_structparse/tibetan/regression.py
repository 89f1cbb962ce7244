"""The boundary head for modern text, of which too few sentences exist to train a deep one."""

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.heads import pick
from .clauses import Clauses
from .rhythm import N_MEASURES

ROWS = 32768
STRENGTH = 1 / 2500  # Of the L2 penalty, for each boundary decision.
# Inputs are scaled so that one penalty suits all weights, and so that these learn fast enough.
STATE_SCALE, RHYTHM_SCALE, GAIN = 0.3, 2.0, 2.0


class BoundaryRegression(nn.Module):
    """Logistic regression on a pause's cues and rhythm, and the states to either side of it."""

    def __init__(self, *, state_width: int) -> None:
        super().__init__()
        self.cue_weights = nn.Parameter(torch.zeros(ROWS))
        self.weights = nn.Parameter(torch.zeros(2 * state_width + N_MEASURES))

    def forward(self, first_states: Tensor, last_states: Tensor, clauses: Clauses) -> Tensor:
        """The log odds of a boundary after each clause. No gradient reaches the states."""
        states = torch.cat([last_states, first_states.roll(-1, 0)], dim=1).detach().float()
        rhythm = states.new_tensor(clauses.rhythm)
        inputs = torch.cat([STATE_SCALE * states, RHYTHM_SCALE * rhythm], dim=1)
        cues = pick(self.cue_weights, np.ravel(clauses.cues % ROWS)).view(clauses.cues.shape)
        return GAIN * ((inputs * self.weights).sum(dim=1) + cues.sum(dim=1))

    def penalty(self) -> Tensor:
        return STRENGTH / 2 * (GAIN * torch.cat([self.cue_weights, self.weights])).square().sum()
