"""Completing sketches by beam search. A path's first choice is its Plan."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from ...neural.heads import pick
from ..decoder import Advance, Memory, Path, beam_search
from ..templates import Template
from ..words import Words
from .filler import NO_ROLE, Choice, Filler, Row, Scene
from .plans import Plan, Planner

ROLE_WEIGHT = 0.5  # Of the tagger's log probabilities, against the decoder's.
Place = tuple[Row, Tensor] | None  # The next decision and the state before it, if any is left.


def fill_sketches(
    filler: Filler,
    memory: Memory,
    words: Words,
    paths: Sequence[Path],
    planner: Planner,
    width: int,
) -> list[Path]:
    planned = [(path, plan) for path in paths if (plan := planner.plan(path.choices))]
    if not planned:
        return []
    sketches = [path.choices for path, _ in planned]
    scene = filler.set_scene(memory, words, sketches, planner.grammar.tiled)
    search, blank = _Search(filler, scene, planner), filler.decoder.start(memory)[0]
    starts = (
        Path(n, score, (plan,), _place(plan, 0, n, first, Choice(), blank))
        for ((n, score, _, _), plan), first in zip(planned, scene.firsts, strict=True)
    )
    return list(map(search.add_idle_words, beam_search(starts, search.expand, width)))


def _place(plan: Plan, n_done: int, n: int, sketch: int, choice: Choice, state: Tensor) -> Place:
    n_later = len(plan.steps) - n_done - 1
    return (Row(n, sketch, plan.steps[n_done], n_later, choice), state) if n_later >= 0 else None


class _Search:
    """The options are the values, the mentions, and each span under the likeliest template."""

    def __init__(self, filler: Filler, scene: Scene, planner: Planner) -> None:
        self.filler, self.scene = filler, scene
        is_template = [isinstance(value, Template) for value in planner.grammar.values.items]
        self.n_values, self.mentions = len(is_template), scene.words.mentions[:, :, :2]
        is_template += [False] * self.mentions.shape[1]
        self.is_template = torch.as_tensor(is_template, device=scene.sketches.device)
        roles = ROLE_WEIGHT * filler.roles(scene.memory.words).log_softmax(dim=2)
        self.idle = roles[..., NO_ROLE].tolist()
        self.totals = pad(roles, (0, 0, 1, 0)).cumsum(dim=1).mT.contiguous()  # Up to each word.

    def expand(self, paths: Sequence[Path]) -> tuple[Tensor, Advance]:
        filler, scene = self.filler, self.scene
        rows, earlier = zip(*(path.place for path in paths), strict=True)
        states = filler.decoder.step(filler.embed_inputs(rows, scene), torch.stack(earlier))
        options, pointers = filler.score_options(rows, states, scene)
        copying, template = options.masked_fill(~self.is_template, -torch.inf).max(dim=1)
        spans = filler.score_spans(rows, pointers, scene) + copying[:, None, None]
        self.add_roles(rows, options[:, self.n_values :], spans)
        scores = torch.cat([options.masked_fill(self.is_template, -torch.inf), spans.flatten(1)], 1)
        template_of, state_of = template.tolist(), states.unbind()

        def advance(n: int, option: int) -> tuple[Choice, Place]:
            (utterance, sketch, *_), choices = rows[n], paths[n].choices
            if option < self.n_values:
                choice = Choice(option)
            elif (span := option - len(self.is_template)) < 0:
                mention = option - self.n_values
                choice = Choice(0, mention, *self.mentions[utterance, mention].tolist())
            else:
                start, extra = divmod(span, spans.shape[2])
                choice = Choice(template_of[n], -1, start, start + extra + 1)
            return choice, _place(choices[0], len(choices), utterance, sketch, choice, state_of[n])

        return scores.nan_to_num(-torch.inf, neginf=-torch.inf), advance

    def add_roles(self, rows: Sequence[Row], mentions: Tensor, spans: Tensor) -> None:
        """Add, in place, the tagger's score for each word that an option would use."""
        utterances, kinds = np.array([(row.utterance, row.step.kind) for row in rows]).T
        totals = pick(self.totals.flatten(0, 1), utterances * self.totals.shape[1] + 1 + kinds)
        starts, ends = torch.as_tensor(self.mentions[utterances], device=totals.device).unbind(2)
        mentions += totals.gather(1, ends) - totals.gather(1, starts)
        longest = spans.shape[2]
        spans += pad(totals[:, 1:], (0, longest - 1)).unfold(1, longest, 1) - totals[:, :-1, None]

    def add_idle_words(self, path: Path) -> Path:
        used = {word for choice in path.choices[1:] for word in range(choice.start, choice.end)}
        unused = (n for n in range(self.scene.words.lengths[path.utterance]) if n not in used)
        return path._replace(score=path.score + sum(self.idle[path.utterance][n] for n in unused))
