"""A linear-chain CRF over sequences that lie end to end.

The recursions run on probabilities, rescaled at each step, so a step is one matrix product
for the whole batch.
"""

import numpy as np
import torch
from torch import Tensor, nn

from ...neural.heads import pick
from ...neural.ragged import Ints, offsets, positions


class CRF(nn.Module):
    """Scores are (items, labels). A score of minus infinity forbids a label."""

    def __init__(self, n_labels: int, *, transitions: bool = True) -> None:
        """Without transitions, this is a softmax at each item."""
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(n_labels, n_labels), requires_grad=transitions)

    def loss(self, scores: Tensor, lengths: Ints, labels: Ints) -> Tensor:
        """Minus the log probability of the labels. A negative label is unknown: summed over."""
        known = np.repeat(np.add.reduceat(labels >= 0, offsets(lengths)) > 0, lengths)
        if not known.any():
            return scores.new_zeros((), dtype=torch.float32)
        lengths = lengths[known[np.cumsum(lengths) - 1]]
        scores, wanted = (
            pick(scores, np.flatnonzero(known)).float(),
            torch.as_tensor(labels[known, None], device=scores.device),
        )
        allowed = (wanted < 0) | (wanted == torch.arange(scores.shape[1], device=scores.device))
        both = torch.cat([scores, scores.masked_fill(~allowed, -torch.inf)])
        _, log_totals = self._sweep(both, np.tile(lengths, 2))
        free, given = log_totals.chunk(2)
        return (free - given).sum()

    def marginals(self, scores: Tensor, lengths: Ints) -> Tensor:
        """The probability of each label at each item."""
        scores = scores.float()
        from_left, _ = self._sweep(scores, lengths)
        from_right, _ = self._sweep(scores, lengths, backward=True)
        return (scores + (from_left * from_right).log()).softmax(dim=1)

    def _sweep(
        self, scores: Tensor, lengths: Ints, backward: bool = False
    ) -> tuple[Tensor, Tensor]:
        """The weight that reaches each item's labels, and each item's term of the log partition."""
        length_of_item = np.repeat(lengths, lengths)
        steps = length_of_item - 1 - positions(lengths) if backward else positions(lengths)
        # Step by step, and longest first, so that the sequences still running are a prefix.
        order = torch.as_tensor(np.lexsort((-length_of_item, steps)), device=scores.device)
        with torch.autocast(scores.device.type, enabled=False):
            transitions = (self.transitions.T if backward else self.transitions).exp()
            peaks = scores.detach().amax(dim=1, keepdim=True)
            potentials = (scores - peaks).exp().index_select(0, order)
            arriving, totals = [], []
            onward = torch.ones_like(potentials[: len(lengths)])
            for step in potentials.split(np.bincount(steps).tolist()):
                arriving.append(onward[: len(step)])
                weights = arriving[-1] * step
                totals.append(weights.sum(dim=1, keepdim=True))
                onward = (weights / totals[-1]) @ transitions
        log_totals = torch.empty_like(peaks).index_copy(0, order, torch.cat(totals).log()) + peaks
        return torch.empty_like(scores).index_copy(0, order, torch.cat(arriving)), log_totals
