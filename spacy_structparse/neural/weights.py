"""Weights as safetensors, exact or with matrices in eight bits."""

from collections.abc import Mapping

import safetensors.torch
import torch
from torch import Tensor

_SCALE = ":scale"


def dump_weights(weights: Mapping[str, Tensor], *, compact: bool = False) -> bytes:
    """Serialise weights. `compact` stores each matrix as int8, with a scale for each row."""
    stored = {}
    for name, weight in weights.items():
        weight = weight.detach().cpu().clone(memory_format=torch.contiguous_format)
        if compact and weight.ndim == 2:
            scale = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            stored[name + _SCALE] = scale
            weight = (weight / scale).round().to(torch.int8)
        stored[name] = weight
    return safetensors.torch.save(stored)


def load_weights(data: bytes) -> dict[str, Tensor]:
    """The inverse of `dump_weights`."""
    stored = safetensors.torch.load(data)
    return {
        name: weight * stored[name + _SCALE] if name + _SCALE in stored else weight
        for name, weight in stored.items()
        if not name.endswith(_SCALE)
    }
