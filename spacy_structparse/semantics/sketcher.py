"""The first stage: a decoder that writes the sketch from the top down.

In a tree, a symbol's state starts both its own children, to which it is also fed, and its next
sibling. So subtrees are independent, and training takes all that are equally far along at once.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from ..neural.heads import pick, table
from ..neural.ragged import Ints
from .decoder import Advance, Decoder, Memory, Path, beam_search
from .grammar import Grammar
from .sketch import END, HOLE, ROOT, Frame, Symbol, frames

N_PLACES = 4  # Later children share one embedding of their place.
SMOOTHING = 0.1


class Sketcher(nn.Module):
    def __init__(self, *, n_symbols: int, embed_width: int, width: int, flat: bool) -> None:
        super().__init__()
        self.flat, self.fed_width = flat, 0 if flat else width
        self.embed = table(3 * n_symbols, embed_width)  # Each as a sibling, an opener, a parent.
        self.places = table(N_PLACES, embed_width)
        self.decoder = Decoder(input_width=2 * embed_width + self.fed_width, width=width)
        self.output = nn.Linear(width, n_symbols)

    def embed_inputs(self, inputs: Ints) -> Tensor:
        """From rows of last symbol, parent and place."""
        last, parent, place = inputs.T
        context = pick(self.embed, 3 * parent + 2) + pick(self.places, place)
        return self.decoder.dropout(
            torch.cat([pick(self.embed, 3 * last + (place == 0)), context], dim=1)
        )

    def step(self, vectors: Tensor, states: Tensor, is_first: Tensor) -> Tensor:
        """A state ends in that of its parent, which a first child takes from the state before."""
        own, fed = states.split([2 * self.decoder.width, self.fed_width], dim=1)
        fed = torch.where(is_first, own[:, : self.fed_width], fed)
        return torch.cat([self.decoder.step(torch.cat([vectors, fed], dim=1), own), fed], dim=1)

    def start(self, memory: Memory) -> Tensor:
        return pad(self.decoder.start(memory), (0, self.fed_width))

    def loss(self, memory: Memory, sketches: Sequence[tuple[int, ...]], grammar: Grammar) -> Tensor:
        numbers = grammar.symbols.numbers
        waves: list[list[tuple[int, ...]]] = []
        for utterance, sketch in enumerate(sketches):
            steps = {-1: (-1, utterance)}  # Each position's wave, and its row there.
            symbols = grammar.look_up(sketch)
            for position, frame in enumerate(_frames(symbols)):
                before = position - 1 if self.flat else frame.mark
                wave, row = steps[before]
                waves += [[]] * (wave + 1 == len(waves))
                steps[position] = wave + 1, len(waves[wave + 1])
                last = sketch[before] if position else numbers[ROOT]
                inputs = utterance, last, numbers[frame.parent], min(frame.n_done, N_PLACES - 1)
                waves[wave + 1].append((*inputs, row, sketch[position]))
        columns, sizes = np.array([step for wave in waves for step in wave]), list(map(len, waves))
        vectors = self.embed_inputs(columns[:, 1:4])
        places, rows, wanted = torch.as_tensor(columns[:, 3:], device=vectors.device).unbind(1)
        states = [self.start(memory)]
        for inputs, is_first, before in zip(
            *(t.split(sizes) for t in (vectors, places[:, None] == 0, rows)), strict=True
        ):
            states.append(self.step(inputs, states[-1].index_select(0, before), is_first))
        scores = self.output(self.decoder.attend(torch.cat(states[1:]), memory, columns[:, 0]))
        return cross_entropy(scores, wanted, reduction="sum", label_smoothing=SMOOTHING)

    def search(
        self, memory: Memory, utterances: Sequence[int], grammar: Grammar, width: int
    ) -> list[Path]:
        """The best sketches of each utterance. A path's place is its frame and latest state."""
        symbols, numbers = grammar.symbols.items, grammar.symbols.numbers
        banned = np.zeros((5, len(symbols)), dtype=np.float32)  # Rows as `_situation` numbers them.
        banned[:, numbers[ROOT]] = banned[4] = -np.inf
        banned[[0, 2], numbers[END]] = banned[2:4, numbers[HOLE]] = -np.inf
        bans = memory.words.new_tensor(banned)

        def expand(paths: Sequence[Path]) -> tuple[Tensor, Advance]:
            inputs, earlier = [], []
            for utterance, _, choices, (frame, latest) in paths:
                last = choices[-1] if self.flat and choices else numbers[frame.last]
                place, situation = (
                    min(frame.n_done, N_PLACES - 1),
                    _situation(frame, len(choices), grammar),
                )
                inputs.append((utterance, last, numbers[frame.parent], place, situation))
                earlier.append(latest if self.flat else frame.mark)
            columns = np.array(inputs)
            is_first = torch.as_tensor(columns[:, 3:4] == 0, device=bans.device)
            states = self.step(self.embed_inputs(columns[:, 1:4]), torch.stack(earlier), is_first)
            rows = states.unbind()

            def advance(row: int, option: int) -> tuple[int, tuple[Frame, Tensor] | None]:
                frame = paths[row].place[0].after(symbols[option], rows[row])
                return option, frame and (frame, rows[row])

            scores = self.output(self.decoder.attend(states, memory, columns[:, 0])).log_softmax(
                dim=1
            )
            scores = (scores - math.log1p(-SMOOTHING)).clamp(
                max=0
            )  # Or long sketches would pay for it.
            return scores + pick(bans, columns[:, 4]), advance

        starts = pick(self.start(memory), np.array(utterances)).unbind()
        paths = (
            Path(n, 0.0, (), (Frame(mark=s), s)) for n, s in zip(utterances, starts, strict=True)
        )
        return beam_search(paths, expand, width)


@lru_cache(maxsize=20_000)
def _frames(sketch: tuple[Symbol, ...]) -> list[Frame]:
    return list(frames(sketch))


def _situation(frame: Frame, length: int, grammar: Grammar) -> int:
    """1 if the list may end, plus 2 just after a run of words; or 4 if the sketch is too long."""
    if length > 2 * grammar.longest + 8:
        return 4
    return frame.may_end + 2 * (grammar.runs and frame.last == HOLE)
