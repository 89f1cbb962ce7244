"""One parser: an encoder, a decoder for the sketch, and another for its slots."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from ..domain.constraints import Constraints
from ..training.alignment import AlignedExample
from .batch import WordBatch
from .beam import Beam
from .encoder import Encoder, Memory
from .grounding import Grounding, Grounds
from .sketch_decoder import SketchDecoder
from .slot_decoder import SlotDecoder
from .slot_loss import slot_loss
from .slot_search import FormHypothesis, fill_sketches

SketchKind = Literal["tree", "flat", "none"]
MARGINS = math.log(300), math.log(60)  # Of the beam: from scratch, and pretrained.


class Parser(nn.Module):
    def __init__(
        self,
        *,
        input_width: int,
        n_types: int,
        n_symbols: int,
        n_values: int,
        n_kinds: int,
        width: int,
        embed_width: int,
        depth: int,
        sketch: SketchKind,
        hide_unseen: bool,
        pretrained: bool,
    ) -> None:
        super().__init__()
        self.encoder = Encoder(
            input_width=input_width,
            n_types=n_types,
            width=width,
            depth=depth,
            hide_unseen=hide_unseen,
            residual=pretrained,
        )
        grounding = None
        if pretrained:
            grounding = Grounding(input_width=input_width, n_symbols=n_symbols, width=width)
        sizes = {"n_symbols": n_symbols, "embed_width": embed_width, "width": width}
        self.sketch_decoder = SketchDecoder(flat=sketch == "flat", grounding=grounding, **sizes)
        self.slot_decoder = SlotDecoder(
            n_values=n_values, n_kinds=n_kinds, n_types=n_types, pretrained=pretrained, **sizes
        )

    def encode(
        self, tokens: Tensor, words: WordBatch, constraints: Constraints
    ) -> tuple[Memory, Grounds | None]:
        memory, grounding = self.encoder(tokens, words), self.sketch_decoder.grounding
        if grounding is None:
            return memory, None
        grounds = grounding(tokens, words, memory, constraints.label_rows)
        rows = torch.as_tensor(constraints.role_rows, device=tokens.device)
        return memory._replace(role_logits=grounds.symbol_scores.index_select(2, rows)), grounds

    def loss(
        self,
        tokens: Tensor,
        words: WordBatch,
        examples: Sequence[AlignedExample],
        constraints: Constraints,
    ) -> Tensor:
        memory, grounds = self.encode(tokens, words, constraints)
        loss = slot_loss(self.slot_decoder, memory, words, examples, constraints)
        sketches = [example.sketch for example in examples]
        loss = self.sketch_decoder.loss(memory, grounds, sketches, constraints) + loss
        if grounds is None or self.sketch_decoder.grounding is None:
            return loss
        is_start = np.zeros(memory.padding.shape, dtype=np.float32)
        for row, example in zip(is_start, examples, strict=True):
            row[[choice.start for choice in example.choices() if choice.end]] = 1
        return loss + self.sketch_decoder.grounding.loss(grounds, memory, is_start)

    def search(
        self,
        tokens: Tensor,
        words: WordBatch,
        utterances: Sequence[int],
        constraints: Constraints,
        width: int,
    ) -> list[FormHypothesis]:
        memory, grounds = self.encode(tokens, words, constraints)
        beam = Beam(width, MARGINS[grounds is not None])
        lengths = {n: int(words.lengths[n]) for n in utterances}
        sketches = self.sketch_decoder.search(memory, grounds, lengths, constraints, beam)
        return fill_sketches(self.slot_decoder, memory, words, sketches, constraints, beam)
