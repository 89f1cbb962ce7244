"""Thinc's Adam in one pass over the weights, where its own makes a dozen."""

from collections.abc import Callable
from typing import Any

import torch
from thinc.api import Optimizer
from thinc.backends import get_array_ops
from thinc.optimizers import FloatOrSeq, KeyT
from thinc.types import FloatsXd
from torch import Tensor
from torch.optim.adamw import adamw

State = Callable[[dict[KeyT, Any]], Tensor]


class FusedAdam(Optimizer):
    """Adam with decoupled weight decay, on torch's fused kernel."""

    def __call__(
        self, key: KeyT, weights: FloatsXd, gradient: FloatsXd, *, lr_scale: float = 1.0
    ) -> tuple[FloatsXd, FloatsXd]:
        ops = get_array_ops(weights)
        weights, gradient = ops.as_contig(weights), ops.as_contig(gradient)

        def state(arrays: dict[KeyT, Any]) -> Tensor:
            if key not in arrays:
                arrays[key] = ops.alloc(weights.shape, dtype="float32")
            return torch.from_dlpack(arrays[key])

        # Views, wherever the arrays are. `xp2torch` would copy NumPy's to an Apple GPU.
        weight, slope = torch.from_dlpack(weights), torch.from_dlpack(gradient)
        self.step(key, weight, slope, state, lr_scale)
        slope.zero_()
        self.nr_update[key] += 1
        if self.averages is not None:  # At Thinc's pace.
            state(self.averages).lerp_(weight, max(9 / (10 + self.nr_update[key]), 1e-4))
        return weights, gradient

    def step(self, key: KeyT, weight: Tensor, slope: Tensor, state: State, lr_scale: float) -> None:
        """Change the weight in place. `state` gives its own entry in a dict of moments."""
        excess = slope.flatten().dot(slope.flatten()).sqrt() / (self.grad_clip or torch.inf)
        adamw(
            [weight],
            [slope],
            [state(self.mom1)],
            [state(self.mom2)],
            [],
            [weight.new_full((), self.nr_update[key])],
            fused=True,
            grad_scale=excess.clamp(min=1.0),
            amsgrad=False,
            beta1=self.b1,
            beta2=self.b2,
            lr=self.learn_rate * lr_scale,
            weight_decay=self.L2,
            eps=self.eps,
            maximize=False,
        )


def create_fused_adam(
    learn_rate: FloatOrSeq = 0.001,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
    L2: float = 0.0,
    grad_clip: float = 1.0,
    use_averages: bool = False,
) -> Optimizer:
    """The optimizer `spacy_structparse.FusedAdam.v1`, whose settings are those of `Adam.v1`."""
    return FusedAdam(
        learn_rate,
        beta1=beta1,
        beta2=beta2,
        eps=eps,
        L2=L2,
        grad_clip=grad_clip,
        use_averages=use_averages,
    )
