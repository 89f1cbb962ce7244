"""The attentive LSTM of both stages."""

import torch
from torch import Tensor, nn

from ...neural.ragged import Ints
from .encoder import Memory
from .rows import RowsByUtterance


class Decoder(nn.Module):
    """An LSTM, and attention from its states. A state is the LSTM's two vectors, side by side.

    Attention is not fed back, so in training it is computed for all time steps at once.
    """

    def __init__(self, *, input_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.cell = nn.LSTMCell(input_width, width)
        self.query = nn.Linear(width, width, bias=False)
        self.combine = nn.Linear(2 * width, width)
        self.dropout = nn.Dropout()

    def start(self, memory: Memory) -> Tensor:
        """Blank, so that all a decoder knows of the utterance comes through attention."""
        return memory.words.new_zeros(len(memory.words), 2 * self.width)

    def step(self, inputs: Tensor, states: Tensor) -> Tensor:
        return torch.cat(self.cell(inputs, states.chunk(2, dim=1)), dim=1)

    def attend(self, states: Tensor, memory: Memory, utterances: Ints) -> tuple[Tensor, Tensor]:
        """The output for each state, (states, width), and its attention, (states, words).

        The words attended to reach the output directly too, to be copied.
        """
        rows = RowsByUtterance(utterances, len(memory.words))
        hidden = self.dropout(states[:, : self.width])
        queries = rows.to_grid(self.query(hidden))
        weights = torch.baddbmm(memory.padding.unsqueeze(1), queries, memory.words.mT).softmax(
            dim=2
        )
        context, inputs = (rows.from_grid(weights @ part) for part in (memory.words, memory.inputs))
        output = self.combine(torch.cat([hidden, context], dim=1)).tanh() + inputs
        return self.dropout(output), rows.from_grid(weights)
