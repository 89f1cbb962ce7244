"""Choosing the arithmetic for the device."""

from functools import cache
from typing import Literal

import torch

Precision = Literal["auto", "float32"]


def autocast(precision: Precision, device: torch.device) -> torch.autocast:
    """A context in which "auto" computes in bfloat16, on devices that have it in hardware."""
    enabled = precision == "auto" and has_bfloat16(device.type)
    return torch.autocast(device.type if enabled else "cpu", torch.bfloat16, enabled=enabled)


def exact_product(rows: torch.Tensor, matrix: torch.Tensor) -> torch.Tensor:
    """In float32, whatever the present `autocast`."""
    with torch.autocast(rows.device.type, enabled=False):
        return rows.float() @ matrix


@cache
def has_bfloat16(device_type: str) -> bool:
    if device_type != "cpu":
        return device_type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")
    try:
        return bool(native and torch.ops.mkldnn._is_mkldnn_bf16_supported())
    except AttributeError:  # That name is private, so it may go.
        return False
