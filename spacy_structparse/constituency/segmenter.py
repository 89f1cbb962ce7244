"""The small network that finds sentence starts."""

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.ragged import Bools, Ints


class Segmenter(nn.Module):
    """Dilated convolutions over a Doc's words: each sees `2 ** depth - 1` words to either side."""

    def __init__(self, *, input_width: int, width: int, depth: int) -> None:
        super().__init__()
        self.project = nn.Linear(input_width, width)
        self.spacing = nn.Parameter(torch.empty(2, width).uniform_(-0.5, 0.5))
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(depth))
        self.output = nn.Linear(width, 1)

    def forward(self, words: Tensor, after_space: Bools, doc_of_word: Ints) -> Tensor:
        """(words, input width) to the log odds that each word starts a sentence."""
        spaced = torch.as_tensor(after_space.astype(np.int64), device=words.device)
        docs = torch.as_tensor(doc_of_word, device=words.device)
        states = self.project(words)
        states = states + nn.functional.embedding(spaced, self.spacing).to(states.dtype)
        for level, layer in enumerate(self.layers):
            reach = min(2**level, len(states))
            same_doc = (docs[reach:] == docs[:-reach]).unsqueeze(1)
            left = nn.functional.pad(states[:-reach] * same_doc, (0, 0, reach, 0))
            right = nn.functional.pad(states[reach:] * same_doc, (0, 0, 0, reach))
            states = states + layer(torch.cat([left, states, right], dim=1)).relu()
        return self.output(states).squeeze(1).float()
