"""Teaching the second stage. All first slots are one batch, then all second ones, and so on."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ...neural.heads import UNKNOWN, class_loss, pick
from ...neural.ragged import Ints
from ..decoder import Memory
from ..lessons import Lesson, named_words
from ..words import Words
from .filler import MAX_SPAN, NO_ROLE, Choice, Filler, Row, Scene
from .plans import Planner


def filling_loss(
    filler: Filler, memory: Memory, words: Words, lessons: Sequence[Lesson], planner: Planner
) -> Tensor:
    sketches = [lesson.sketch for lesson in lessons]
    scene = filler.set_scene(memory, words, sketches, planner.grammar.tiled)
    waves, roles = _find_targets(lessons, planner, scene)
    # Where few words have a role, the tagger's gradient does the encoder more harm than good.
    tagged = filler.decoder.dropout(memory.words if scene.tiled else memory.words.detach())
    loss = class_loss(filler.roles(tagged).flatten(0, 1), roles.ravel())
    if not waves:
        return loss

    rows = [row for wave in waves for row in wave]
    inputs = filler.embed_inputs(rows, scene).split(list(map(len, waves)))
    states, row_of = [filler.decoder.start(memory)], np.arange(len(lessons))
    for wave, vectors in zip(waves, inputs, strict=True):
        utterances = np.array([row.utterance for row in wave])
        states.append(filler.decoder.step(vectors, pick(states[-1], row_of[utterances])))
        row_of[utterances] = np.arange(len(utterances))
    options, pointers = filler.score_options(rows, torch.cat(states[1:]), scene)
    sources = [lessons[row.utterance].sources[row.step.slot] for row in rows]
    right = [[len(filler.values) + m for m in s.mentions] or [s.value] for s in sources]
    loss = loss + _any_of(options, right)

    copied = {n: s.spans for n, s in enumerate(sources) if s.spans and not s.mentions}
    if copies := [n for n, spans in copied.items() if all(b - a <= MAX_SPAN for a, b in spans)]:
        scores = filler.score_spans([rows[n] for n in copies], pointers[copies], scene)
        right = [[a * scores.shape[2] + b - a - 1 for a, b in copied[n]] for n in copies]
        loss = loss + _any_of(scores.flatten(1), right)
    return loss


def _find_targets(
    lessons: Sequence[Lesson], planner: Planner, scene: Scene
) -> tuple[list[list[Row]], Ints]:
    """The rows of each step, and each word's role."""
    waves = defaultdict(list)
    roles = np.full(scene.memory.padding.shape, UNKNOWN)
    for n, lesson in enumerate(lessons):
        if not lesson.sources or (plan := planner.plan(lesson.sketch)) is None:
            continue
        roles[n, : scene.words.lengths[n]] = NO_ROLE
        roles[n, list(named_words(lesson))] = UNKNOWN
        previous = Choice()
        used: set[Choice] = set()
        for wave, step in enumerate(plan.steps):
            waves[wave].append(Row(n, scene.firsts[n], step, len(plan.steps) - wave - 1, previous))
            previous = _gold_choice(lesson, step.slot, used)
            roles[n, previous.start : previous.end] = 1 + step.kind
    return list(waves.values()), roles


def _gold_choice(lesson: Lesson, slot: int, used: set[Choice]) -> Choice:
    """Of the ways to get an atom, the longest that no earlier slot has used."""
    value, mentions, spans = lesson.sources[slot]
    ways = [Choice(0, m, *lesson.utterance.mentions[m][:2]) for m in mentions]
    ways = ways or [Choice(value, -1, *span) for span in spans] or [Choice(value)]
    used.add(choice := min(ways, key=lambda way: (way in used, way.start - way.end)))
    return choice


def _any_of(log_probabilities: Tensor, right: list[list[int]]) -> Tensor:
    """Minus the log probability that each row takes one of its right columns."""
    wrong = np.ones(log_probabilities.shape, dtype=bool)
    wrong[np.repeat(np.arange(len(right)), list(map(len, right))), np.concatenate(right)] = False
    mask = torch.as_tensor(wrong, device=log_probabilities.device)
    return -log_probabilities.masked_fill(mask, -torch.inf).logsumexp(dim=1).sum()
