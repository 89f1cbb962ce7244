"""The whole network: a domain classifier, one or more parsers, and a judge of their coverage."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...neural.ragged import Floats
from ..domain.constraints import Constraints
from ..training.alignment import AlignedExample
from ..training.negatives import Omission
from .batch import WordBatch
from .coverage import Coverage
from .domain_classifier import MeaningClassifier, WordClassifier
from .parser import Parser
from .slot_search import FormHypothesis

LABEL_RATE = 0.2  # Of the labels' vectors, so that their start is not soon forgotten.
# How the weights of `format` 1 are named now, in the order to apply.
RENAMED = {
    r"^gate\.": "domain_classifier.",
    r"\.encoder\.layers\.": ".encoder.lstm.layers.",
    r"\.spell\.": ".encoder.project.",
    r"(?<=\d)\.(shapes|types)$": r".encoder.\1",
    r"\.sketcher\.": ".sketch_decoder.",
    r"\.filler\.": ".slot_decoder.",
    r"\.roles\.": ".role_head.",
}


class Training(NamedTuple):
    constraints: Constraints
    examples: Sequence[AlignedExample]
    words: WordBatch | None  # Theirs, if there are any.
    marks: Sequence[list[int]]  # Their `value_marks`.
    outsiders: list[tuple[WordBatch, float]]  # With their weight in the loss.
    omissions: Sequence[Omission]
    omission_words: WordBatch | None


class Search(NamedTuple):
    constraints: Constraints
    batches: Sequence[WordBatch]
    beam_width: int
    max_cost: float  # An utterance with a higher domain cost is not parsed.


class Found(NamedTuple):
    domain_costs: list[float]  # For each utterance of a batch.
    hypotheses: list[FormHypothesis]


class SemparserNetwork(nn.Module):
    """Several members pool their hypotheses, which costs time and adds accuracy."""

    predicts_on_host = True  # The search builds its hypotheses in Python, at every time step.

    def __init__(self, *, members: int, pretrained: bool, n_words: int = 0, **sizes: Any) -> None:
        super().__init__()
        self.domain_classifier = (
            MeaningClassifier(input_width=sizes["input_width"])
            if pretrained
            else WordClassifier(n_words=n_words, n_types=sizes["n_types"])
        )
        self.members: Any = nn.ModuleList(
            Parser(pretrained=pretrained, **sizes) for _ in range(members)
        )
        shared = {name: sizes[name] for name in ("input_width", "n_symbols", "n_kinds")}
        self.coverage = Coverage(**shared) if pretrained else None
        labels = (name for name, _ in self.named_parameters() if name.endswith("grounding.labels"))
        self.rate_factors = dict.fromkeys(labels, LABEL_RATE)

    def load_state_dict(self, state_dict: Mapping[str, Any], *args: Any, **kwargs: Any) -> Any:
        for old, new in RENAMED.items():
            state_dict = {re.sub(old, new, name): weight for name, weight in state_dict.items()}
        return super().load_state_dict(state_dict, *args, **kwargs)

    def start_labels(self, vectors: Floats) -> None:
        for member in self.members:
            member.sketch_decoder.grounding.labels.data.copy_(torch.from_numpy(vectors))

    def forward(self, tokens: Tensor, job: Training | Search) -> Tensor | list[Found]:
        """From (tokens, input width): the loss per example, or what was found in each batch."""
        if isinstance(job, Search):
            return [self.search(tokens, words, job) for words in job.batches]
        return self.loss(tokens, job).reshape(1) / max(len(job.examples), 1)

    def loss(self, tokens: Tensor, job: Training) -> Tensor:
        loss = 0 * tokens[0, 0]  # So that the tok2vec has a gradient, even if no part reads it.
        if job.words is not None:
            loss = loss + self.domain_classifier(tokens, job.words).sum()
        for words, weight in job.outsiders:
            loss = loss + weight * _denial(self.domain_classifier(tokens, words))
        if job.words is None:
            return loss
        for member in self.members:
            loss = loss + member.loss(tokens, job.words, job.examples, job.constraints)
        if self.coverage is not None:
            sketches = [example.sketch for example in job.examples]
            costs = self.coverage(tokens, job.words, range(len(sketches)), sketches, job.marks)
            loss = loss + costs.sum()
            if job.omissions:
                _, *forms = zip(*job.omissions, strict=True)
                each = range(len(job.omissions))
                loss = loss + _denial(self.coverage(tokens, job.omission_words, each, *forms))
        return loss

    def search(self, tokens: Tensor, words: WordBatch, job: Search) -> Found:
        domain_costs = self.domain_classifier(tokens, words).cpu().numpy()
        at_best = self.domain_classifier.revise(domain_costs, 0.0)
        admitted = np.flatnonzero(at_best <= job.max_cost).tolist()
        forms = [
            form
            for member in (self.members if admitted else [])
            for form in member.search(tokens, words, admitted, job.constraints, job.beam_width)
        ]
        costs = np.full(len(forms), math.log(len(self.members)))
        if self.coverage is not None and forms:
            utterances = [form.utterance for form in forms]
            sketches = [form.constraints.sketch for form in forms]
            marks = [
                f.constraints.value_marks(f.choices, words.lengths[f.utterance]) for f in forms
            ]
            costs += self.coverage(tokens, words, utterances, sketches, marks).cpu().numpy()
        forms = [f._replace(score=f.score - c) for f, c in zip(forms, costs.tolist(), strict=True)]
        best = np.full(len(domain_costs), -np.inf)
        for form in forms:
            best[form.utterance] = max(best[form.utterance], form.score)
        revised = self.domain_classifier.revise(domain_costs, best).tolist()
        return Found(revised, [form for form in forms if revised[form.utterance] <= job.max_cost])


def _denial(costs: Tensor) -> Tensor:
    """The loss for events that did not happen, from minus the log probability of each."""
    return -(-torch.expm1(-costs - 1e-6)).log().sum()
