"""The second stage: a sketch encoder, and a decoder that scores each open slot's options.

A slot takes a value from the grammar or a mention from the lexicon. If the value is a template,
a span of words is chosen for it too. The decoder must fill whatever sketch it is given, so a
tagger has a say too: it gives each word its role, which is the kind of slot that uses it, or none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...neural.heads import pick, table
from ...neural.lstm import PackedBiLSTM
from ...neural.ragged import Ints, offsets
from ..domain.constraints import NO_ROLE, Choice, OpenSlot
from .batch import N_NAMES, WordBatch
from .decoder import Decoder
from .encoder import Memory

MAX_SPAN, N_LENGTHS = 100, 8


class Decision(NamedTuple):
    utterance: int
    sketch: int  # Where the states of its sketch start.
    slot: OpenSlot
    n_later: int  # Decisions still to come.
    previous: Choice


class DecoderContext(NamedTuple):
    """What stays the same from one time step to the next."""

    memory: Memory
    sketches: Tensor  # The states of their symbols, end to end.
    firsts: list[int]  # Where each sketch starts there.
    mentions: Tensor  # (utterances, mentions, width)
    words: WordBatch
    anchored: bool


class SlotDecoder(nn.Module):
    def __init__(
        self,
        *,
        n_symbols: int,
        n_values: int,
        n_kinds: int,
        n_types: int,
        embed_width: int,
        width: int,
        pretrained: bool,
    ) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.symbols, self.values = table(n_symbols, embed_width), table(n_values, embed_width)
        self.kinds, self.types = table(n_kinds, embed_width), table(2 * n_types, width)
        self.names = nn.Parameter(torch.zeros(N_NAMES, width))
        self.sketch_lstm = PackedBiLSTM(input_width=embed_width, width=embed_width, depth=1)
        self.used_words = nn.Linear(2 * width, embed_width, bias=False)
        self.decoder = Decoder(input_width=4 * embed_width, width=width)
        self.output = nn.Linear(width, n_values)
        self.role_head = nn.Linear(width, 1 + n_kinds)
        self.pointers = nn.Linear(width, 3 * width + N_LENGTHS)

    def role(self, slot: OpenSlot) -> int:
        """Over a pretrained encoder, an intent is judged once, and not again at each word."""
        return NO_ROLE if self.pretrained and not slot.is_value else 1 + slot.kind

    def prepare(
        self, memory: Memory, words: WordBatch, sketches: Sequence[tuple[int, ...]], anchored: bool
    ) -> DecoderContext:
        lengths = np.array([len(sketch) for sketch in sketches])
        states = self.sketch_lstm(pick(self.symbols, np.concatenate(sketches)), lengths)
        start, end, kind, name, inside = words.mentions.reshape(-1, 5).T
        owners = np.repeat(np.arange(len(words.lengths)), words.mentions.shape[1])
        first, last = _edges(memory, owners, start, end)
        mentions = first + last + pick(self.types, 2 * kind + inside) + pick(self.names, name)
        mentions = mentions.view(*words.mentions.shape[:2], -1)
        return DecoderContext(memory, states, offsets(lengths).tolist(), mentions, words, anchored)

    def embed_inputs(self, rows: Sequence[Decision], context: DecoderContext) -> Tensor:
        facts = [(r.utterance, r.sketch + r.slot.position, r.slot.kind, *r.previous) for r in rows]
        utterances, positions, kinds, values, _, starts, ends = np.array(facts).T
        edges = _edges(context.memory, utterances, starts, ends)
        previous = self.used_words(torch.cat(edges, dim=1))
        previous = previous * previous.new_tensor(ends[:, None] > 0) + pick(self.values, values)
        inputs = [pick(context.sketches, positions), pick(self.kinds, kinds), previous]
        return self.decoder.dropout(torch.cat(inputs, dim=1))

    def score_options(
        self, rows: Sequence[Decision], states: Tensor, context: DecoderContext
    ) -> tuple[Tensor, Tensor]:
        """Log probabilities of the values and then the mentions; and what `score_spans` needs."""
        utterances = np.array([row.utterance for row in rows])
        output, _ = self.decoder.attend(states, context.memory, utterances)
        pointers, width = self.pointers(output), output.shape[1]
        mentions = (pick(context.mentions, utterances) * pointers[:, None, :width]).sum(dim=2)
        ends, kinds = context.words.mentions[utterances, :, 1:3].transpose(2, 0, 1)
        values = np.array([row.slot.value_bans for row in rows])
        types = np.take_along_axis(np.array([row.slot.type_bans for row in rows]), kinds, axis=1)
        bans = output.new_tensor(np.hstack([values, np.where(ends, types, -np.inf)]))
        scores = torch.cat([self.output(output), mentions], dim=1) + bans
        return scores.log_softmax(dim=1), pointers[:, width:]

    def score_spans(
        self,
        rows: Sequence[Decision],
        need_numbers: Sequence[bool],
        pointers: Tensor,
        context: DecoderContext,
    ) -> Tensor:
        """Log probabilities, (rows, starts, lengths). An anchored run follows the last one."""
        columns = np.array([(row.utterance, row.previous.end, row.n_later) for row in rows]).T
        utterances, cursor, n_later = columns[:, :, None, None]
        words, size = pick(context.memory.words, columns[0]), context.words.lengths[utterances]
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
        if context.anchored:
            room = size - 1 - n_later
            fits = np.where(n_later > 0, last <= room, last == room)
            allowed = fits & (first == cursor)
        for n in np.flatnonzero(need_numbers).tolist():
            allowed[n] = False
            for start, end in context.words.number_spans[rows[n].utterance]:
                allowed[n, start, end - start - 1 : end - start] = True
        scores = scores.masked_fill(torch.as_tensor(~allowed, device=device), -torch.inf)
        return scores.flatten(1).log_softmax(dim=1).view_as(scores)


def _edges(memory: Memory, utterances: Ints, starts: Ints, ends: Ints) -> list[Tensor]:
    """The states of the first and last word of each span."""
    words, firsts = memory.words.flatten(0, 1), utterances * memory.words.shape[1]
    return [pick(words, firsts + starts), pick(words, firsts + np.maximum(ends - 1, 0))]
