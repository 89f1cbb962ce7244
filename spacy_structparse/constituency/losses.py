"""Losses on syntactic distances.

Each takes the predicted distance and the gold depth of the gap before every word of a batch, and
perhaps a teacher's distance, which only the softmax uses. It returns a sum. Gaps of depth 0 lie
between sentences and are left out.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from ..neural.heads import pick
from ..neural.ragged import Floats, Ints, ranges, run_lengths
from .distances import split_spans, syntactic_distances

LossName = Literal["softmax", "rank", "squared"]
TEACHER_SHARE = 0.75  # The rest of the weight stays on the gap that the teacher chose.


def softmax_loss(distances: Tensor, depths: Ints, teacher: Floats | None = None) -> Tensor:
    """Each gap between a node's children should beat all gaps inside those children.

    The order among the node's own gaps is free, since every binarisation gives the same tree.
    With a teacher, the target is mostly its own softmax over the gap and those rivals.
    """
    levels = (-depths[1:]).tolist()
    gaps = np.flatnonzero(depths)
    ends = np.array(split_spans(levels)[1], dtype=np.int64)[gaps - 1]
    starts = len(depths) - np.array(split_spans(levels[::-1])[1], dtype=np.int64)[-gaps]
    gap, rival = _pairs(gaps, starts + 1, ends)
    deeper = depths[rival] > depths[gap]
    gap, rival = gap[deeper], rival[deeper]
    gap_at, rival_at = (torch.as_tensor(ints, device=distances.device) for ints in (gap, rival))
    leads = (distances[rival_at] - distances[gap_at]).clamp(max=30)
    loss = torch.zeros_like(distances).index_add(0, gap_at, leads.exp()).log1p().sum()
    if teacher is None:
        return loss
    odds = np.exp(np.minimum(teacher[rival] - teacher[gap], 0))
    shares = odds / (1 + np.bincount(gap, odds)[gap])
    return loss - TEACHER_SHARE * (leads * leads.new_tensor(shares)).sum()


def rank_loss(distances: Tensor, depths: Ints, teacher: Floats | None = None) -> Tensor:
    """The paper's hinge on each pair of gaps in a sentence, averaged over a gap's pairs."""
    heights = _heights(depths)
    lengths = run_lengths(depths == 0)
    gaps = np.flatnonzero(depths)
    gap, later = _pairs(gaps, gaps + 1, np.repeat(np.cumsum(lengths), lengths)[gaps])
    sign = distances.new_tensor(np.sign(heights[gap] - heights[later]))
    weight = sign.abs() / distances.new_tensor(np.repeat(lengths, lengths)[gap] / 2)
    return (weight * (1 - sign * (distances[gap] - distances[later])).relu()).sum()


def squared_loss(distances: Tensor, depths: Ints, teacher: Floats | None = None) -> Tensor:
    """The paper's weaker alternative: regress the heights themselves."""
    gaps = np.flatnonzero(depths)
    return (pick(distances, gaps) - distances.new_tensor(_heights(depths)[gaps])).square().sum()


LOSSES: dict[LossName, Callable[[Tensor, Ints, Floats], Tensor]] = {
    "softmax": softmax_loss,
    "rank": rank_loss,
    "squared": squared_loss,
}


def _heights(depths: Ints) -> Ints:
    return np.array([0, *syntactic_distances(depths[1:].tolist())])


def _pairs(gaps: Ints, firsts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Each gap with each position of its own range."""
    return np.repeat(gaps, ends - firsts), ranges(firsts, ends - firsts)
