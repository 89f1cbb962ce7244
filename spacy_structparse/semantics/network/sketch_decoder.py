"""The first stage: a decoder that writes the sketch from the top down.

In a tree, a symbol's state starts both its own children, to which it is also fed, and its next
sibling. So subtrees are independent, and training takes all that are equally far along at once.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from ...neural.heads import pick, table
from ...neural.ragged import Ints
from ..domain.constraints import Constraints
from ..forms.sketch import END, HOLE, ROOT, Frame, Symbol, frames
from .beam import Advance, Beam, beam_search
from .decoder import Decoder
from .encoder import Memory
from .grounding import Grounding, Grounds
from .rows import RowsByUtterance

N_PLACES = 4  # Later children share one embedding of their place.
SMOOTHING = 0.1
# A grounded root is more often right than later steps. These are its weights in search and in loss.
ROOT_WEIGHT, ROOT_LOSS = 3.0, 6.0
SPARE_SYMBOLS = 8  # A sketch may be twice training's longest, one more for each word, and these.


class SketchHypothesis(NamedTuple):
    utterance: int
    score: float
    symbols: tuple[int, ...]
    n_taken: int  # Its symbols that take words.
    frame: Frame | None  # Marked with states.
    state: Tensor  # The latest.

    @property
    def is_complete(self) -> bool:
        return self.frame is None


class Steps(NamedTuple):
    """What the decoder knows at some time steps, apart from its states."""

    utterances: Ints
    lasts: Ints  # The symbols before them.
    parents: Ints
    places: Ints  # Among their siblings.
    n_taken: Ints


class SketchDecoder(nn.Module):
    def __init__(
        self,
        *,
        n_symbols: int,
        embed_width: int,
        width: int,
        flat: bool,
        grounding: Grounding | None,
    ) -> None:
        super().__init__()
        self.flat, self.fed_width = flat, 0 if flat else width
        self.embed = table(3 * n_symbols, embed_width)  # Each as a sibling, an opener, a parent.
        self.places = table(N_PLACES, embed_width)
        self.decoder = Decoder(input_width=2 * embed_width + self.fed_width, width=width)
        self.output = nn.Linear(width, n_symbols)
        self.grounding = grounding

    def start(self, memory: Memory) -> Tensor:
        return pad(self.decoder.start(memory), (0, self.fed_width))

    def embed_inputs(self, steps: Steps) -> Tensor:
        lasts = pick(self.embed, 3 * steps.lasts + (steps.places == 0))
        context = pick(self.embed, 3 * steps.parents + 2) + pick(self.places, steps.places)
        return self.decoder.dropout(torch.cat([lasts, context], dim=1))

    def step(self, inputs: Tensor, states: Tensor, is_first: Tensor) -> Tensor:
        """A state ends in that of its parent, which a first child takes from the state before."""
        own, fed = states.split([2 * self.decoder.width, self.fed_width], dim=1)
        fed = torch.where(is_first, own[:, : self.fed_width], fed)
        return torch.cat([self.decoder.step(torch.cat([inputs, fed], dim=1), own), fed], dim=1)

    def score_symbols(
        self,
        states: Tensor,
        steps: Steps,
        memory: Memory,
        grounds: Grounds | None,
        constraints: Constraints,
    ) -> Tensor:
        """Logits, (steps, symbols).

        Where there are grounds, all the words alike choose the root's label, and the decoder only
        its arity. On a few examples, that is right more often than attention is.
        """
        if self.grounding is None or grounds is None:
            return self.output(self.decoder.attend(states, memory, steps.utterances)[0])
        rows = RowsByUtterance(steps.utterances, len(memory.words))
        upcoming = self.grounding.next_value(grounds, steps.utterances, steps.n_taken)
        hint = self.grounding.hint(rows.mix(upcoming, memory.words))
        hint = hint + (1 - upcoming.sum(dim=1, keepdim=True)) * self.grounding.none_left
        hidden = states[:, : self.decoder.width] + hint
        output, attention = self.decoder.attend(hidden, memory, steps.utterances)
        logits, root = self.output(output), constraints.numbers[ROOT]
        is_root = torch.as_tensor(steps.parents[:, None] == root, device=output.device)
        same_label = logits.new_tensor(constraints.label_rows[:, None] == constraints.label_rows)
        shares = logits.softmax(dim=1) + 1e-12
        roots = (shares / (shares @ same_label)).log() + pick(grounds.root_scores, steps.utterances)
        later = logits + rows.mix((attention + upcoming) / 2, grounds.symbol_scores)
        return torch.where(is_root, roots, later)

    def loss(
        self,
        memory: Memory,
        grounds: Grounds | None,
        sketches: Sequence[tuple[int, ...]],
        constraints: Constraints,
    ) -> Tensor:
        numbers = constraints.numbers
        times: list[list[tuple[int, ...]]] = []  # The rows of each time step.
        for utterance, sketch in enumerate(sketches):
            placed = {-1: (-1, utterance)}  # Each position's time step, and its row there.
            n_taken = 0
            for position, frame in enumerate(
                _frames(tuple(constraints.symbols[n] for n in sketch))
            ):
                before = position - 1 if self.flat else frame.mark
                time, row = placed[before]
                if time + 1 == len(times):
                    times.append([])
                placed[position] = time + 1, len(times[time + 1])
                last, parent = sketch[before] if position else numbers[ROOT], numbers[frame.parent]
                known = utterance, last, parent, min(frame.n_done, N_PLACES - 1), n_taken
                times[time + 1].append((*known, row, sketch[position]))
                n_taken += constraints.takes_words[parent, sketch[position]]
        *columns, earlier_rows, wanted = np.array([row for rows in times for row in rows]).T
        steps, device = Steps(*columns), memory.words.device
        tensors = (
            self.embed_inputs(steps),
            torch.as_tensor(steps.places[:, None] == 0, device=device),
            torch.as_tensor(earlier_rows, device=device),
        )
        states, sizes = [self.start(memory)], list(map(len, times))
        for inputs, is_first, rows in zip(*(t.split(sizes) for t in tensors), strict=True):
            states.append(self.step(inputs, states[-1].index_select(0, rows), is_first))
        scores = self.score_symbols(torch.cat(states[1:]), steps, memory, grounds, constraints)
        symbols = torch.as_tensor(wanted, device=device)
        n_roots = 0 if grounds is None else len(sketches)
        return ROOT_LOSS * cross_entropy(scores[:n_roots], symbols[:n_roots], reduction="sum") + (
            cross_entropy(
                scores[n_roots:], symbols[n_roots:], reduction="sum", label_smoothing=SMOOTHING
            )
        )

    def search(
        self,
        memory: Memory,
        grounds: Grounds | None,
        utterances: dict[int, int],
        constraints: Constraints,
        beam: Beam,
    ) -> list[SketchHypothesis]:
        """The best sketches of some utterances, which are given with their lengths."""
        symbols, numbers = constraints.symbols, constraints.numbers
        takes_words, max_length = constraints.takes_words, 2 * constraints.longest + SPARE_SYMBOLS

        def expand(live: Sequence[SketchHypothesis]) -> tuple[Tensor, Advance[SketchHypothesis]]:
            known, earlier, banned = [], [], []
            for utterance, _, written, n_taken, frame, latest in live:
                assert frame is not None
                last = written[-1] if self.flat and written else numbers[frame.last]
                place = min(frame.n_done, N_PLACES - 1)
                known.append((utterance, last, numbers[frame.parent], place, n_taken))
                earlier.append(latest if self.flat else frame.mark)
                is_too_long = len(written) > max_length + utterances[utterance]
                banned.append((not frame.may_end, frame.last == HOLE, is_too_long))
            steps, (cannot_end, follows_hole, too_long) = (
                Steps(*np.array(known).T),
                np.array(banned).T,
            )
            bans = constraints.nesting_bans[steps.parents]
            bans[cannot_end, numbers[END]] = bans[too_long] = -np.inf
            bans[follows_hole & constraints.has_runs, numbers[HOLE]] = -np.inf

            is_first = torch.as_tensor(steps.places[:, None] == 0, device=memory.words.device)
            states = self.step(self.embed_inputs(steps), torch.stack(earlier), is_first)
            scores = self.score_symbols(states, steps, memory, grounds, constraints)
            if grounds is not None and not live[0].symbols:
                # The best root keeps its own probability, so that a form's score stays honest.
                scores = (scores + scores.new_tensor(bans)).log_softmax(dim=1)
                scores = ROOT_WEIGHT * scores - (ROOT_WEIGHT - 1) * scores.amax(dim=1, keepdim=True)
            else:  # Without the smoothing, or long sketches would pay for it.
                scores = (scores.log_softmax(dim=1) - math.log1p(-SMOOTHING)).clamp(max=0)
            state_of = states.unbind()

            def advance(row: int, option: int, score: float) -> SketchHypothesis:
                utterance, _, written, n_taken, frame, _ = live[row]
                assert frame is not None
                n_taken += takes_words.item(known[row][2], option)
                frame = frame.after(symbols[option], state := state_of[row])
                return SketchHypothesis(utterance, score, (*written, option), n_taken, frame, state)

            return scores + scores.new_tensor(bans), advance

        blank = self.start(memory)[0]
        starts = (SketchHypothesis(n, 0.0, (), 0, Frame(mark=blank), blank) for n in utterances)
        return beam_search(starts, expand, beam)


@lru_cache(maxsize=20_000)
def _frames(sketch: tuple[Symbol, ...]) -> list[Frame]:
    return list(frames(sketch))
