"""The attentive LSTM of both stages, and beam search."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.heads import pick
from ..neural.ragged import Ints, ranges

MARGIN = math.log(300)  # A path this far behind the best is dropped.


class Memory(NamedTuple):
    """Encoded utterances."""

    words: Tensor  # (utterances, words, width)
    spellings: Tensor  # The same shape: each word without its context.
    padding: Tensor  # (utterances, words): 0, or minus infinity.


class Decoder(nn.Module):
    """An LSTM, and attention from its states. A state is the LSTM's two vectors, side by side.

    Attention is not fed back, so in training it is computed for all steps at once.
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

    def attend(self, states: Tensor, memory: Memory, utterances: Ints) -> Tensor:
        """The output for each state. The words attended to reach it directly too, to be copied."""
        order = np.argsort(utterances, kind="stable")
        counts = np.bincount(utterances, minlength=len(memory.words))
        cells = np.empty_like(order)
        cells[order] = ranges(np.arange(len(counts)) * counts.max(), counts)
        hidden = self.dropout(states[:, : self.width])
        grid = hidden.new_zeros(len(counts) * counts.max(), self.width)
        grid = grid.index_copy(0, torch.as_tensor(cells, device=grid.device), self.query(hidden))
        scores = torch.baddbmm(
            memory.padding.unsqueeze(1), grid.view(len(counts), -1, self.width), memory.words.mT
        )
        weights = scores.softmax(dim=2)
        context, spelling = (pick((weights @ part).flatten(0, 1), cells) for part in memory[:2])
        return self.dropout(self.combine(torch.cat([hidden, context], dim=1)).tanh() + spelling)


class Path(NamedTuple):
    utterance: int
    score: float  # A log probability.
    choices: tuple
    place: Any  # Where decoding stands; None once it is complete.


Advance = Callable[[int, int], tuple[Any, Any]]  # From a path's row and an option: choice, place.


def beam_search(
    paths: Iterable[Path], expand: Callable[[Sequence[Path]], tuple[Tensor, Advance]], width: int
) -> list[Path]:
    """The best complete paths of each utterance. `expand` scores the options of many at once."""
    beams: dict[int, list[Path]] = defaultdict(list)
    for path in paths:
        beams[path.utterance].append(path)
    while live := [path for beam in beams.values() for path in beam if path.place is not None]:
        scores, advance = expand(live)
        top = scores.topk(min(width, scores.shape[1]))
        candidates: dict[int, list[tuple[float, int, int]]] = defaultdict(list)
        for row, (path, steps, options) in enumerate(
            zip(live, *(t.tolist() for t in top), strict=True)
        ):
            candidates[path.utterance] += [
                (path.score + step, row, option)
                for step, option in zip(steps, options, strict=True)
                if step > steps[0] - MARGIN
            ]
        for utterance, found in candidates.items():
            old = beams[utterance]
            found += [(path.score, -1, n) for n, path in enumerate(old) if path.place is None]
            found.sort(reverse=True)
            beam = beams[utterance] = []
            for score, row, option in found[:width]:
                if score < found[0][0] - MARGIN:
                    break
                if row < 0:
                    beam.append(old[option])
                else:
                    choice, place = advance(row, option)
                    beam.append(Path(utterance, score, (*live[row].choices, choice), place))
    return [path for beam in beams.values() for path in beam]
