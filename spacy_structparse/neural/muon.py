"""Muon (Jordan et al., 2024), which takes a small network further in a few hundred steps."""

import re

import torch
from thinc.api import Optimizer
from thinc.optimizers import FloatOrSeq, KeyT
from torch import Tensor

from .optimizer import FusedAdam, State
from .precision import has_bfloat16

NARROWEST = 48  # Of the matrices that Muon takes.
ADAM_SIZE = 0.2  # The usual size of Adam's updates, so that one learning rate serves both.
_QUINTIC, _ITERATIONS = (3.4445, -4.775, 2.0315), 4
# Tables have other names. A layer whose rows are classes has "head" or "output" in its own.
_HIDDEN_LAYER = re.compile(r"(?!.*(?:head|output)\.).*\.weight")


class Muon(FusedAdam):
    """Adam, but the matrices of hidden layers follow their orthogonalised momentum.

    A layer with a rate of its own, as a pretrained one has, stays with Adam.
    """

    def step(self, key: KeyT, weight: Tensor, slope: Tensor, state: State, lr_scale: float) -> None:
        is_matrix = weight.ndim == 2 and min(weight.shape) >= NARROWEST
        if not (is_matrix and lr_scale == 1 and _HIDDEN_LAYER.match(key[1])):
            return super().step(key, weight, slope, state, lr_scale)
        momentum = state(self.mom1).lerp_(slope, 1 - self.b1)
        update = orthogonalise(slope.lerp(momentum, self.b1))
        rate = self.learn_rate * ADAM_SIZE * max(weight.shape) ** 0.5
        weight.mul_(1 - self.learn_rate * self.L2).sub_(update, alpha=rate)


def orthogonalise(matrix: Tensor) -> Tensor:
    """With the same singular vectors, and singular values near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    matrix = matrix.bfloat16() if has_bfloat16(matrix.device.type) else matrix
    first, third, fifth = _QUINTIC
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        powers = torch.addmm(gram, gram, gram, beta=third, alpha=fifth)
        matrix = torch.addmm(matrix, powers, matrix, beta=first)
    return matrix


def create_muon(
    learn_rate: FloatOrSeq = 0.001,
    beta1: float = 0.9,
    beta2: float = 0.98,
    L2: float = 0.0,
    use_averages: bool = False,
) -> Optimizer:
    """The optimizer `spacy_structparse.Muon.v1`. Its settings mean what `Adam.v1`'s do."""
    return Muon(learn_rate, beta1=beta1, beta2=beta2, L2=L2, use_averages=use_averages)
