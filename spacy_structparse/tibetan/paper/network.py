"""The torch module: a BiLSTM inside each clause, then one along the clauses of a text."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ...neural.batching import batch_by_size
from ...neural.embedding import HashedEmbedding
from ...neural.heads import UNKNOWN, best, class_loss, pick
from ...neural.lstm import PackedBiLSTM
from ...neural.precision import exact_product
from ...neural.ragged import Ints, offsets, positions, preceding, run_lengths
from ..clauses import ALWAYS, NEVER, Clauses
from ..features import WHOLE
from ..labels import CLASSICAL, N_WORD_LABELS, POS_IDS, REGISTERS, Batch, Prediction, Targets
from .crf import CRF
from .inputs import Inputs, find_inputs
from .length_features import N_LENGTH_FEATURES
from .regression import BoundaryRegression

UNITS_PER_PASS = 6000
MAX_CHAIN = 100  # Clauses. The boundary CRF takes a long text in pieces, side by side.
N_NEXT_CLASSES = 251
RELATION_WIDTH = 16
BOUNDARY_WEIGHT, SIDE_WEIGHT = 3.0, 0.5  # Of the losses, against those of words and register.


class EncoderOutput(NamedTuple):
    """What the first BiLSTM makes of some clauses."""

    first: Tensor  # For each clause, the states of its first unit and of its last.
    last: Tensor
    word_scores: Tensor  # The rest for each unit.
    pos: Tensor
    relations: Tensor


class RecurrentNetwork(nn.Module):
    """Joint heads for boundaries, dependency labels, words, parts of speech and register.

    The next syllable is learned too, only to improve the states.
    """

    def __init__(
        self,
        *,
        n_relations: int,
        embed_width: int,
        embed_rows: int,
        unit_width: int,
        clause_width: int,
        recurrent: bool,
        crf: bool,
        dependencies: bool,
    ) -> None:
        super().__init__()
        n_labels, depth = 2 * n_relations + 1, int(recurrent)
        self.dependencies = dependencies
        self.dropout, self.gelu = nn.Dropout(), nn.GELU()
        self.embed = HashedEmbedding(width=embed_width, rows=embed_rows)
        self.unit_lstm = PackedBiLSTM(input_width=embed_width, width=unit_width, depth=depth)
        width = self.unit_lstm.output_width
        self.word_head = nn.Linear(width, len(REGISTERS) * N_WORD_LABELS)
        self.pos_head = nn.Linear(width, len(POS_IDS))
        self.next_head = nn.Linear(width // 2, N_NEXT_CLASSES)
        self.relation_head = nn.Linear(width, n_labels)
        self.relation_embed = nn.Parameter(torch.empty(n_labels, RELATION_WIDTH).uniform_(-1, 1))
        self.relation_lstm = PackedBiLSTM(
            input_width=RELATION_WIDTH, width=RELATION_WIDTH, depth=depth
        )
        width += dependencies * self.relation_lstm.output_width
        self.summarise = nn.Linear(2 * width + N_LENGTH_FEATURES + 1, 2 * clause_width)
        self.clause_lstm = PackedBiLSTM(
            input_width=2 * clause_width, width=clause_width, depth=depth
        )
        self.register_head = nn.Parameter(torch.zeros(2 * clause_width, len(REGISTERS)))
        self.modern_head = BoundaryRegression(state_width=width)
        self.classical_head = nn.Sequential(
            nn.Linear(4 * clause_width, clause_width), nn.GELU(), nn.Linear(clause_width, 1)
        )
        self.boundary_crf = CRF(2, transitions=crf)
        self.relation_crf = CRF(n_labels, transitions=crf)
        self.word_crf = CRF(N_WORD_LABELS, transitions=crf)

    def forward(self, _: Tensor, batch: Batch) -> Tensor | Prediction:
        """The loss per unit if there are targets, else the prediction."""
        inputs = find_inputs(batch.clauses)
        hashes = torch.as_tensor(inputs.hashes, device=self.embed.table.device)
        if batch.targets is None:
            return self.predict(hashes, inputs, batch.clauses, batch.register)
        return self.loss(hashes, inputs, batch.clauses, batch.targets).reshape(1)

    def encode(self, hashes: Tensor, lengths: Ints) -> tuple[Tensor, EncoderOutput]:
        states = joined = self.unit_lstm(self.dropout(self.embed(hashes, None)), lengths)
        with torch.no_grad():
            relations = self.relation_crf.marginals(self.relation_head(states), lengths)
        if self.dependencies:  # Predicted ones, even in training: gold ones give boundaries away.
            embedded = exact_product(relations, self.relation_embed)
            joined = torch.cat([states, self.relation_lstm(embedded, lengths)], dim=1)
        first, last = (pick(joined, edge) for edge in (offsets(lengths), np.cumsum(lengths) - 1))
        best_labels = (scores.argmax(dim=1) for scores in (self.pos_head(states), relations))
        return states, EncoderOutput(first, last, self.word_head(states), *best_labels)

    def connect(
        self, encoded: EncoderOutput, inputs: Inputs, clauses: Clauses, known: Ints
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Scores for boundaries, words and registers. The last weigh the heads of the others."""
        measures = encoded.first.new_tensor(
            np.column_stack([inputs.length_features, np.log(clauses.lengths)])
        )
        summaries = self.dropout(
            self.gelu(self.summarise(torch.cat([encoded.first, encoded.last, measures], dim=1)))
        )
        states = summaries + self.clause_lstm(summaries, run_lengths(preceding(clauses.ends_text)))
        registers = exact_product(states, self.register_head)
        certain = registers.new_tensor(known[:, None] == np.arange(len(REGISTERS)))
        shares = torch.where(
            certain.any(dim=1, keepdim=True), certain, registers.detach().softmax(dim=1)
        )

        modern = self.modern_head(encoded.first, encoded.last, inputs)
        classical = self.classical_head(torch.cat([states, states.roll(-1, 0)], dim=1)).squeeze(1)
        odds = (shares * torch.stack([modern, classical.float()], dim=1)).sum(dim=1, keepdim=True)
        odds[torch.from_numpy(clauses.rule == NEVER)] = -torch.inf
        unit_shares = pick(shares, np.repeat(np.arange(len(known)), clauses.lengths)).unsqueeze(2)
        words = (unit_shares * encoded.word_scores.view(-1, len(REGISTERS), N_WORD_LABELS)).sum(
            dim=1
        )
        return pad(odds, (1, 0)), words, registers

    def loss(self, hashes: Tensor, inputs: Inputs, clauses: Clauses, targets: Targets) -> Tensor:
        """The sum of all heads' losses, per unit."""
        states, encoded = self.encode(hashes, clauses.lengths)
        boundaries, words, registers = self.connect(encoded, inputs, clauses, targets.registers)
        asked = np.where(clauses.rule == NEVER, UNKNOWN, targets.boundaries)
        n_modern = np.sum((asked >= 0) & (targets.registers != CLASSICAL))
        following = np.roll(inputs.hashes[:, WHOLE], -1) % N_NEXT_CLASSES
        following[clauses.last_units] = UNKNOWN
        forward_states = states[:, : self.next_head.in_features]
        boundary_loss = self.boundary_crf.loss(boundaries, _chains(clauses), asked)
        relation_loss = self.relation_crf.loss(
            self.relation_head(states), clauses.lengths, targets.relations
        )
        side_losses = (
            self.dependencies * relation_loss
            + class_loss(self.pos_head(states), targets.pos)
            + class_loss(self.next_head(forward_states), following)
        )
        return (
            BOUNDARY_WEIGHT * (boundary_loss + int(n_modern) * self.modern_head.penalty())
            + SIDE_WEIGHT * side_losses
            + self.word_crf.loss(words, clauses.lengths, targets.words)
            + class_loss(registers, targets.registers)
        ) / len(hashes)

    def predict(
        self, hashes: Tensor, inputs: Inputs, clauses: Clauses, register: int
    ) -> Prediction:
        passes, end = [], 0
        for lengths in batch_by_size(clauses.lengths.tolist(), int, budget=UNITS_PER_PASS):
            start, end = end, end + sum(lengths)
            passes.append(self.encode(hashes[start:end], np.array(lengths))[1])
        encoded = EncoderOutput(*map(torch.cat, zip(*passes, strict=True)))
        boundaries, words, _ = self.connect(
            encoded, inputs, clauses, np.full_like(clauses.rule, register)
        )
        boundaries[torch.from_numpy(clauses.rule == ALWAYS), 0] = -torch.inf
        return Prediction(
            words=best(self.word_crf.marginals(words, clauses.lengths)),
            pos=encoded.pos.cpu().numpy(),
            relations=encoded.relations.cpu().numpy() * self.dependencies,
            boundaries=self.boundary_crf.marginals(boundaries, _chains(clauses))[:, 1]
            .cpu()
            .numpy(),
        )


def _chains(clauses: Clauses) -> Ints:
    return run_lengths(positions(run_lengths(preceding(clauses.ends_text))) % MAX_CHAIN == 0)
