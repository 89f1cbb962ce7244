"""The default network's upper half, which scores the gap after each clause."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ..neural.convolution import DilatedConvolutions
from ..neural.embedding import HashedEmbedding
from ..neural.heads import UNKNOWN, pick
from ..neural.ragged import preceding, run_lengths
from ..neural.shapes import rounded_up
from .clauses import ALWAYS, ASK, NEVER, Clauses
from .inputs import FEATURE_ROWS, ClauseInputs, clause_inputs
from .labels import CLASSICAL, MODERN, Targets

DILATIONS = 1, 2, 4, 1, 8
SPARSE_ROWS = 32749
GAIN = 2.0  # So that the regression learns as fast as the rest.
STRENGTH = 1 / 1000  # Of its L2 penalty, for each decision.
# In the loss: a boundary against a register, and in the regression a weak label against a true one.
BOUNDARY_WEIGHT, WEAK_WEIGHT = 3.0, 0.1
# Grammar decides unless the text is clearly classical, where a connective may end a unit.
CLASSICAL_DOUBT, SHARPNESS = 0.5, 3.0


class BoundaryScorer(nn.Module):
    """Convolutions along the clauses give the log odds of a boundary in each register, and those
    of the register.

    Too few modern sentences exist to train them. So where grammar leaves a modern gap open, they
    learn from weak labels, and a logistic regression learns from the sentences to correct them.
    """

    def __init__(self, *, input_width: int, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout()
        self.summarise = nn.Linear(2 * input_width, width)
        self.embed = HashedEmbedding(width=width, rows=8 * FEATURE_ROWS)
        self.layers = DilatedConvolutions(width=width, dilations=DILATIONS)
        self.head = nn.Linear(width, 3)
        self.sparse = nn.Parameter(torch.zeros(SPARSE_ROWS))
        self.trust = nn.Parameter(torch.zeros(2))  # In the convolutions, at a space and at a shad.

    def forward(self, edges: Tensor, clauses: Clauses) -> tuple[Tensor, ClauseInputs]:
        """From the states of each clause's first and last unit in turn, (clauses, 4) log odds.

        They are of a modern boundary, a classical one, the classical register, and the regression.
        """
        inputs, size = clause_inputs(clauses), len(clauses.lengths)
        vectors = self.summarise(rounded_up(self.dropout(edges.view(size, -1))))[:size]
        vectors = vectors + self.embed(torch.as_tensor(inputs.features, device=edges.device), None)
        counts = run_lengths(preceding(clauses.ends_text))
        last = (counts.cumsum() - 1).repeat(counts)
        states = self.layers(vectors, last - counts.repeat(counts) + 1, last)
        odds = self.head(rounded_up(self.dropout(states)))[:size].float()
        weights = pick(self.sparse, inputs.sparse_features.ravel() % SPARSE_ROWS).view(size, -1)
        trusted = pick(self.trust, inputs.has_shad.astype(np.int64)) * odds[:, MODERN].detach()
        return torch.column_stack([odds, trusted + GAIN * weights.sum(dim=1)]), inputs

    def loss(self, edges: Tensor, clauses: Clauses, targets: Targets) -> Tensor:
        odds, inputs = self(edges, clauses)
        gold, weak, registers = targets.boundaries, targets.weak_boundaries, targets.registers
        modern = np.where(registers == CLASSICAL, UNKNOWN, gold)
        wanted = np.column_stack(
            [
                np.where(inputs.is_settled & (modern >= 0), modern, weak),
                np.where(registers == MODERN, UNKNOWN, gold),
                registers,
                np.where(inputs.is_settled, UNKNOWN, np.where(modern >= 0, modern, weak)),
            ]
        )
        asked = BOUNDARY_WEIGHT * (clauses.rule == ASK)
        shares = np.where(modern >= 0, 1, WEAK_WEIGHT)
        weights = (wanted >= 0) * np.column_stack(
            [asked, asked, np.ones(len(gold)), asked * shares]
        )
        loss = binary_cross_entropy_with_logits(
            odds, odds.new_tensor(wanted > 0), odds.new_tensor(weights), reduction="sum"
        )
        penalty = STRENGTH / 2 * (GAIN * self.sparse).square().sum()
        return loss + float(weights[modern >= 0, -1].sum()) * penalty

    def predict(self, edges: Tensor, clauses: Clauses, register: int) -> np.ndarray:
        """The probability that a sentence ends after each clause."""
        odds, inputs = self(edges, clauses)
        odds[:, 2] = SHARPNESS * (odds[:, 2] - CLASSICAL_DOUBT)
        deep, classical, leaning, corrected = odds.sigmoid().cpu().numpy().T
        modern = np.where(inputs.is_settled, deep, corrected)
        share = leaning if register == UNKNOWN else float(register == CLASSICAL)
        boundaries = modern + share * (classical - modern)
        boundaries[clauses.rule == ALWAYS], boundaries[clauses.rule == NEVER] = 1, 0
        return boundaries
