"""Completing sketches by beam search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from ...neural.heads import pick
from ..domain.constraints import NO_ROLE, Choice, Constraints, SlotConstraints
from .batch import WordBatch
from .beam import Advance, Beam, beam_search
from .encoder import Memory
from .sketch_decoder import SketchHypothesis
from .slot_decoder import Decision, DecoderContext, SlotDecoder

# Of the tagger's log probabilities, against the decoder's: from scratch, and pretrained.
ROLE_WEIGHTS = 0.5, 1.0


class FormHypothesis(NamedTuple):
    utterance: int
    score: float
    tagger_score: float  # The tagger's part of that.
    constraints: SlotConstraints
    choices: tuple[Choice, ...]
    sketch: int  # Where the states of its sketch start.
    state: Tensor

    @property
    def is_complete(self) -> bool:
        return len(self.choices) == len(self.constraints.open_slots)

    def next_decision(self) -> Decision:
        slot, *later = self.constraints.open_slots[len(self.choices) :]
        previous = self.choices[-1] if self.choices else Choice()
        return Decision(self.utterance, self.sketch, slot, len(later), previous)


def fill_sketches(
    model: SlotDecoder,
    memory: Memory,
    words: WordBatch,
    sketches: Sequence[SketchHypothesis],
    constraints: Constraints,
    beam: Beam,
) -> list[FormHypothesis]:
    """The best forms of each utterance. The tagger shares out what the decoders give them all."""
    usable = [(s, own) for s in sketches if (own := constraints.for_sketch(s.symbols))]
    if not usable:
        return []
    context = model.prepare(memory, words, [s.symbols for s, _ in usable], constraints.anchored)
    search, blank = _Search(model, context, constraints), model.decoder.start(memory)[0]
    starts = (
        FormHypothesis(sketch.utterance, sketch.score, 0.0, own, (), first, blank)
        for (sketch, own), first in zip(usable, context.firsts, strict=True)
    )
    forms = list(map(search.add_unused_words, beam_search(starts, search.expand, beam)))
    owners = np.array([form.utterance for form in forms], dtype=np.int64)
    decoded, tagged = np.full((2, len(words.lengths)), -1e9)
    np.logaddexp.at(decoded, owners, [form.score - form.tagger_score for form in forms])
    np.logaddexp.at(tagged, owners, [form.score for form in forms])
    shifts = (decoded - tagged).tolist()
    return [form._replace(score=form.score + shifts[form.utterance]) for form in forms]


class _Search:
    """The options are the values, the mentions, and each span under the likeliest template."""

    def __init__(
        self, model: SlotDecoder, context: DecoderContext, constraints: Constraints
    ) -> None:
        self.model, self.context, self.needs_number = model, context, constraints.needs_number
        self.n_values, self.mentions = (
            len(constraints.is_template),
            context.words.mentions[:, :, :2],
        )
        is_template = constraints.is_template + [False] * self.mentions.shape[1]
        self.is_template = torch.as_tensor(is_template, device=context.sketches.device)
        logits = model.role_head(context.memory.words) + context.memory.role_logits
        roles = ROLE_WEIGHTS[model.pretrained] * logits.log_softmax(dim=2)
        self.may_share = constraints.shares_words or constraints.anchored
        self.unused = roles[..., NO_ROLE].tolist()
        # (utterances, roles, 1 + words): the tagger's score up to each word.
        self.totals = pad(roles, (0, 0, 1, 0)).cumsum(dim=1).mT.contiguous()
        self.host_totals = self.totals.cpu().numpy()

    def expand(self, live: Sequence[FormHypothesis]) -> tuple[Tensor, Advance[FormHypothesis]]:
        model, context = self.model, self.context
        rows = [hypothesis.next_decision() for hypothesis in live]
        earlier = torch.stack([hypothesis.state for hypothesis in live])
        states = model.decoder.step(model.embed_inputs(rows, context), earlier)
        options, pointers = model.score_options(rows, states, context)
        copying, best = options.masked_fill(~self.is_template, -torch.inf).max(dim=1)
        templates, state_of = best.tolist(), states.unbind()
        need_numbers = [self.needs_number[min(n, self.n_values - 1)] for n in templates]
        spans = model.score_spans(rows, need_numbers, pointers, context) + copying[:, None, None]
        self.add_roles(rows, options[:, self.n_values :], spans)
        if not self.may_share:
            _ban_copied_words(live, spans)
        scores = torch.cat([options.masked_fill(self.is_template, -torch.inf), spans.flatten(1)], 1)
        n_options, longest = options.shape[1], spans.shape[2]

        def advance(n: int, option: int, score: float) -> FormHypothesis:
            utterance, _, tagger_score, constraints, choices, sketch, _ = live[n]
            if option < self.n_values:
                choice = Choice(option)
            elif option < n_options:
                mention = option - self.n_values
                choice = Choice(0, mention, *self.mentions[utterance, mention].tolist())
            else:
                start, extra = divmod(option - n_options, longest)
                choice = Choice(templates[n], -1, start, start + extra + 1)
            totals = self.host_totals[utterance, model.role(rows[n].slot)]
            tagger_score += totals.item(choice.end) - totals.item(choice.start)
            return FormHypothesis(
                utterance, score, tagger_score, constraints, (*choices, choice), sketch, state_of[n]
            )

        return scores.nan_to_num(-torch.inf, neginf=-torch.inf), advance

    def add_roles(self, rows: Sequence[Decision], mentions: Tensor, spans: Tensor) -> None:
        """Add, in place, the tagger's score for each word that an option would use."""
        utterances, roles = np.array([(r.utterance, self.model.role(r.slot)) for r in rows]).T
        totals = pick(self.totals.flatten(0, 1), utterances * self.totals.shape[1] + roles)
        starts, ends = torch.as_tensor(self.mentions[utterances], device=totals.device).unbind(2)
        mentions += totals.gather(1, ends) - totals.gather(1, starts)
        longest = spans.shape[2]
        spans += pad(totals[:, 1:], (0, longest - 1)).unfold(1, longest, 1) - totals[:, :-1, None]

    def add_unused_words(self, form: FormHypothesis) -> FormHypothesis:
        used = {word for choice in form.choices for word in range(choice.start, choice.end)}
        scores = self.unused[form.utterance][: self.context.words.lengths[form.utterance]]
        added = sum(score for word, score in enumerate(scores) if word not in used)
        return form._replace(score=form.score + added, tagger_score=form.tagger_score + added)


def _ban_copied_words(live: Sequence[FormHypothesis], spans: Tensor) -> None:
    """Ban, in place, each span that overlaps one that its hypothesis has copied."""
    n_copied = np.zeros((len(live), sum(spans.shape[1:])), dtype=np.int64)  # Before each word.
    for row, hypothesis in zip(n_copied, live, strict=True):
        for _, mention, start, end in hypothesis.choices:
            row[start + 1 : end + 1] = mention < 0
    n_copied = n_copied.cumsum(axis=1)
    first, extra = np.ogrid[: spans.shape[1], : spans.shape[2]]
    overlaps = n_copied[:, first + extra + 1] > n_copied[:, first]
    spans.masked_fill_(torch.as_tensor(overlaps, device=spans.device), -torch.inf)
