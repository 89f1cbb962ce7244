"""Teaching the second stage. All first slots are one batch, then all second ones, and so on."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ...neural.heads import UNKNOWN, class_loss, pick
from ...neural.ragged import Ints
from ..domain.constraints import NO_ROLE, Choice, Constraints
from ..training.alignment import AlignedExample
from .batch import WordBatch
from .encoder import Memory
from .slot_decoder import MAX_SPAN, Decision, DecoderContext, SlotDecoder


def slot_loss(
    model: SlotDecoder,
    memory: Memory,
    words: WordBatch,
    examples: Sequence[AlignedExample],
    constraints: Constraints,
) -> Tensor:
    context = model.prepare(memory, words, [eg.sketch for eg in examples], constraints.anchored)
    times, roles = _find_targets(model, examples, constraints, context)
    # Where few words have a role, the tagger's gradient does a small encoder more harm than good.
    tagged = memory.words if context.anchored or model.pretrained else memory.words.detach()
    logits = model.role_head(model.decoder.dropout(tagged)) + memory.role_logits
    loss = class_loss(logits.flatten(0, 1), roles.ravel())
    if not times:
        return loss

    rows = [row for time in times for row in time]
    inputs = model.embed_inputs(rows, context).split(list(map(len, times)))
    states, row_of = [model.decoder.start(memory)], np.arange(len(examples))
    for time, vectors in zip(times, inputs, strict=True):
        utterances = np.array([row.utterance for row in time])
        states.append(model.decoder.step(vectors, pick(states[-1], row_of[utterances])))
        row_of[utterances] = np.arange(len(utterances))
    options, pointers = model.score_options(rows, torch.cat(states[1:]), context)
    sources = [examples[row.utterance].sources[row.slot.slot] for row in rows]
    right = [[len(model.values) + m for m in s.mentions] or [s.value] for s in sources]
    loss = loss + _any_of(options, right)

    copied = {n: s.spans for n, s in enumerate(sources) if s.spans and not s.mentions}
    if copies := [n for n, spans in copied.items() if all(b - a <= MAX_SPAN for a, b in spans)]:
        need_numbers = [constraints.needs_number[sources[n].value] for n in copies]
        scores = model.score_spans(
            [rows[n] for n in copies], need_numbers, pointers[copies], context
        )
        right = [[a * scores.shape[2] + b - a - 1 for a, b in copied[n]] for n in copies]
        loss = loss + _any_of(scores.flatten(1), right)
    return loss


def _find_targets(
    model: SlotDecoder,
    examples: Sequence[AlignedExample],
    constraints: Constraints,
    context: DecoderContext,
) -> tuple[list[list[Decision]], Ints]:
    """The decisions of each time step, and each word's role."""
    times = defaultdict(list)
    roles = np.full(context.memory.padding.shape, UNKNOWN)
    for n, example in enumerate(examples):
        own = constraints.for_sketch(example.sketch)
        if own is None or len(own.slots) != len(example.sources):
            continue
        roles[n, : context.words.lengths[n]] = NO_ROLE
        roles[n, list(example.named_words())] = UNKNOWN
        previous, choices = Choice(), example.choices()
        for time, slot in enumerate(own.open_slots):
            n_later = len(own.open_slots) - time - 1
            times[time].append(Decision(n, context.firsts[n], slot, n_later, previous))
            previous = choices[slot.slot]
            roles[n, previous.start : previous.end] = model.role(slot)
    return list(times.values()), roles


def _any_of(log_probabilities: Tensor, right: list[list[int]]) -> Tensor:
    """Minus the log probability that each row takes one of its right columns."""
    wrong = np.ones(log_probabilities.shape, dtype=bool)
    wrong[np.repeat(np.arange(len(right)), list(map(len, right))), np.concatenate(right)] = False
    mask = torch.as_tensor(wrong, device=log_probabilities.device)
    return -log_probabilities.masked_fill(mask, -torch.inf).logsumexp(dim=1).sum()
