"""Keeping to a few tensor shapes. For each, oneDNN compiles a kernel and keeps half a megabyte."""

from torch import Tensor, nn


def round_size(size: int, bits: int = 3) -> int:
    """The next number that has no more than these significant bits."""
    step = 1 << max(size.bit_length() - bits, 0)
    return -(-size // step) * step


def rounded_up(rows: Tensor) -> Tensor:
    """With rows of zeros added, up to a round size."""
    spare = round_size(size := rows.shape[0]) - size
    return nn.functional.pad(rows, (0, 0) * (rows.ndim - 1) + (0, spare)) if spare else rows


class OnRoundSizes(nn.Module):
    """Calls a layer that treats each row by itself."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, rows: Tensor) -> Tensor:
        results = self.layer.forward(padded := rounded_up(rows))
        return results if padded is rows else results[: rows.shape[0]]
