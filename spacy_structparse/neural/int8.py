"""Linear layers that predict in eight bits, on oneDNN's integer kernels.

Scales are fixed by training, so a result never depends on the rest of its batch.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from .shapes import rounded_up

_GELU_FLOOR = 0.17  # GELU gives nothing below minus this.


class ObservedLinear(nn.Linear):
    """A linear layer that notes, in training, the largest size of each of its inputs."""

    activation_range: Tensor

    def __init__(self, input_width: int, width: int, bias: bool = True) -> None:
        super().__init__(input_width, width, bias)
        self.register_buffer("activation_range", torch.zeros(input_width))

    def forward(self, inputs: Tensor) -> Tensor:
        if self.training and len(inputs):
            seen, known = inputs.detach().abs().amax(dim=0).float(), self.activation_range
            known.lerp_(seen, torch.where(seen > known, 0.5, 0.05))
        return super().forward(inputs)

    def _load_from_state_dict(self, state: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        """Weights of `format` 1 call the range `reach`, or have none and so stay in floats."""
        saved = state.pop(f"{prefix}reach", torch.zeros(self.in_features, device="cpu"))
        state.setdefault(f"{prefix}activation_range", saved)
        super()._load_from_state_dict(state, prefix, *rest)


class FeedForward(nn.Module):
    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__()
        self.expand = ObservedLinear(width, hidden_width)
        self.reduce = ObservedLinear(hidden_width, width)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.reduce(nn.functional.gelu(self.expand(inputs), approximate="tanh"))


class Int8Linear(nn.Module):
    def __init__(self, layer: ObservedLinear) -> None:
        super().__init__()
        # An input with a wide range shares the loss of precision with its weights.
        ranges = layer.activation_range.cpu().clamp(min=1e-3)
        steps = (ranges * ranges.max()).sqrt() / 127
        self.kernel = _Kernel(layer, steps, zero=128)
        self.gains, self.middle = 1 / steps, torch.full_like(steps, 128.5)

    def quantize(self, inputs: Tensor) -> Tensor:
        levels = torch.addcmul(self.middle, inputs, self.gains).clamp_(0, 255)
        return levels.to(torch.int16).to(torch.uint8)  # A third of the time of one conversion.

    def forward(self, inputs: Tensor) -> Tensor:
        return self.kernel(rounded_up(self.quantize(inputs)))[: len(inputs)]


class Int8FeedForward(nn.Module):
    """The hidden layer goes from one kernel to the next in eight bits."""

    def __init__(self, layers: FeedForward) -> None:
        super().__init__()
        self.step = (float(layers.reduce.activation_range.max()) + _GELU_FLOOR) / 254
        self.zero = int(_GELU_FLOOR / self.step) + 1
        self.expand = Int8Linear(layers.expand)
        self.reduce = _Kernel(layers.reduce, torch.tensor(self.step), self.zero)

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = self.expand.kernel(self.expand.quantize(inputs), gelu_to=(self.step, self.zero))
        return self.reduce(hidden)


class _Kernel:
    """A layer for unsigned inputs `q` that stand for `(q - zero) * steps`."""

    def __init__(self, layer: nn.Linear, steps: Tensor, zero: int) -> None:
        weight = layer.weight.detach().cpu() * steps
        # Seven bits, since without VNNI a processor adds pairs of products in sixteen.
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / 63
        rounded = (weight / self.scales[:, None]).round()
        bias = 0.0 if layer.bias is None else layer.bias.detach().cpu()
        self.bias = bias - zero * self.scales * rounded.sum(dim=1)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self.zeros = torch.zeros_like(self.scales, dtype=torch.long)

    def __call__(self, inputs: Tensor, gelu_to: tuple[float, int] | None = None) -> Tensor:
        """Floats; or their GELU in eight bits, with the step and the zero of `gelu_to`."""
        step, zero = gelu_to or (1.0, 0)
        return torch.ops.onednn.qlinear_pointwise.default(
            qx=inputs,
            x_scale=1.0,
            x_zero_point=0,
            qw=self.packed,
            w_scale=self.scales,
            w_zero_point=self.zeros,
            bias=self.bias,
            output_scale=step,
            output_zero_point=zero,
            output_dtype=None if gelu_to else torch.float32,
            post_op_name="gelu" if gelu_to else "none",
            post_op_args=[],
            post_op_algorithm="tanh" if gelu_to else "",
        )


@cache
def has_int8() -> bool:
    """Whether this is an x86 processor, and this torch has the kernels as we call them."""
    try:
        with torch.random.fork_rng(devices=[]):
            Int8FeedForward(FeedForward(4, 4))(torch.ones(1, 4))
    except AttributeError, RuntimeError:
        return False
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
