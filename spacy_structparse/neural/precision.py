"""Choosing the arithmetic for the device."""

from functools import cache
from typing import Literal

import torch

Precision = Literal["auto", "float32"]


def autocast(precision: Precision, device: torch.device) -> torch.autocast:
    """A context in which "auto" computes in bfloat16, on processors that have it in hardware."""
    enabled = precision == "auto" and device.type == "cpu" and _has_bfloat16()
    return torch.autocast("cpu", torch.bfloat16, enabled=enabled)


@cache
def _has_bfloat16() -> bool:
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")
    return bool(native and torch.ops.mkldnn._is_mkldnn_bf16_supported())
