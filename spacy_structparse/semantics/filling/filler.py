"""The torch module: a sketch encoder, and a decoder that scores a slot's options."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...neural.heads import pick, table
from ...neural.lstm import PackedBiLSTM
from ...neural.ragged import Ints, offsets
from ..decoder import Decoder, Memory
from ..words import N_NAMES, Words
from .plans import Step

MAX_SPAN, N_LENGTHS = 100, 8
NO_ROLE = 0  # Other roles are one more than the number of a kind of slot.


class Choice(NamedTuple):
    value: int = 0
    mention: int = -1
    start: int = 0
    end: int = 0  # 0 if no words were used.


class Row(NamedTuple):
    """A decision to make."""

    utterance: int
    sketch: int  # Where the states of its sketch start.
    step: Step
    n_later: int  # Steps still to come.
    previous: Choice


class Scene(NamedTuple):
    """What stays the same from step to step."""

    memory: Memory
    sketches: Tensor  # The states of their symbols, end to end.
    firsts: list[int]  # Where each sketch starts there.
    mentions: Tensor  # (utterances, mentions, width)
    words: Words
    tiled: bool


class Filler(nn.Module):
    def __init__(
        self,
        *,
        n_symbols: int,
        n_values: int,
        n_kinds: int,
        n_types: int,
        embed_width: int,
        width: int,
    ) -> None:
        super().__init__()
        self.symbols, self.values = table(n_symbols, embed_width), table(n_values, embed_width)
        self.kinds, self.types = table(n_kinds, embed_width), table(2 * n_types, width)
        self.names = nn.Parameter(torch.zeros(N_NAMES, width))
        self.sketch_lstm = PackedBiLSTM(input_width=embed_width, width=embed_width, depth=1)
        self.used_words = nn.Linear(2 * width, embed_width, bias=False)
        self.decoder = Decoder(input_width=4 * embed_width, width=width)
        self.output = nn.Linear(width, n_values)
        self.roles = nn.Linear(width, 1 + n_kinds)
        self.pointers = nn.Linear(width, 3 * width + N_LENGTHS)

    def set_scene(
        self, memory: Memory, words: Words, sketches: Sequence[tuple[int, ...]], tiled: bool
    ) -> Scene:
        lengths = np.array([len(sketch) for sketch in sketches])
        states = self.sketch_lstm(pick(self.symbols, np.concatenate(sketches)), lengths)
        start, end, kind, name, inside = words.mentions.reshape(-1, 5).T
        owners = np.repeat(np.arange(len(words.lengths)), words.mentions.shape[1])
        first, last = _edges(memory, owners, start, end)
        mentions = first + last + pick(self.types, 2 * kind + inside) + pick(self.names, name)
        mentions = mentions.view(*words.mentions.shape[:2], -1)
        return Scene(memory, states, offsets(lengths).tolist(), mentions, words, tiled)

    def embed_inputs(self, rows: Sequence[Row], scene: Scene) -> Tensor:
        facts = [(r.utterance, r.sketch + r.step.position, r.step.kind, *r.previous) for r in rows]
        utterances, positions, kinds, values, _, starts, ends = np.array(facts).T
        previous = self.used_words(torch.cat(_edges(scene.memory, utterances, starts, ends), dim=1))
        previous = previous * previous.new_tensor(ends[:, None] > 0) + pick(self.values, values)
        inputs = [pick(scene.sketches, positions), pick(self.kinds, kinds), previous]
        return self.decoder.dropout(torch.cat(inputs, dim=1))

    def score_options(
        self, rows: Sequence[Row], states: Tensor, scene: Scene
    ) -> tuple[Tensor, Tensor]:
        """Log probabilities of the values and then the mentions; and what `score_spans` needs."""
        utterances = np.array([row.utterance for row in rows])
        output = self.decoder.attend(states, scene.memory, utterances)
        pointers, width = self.pointers(output), output.shape[1]
        mentions = (pick(scene.mentions, utterances) * pointers[:, None, :width]).sum(dim=2)
        ends, kinds = scene.words.mentions[utterances, :, 1:3].transpose(2, 0, 1)
        values = np.array([row.step.values for row in rows])
        types = np.take_along_axis(np.array([row.step.types for row in rows]), kinds, axis=1)
        bans = output.new_tensor(np.hstack([values, np.where(ends, types, -np.inf)]))
        scores = torch.cat([self.output(output), mentions], dim=1) + bans
        return scores.log_softmax(dim=1), pointers[:, width:]

    def score_spans(self, rows: Sequence[Row], pointers: Tensor, scene: Scene) -> Tensor:
        """Log probabilities, (rows, starts, lengths). Tiled runs start where the last one ended."""
        columns = np.array([(row.utterance, row.previous.end, row.n_later) for row in rows]).T
        utterances, cursor, n_later = columns[:, :, None, None]
        words, size = pick(scene.memory.words, columns[0]), scene.words.lengths[utterances]
        n_words, width = words.shape[1:]
        starts, ends = torch.bmm(pointers[:, : 2 * width].view(-1, 2, width), words.mT).unbind(1)
        first, extra = np.ogrid[:n_words, : min(n_words, MAX_SPAN)]
        last, device = first + extra, words.device
        scores = (
            starts.unsqueeze(2)
            + ends[:, torch.as_tensor(last.clip(max=n_words - 1), device=device)]
            + pointers[:, torch.as_tensor(2 * width + extra.clip(max=N_LENGTHS - 1), device=device)]
        )
        allowed = last < size
        if scene.tiled:
            room = size - 1 - n_later
            fits = np.where(n_later > 0, last <= room, last == room)
            allowed = fits & (first == cursor)
        scores = scores.masked_fill(torch.as_tensor(~allowed, device=device), -torch.inf)
        return scores.flatten(1).log_softmax(dim=1).view_as(scores)


def _edges(memory: Memory, utterances: Ints, starts: Ints, ends: Ints) -> list[Tensor]:
    """The states of the first and last word of each span."""
    words, firsts = memory.words.flatten(0, 1), utterances * memory.words.shape[1]
    return [pick(words, firsts + starts), pick(words, firsts + np.maximum(ends - 1, 0))]
