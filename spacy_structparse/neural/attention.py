"""BERT's layers over sequences that lie end to end, with no padding and no masks."""

from collections import Counter

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from .batching import fill_batches
from .heads import pick, table
from .int8 import FeedForward, ObservedLinear
from .ragged import Ints, offsets, positions, ranges
from .shapes import rounded_up

BLOCK = 128  # A longer sequence attends within blocks, so that its cost stays linear.
HEAD_WIDTH = 32
_VECTOR = 16  # Floats. A softmax along fewer is quicker done across rows.
ITEMS_PER_PASS = 768  # Few enough to stay in a processor's cache.


def attend(projected: Tensor) -> Tensor:
    """Queries, keys and values, as (3, length, heads, head width), to (length, heads, head width).

    The heads are those of all the sequences of one length, side by side.
    """
    query, key, value = projected.transpose(1, 2)
    if projected.is_cuda or projected.requires_grad:
        heads = scaled_dot_product_attention(query[None], key[None], value[None])[0]
    else:  # The fused kernel is slow on lengths that do not fill the processor's vectors.
        _, length, head_width = query.shape
        scale = head_width**-0.5
        if length < _VECTOR:
            weights = torch.bmm(key, query.mT).mul_(scale).softmax(dim=1).mT
        else:
            weights = torch.bmm(query, key.mT).mul_(scale).softmax(dim=2)
        heads = torch.bmm(weights, value)
    return heads.transpose(0, 1)


class AttentionLayer(nn.Module):
    def __init__(self, width: int, heads_width: int, feed_width: int) -> None:
        super().__init__()
        self.project = ObservedLinear(width, 3 * heads_width)
        self.merge = ObservedLinear(heads_width, width)
        self.merge_norm = nn.LayerNorm(width)
        self.feed = FeedForward(width, feed_width)
        self.feed_norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, shapes: list[tuple[int, int]]) -> Tensor:
        """`shapes` gives the number and the length of each run of equally long sequences.

        A run has the first item of each of its sequences, then the second of each, and so on.
        """
        projected = self.project(states).unflatten(1, (3, -1)).transpose(0, 1).contiguous().float()
        width = projected.shape[2]
        head_width = HEAD_WIDTH if width % HEAD_WIDTH == 0 else width
        runs = projected.split([count * length for count, length in shapes], dim=1)
        with torch.autocast(states.device.type, enabled=False):  # Quicker, on such small matrices.
            attended = [
                attend(run.view(3, length, -1, head_width)).reshape(-1, width)
                for run, (_, length) in zip(runs, shapes, strict=True)
            ]
        states = self.merge_norm(self.merge(torch.cat(attended)).add_(states))
        return self.feed_norm(self.feed(states).add_(states))


class Attention(nn.Module):
    """A stack of self-attention layers, in which a sequence sees only itself."""

    def __init__(
        self, *, width: int, depth: int, n_heads: int | None = None, feed_width: int | None = None
    ) -> None:
        """By default the heads together are as wide as the layer, and the feed four times."""
        super().__init__()
        self.positions = table(BLOCK, width)
        self.norm = nn.LayerNorm(width)
        widths = width, n_heads * HEAD_WIDTH if n_heads else width, feed_width or 4 * width
        self.layers = nn.ModuleList(AttentionLayer(*widths) for _ in range(depth))

    def forward(self, inputs: Tensor, lengths: Ints) -> Tensor:
        """(items, width) to the same."""
        blocks = _blocks(lengths)
        by_length = np.argsort(blocks, kind="stable")
        budget = len(inputs) if self.training or inputs.is_cuda else ITEMS_PER_PASS
        passes = list(fill_batches(blocks[by_length].tolist(), budget))
        shapes = [[(count, length) for length, count in Counter(part).items()] for part in passes]
        run_sizes = [count * length for part in shapes for count, length in part]
        places = positions(blocks[by_length])
        interleaved = np.lexsort((places, np.repeat(np.arange(len(run_sizes)), run_sizes)))
        order = ranges(offsets(blocks)[by_length], blocks[by_length])[interleaved]
        states = self.norm(pick(inputs, order) + pick(self.positions, places[interleaved]))
        parts = states.split([sum(part) for part in passes])
        return pick(torch.cat([*map(self._attend, parts, shapes, strict=True)]), np.argsort(order))

    def _attend(self, states: Tensor, shapes: list[tuple[int, int]]) -> Tensor:
        size = len(states)
        states = states if self.training else rounded_up(states)
        if len(states) > size:
            shapes.append((1, len(states) - size))
        for layer in self.layers:
            states = layer(states, shapes)
        return states[:size]


def _blocks(lengths: Ints) -> Ints:
    """The lengths, with each that is over `BLOCK` cut into even parts."""
    n_parts = -(-lengths // BLOCK)
    return (np.repeat(lengths, n_parts) + positions(n_parts)) // np.repeat(n_parts, n_parts)
