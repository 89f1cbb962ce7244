"""The default network: convolutions along the syllables of a text, then along its clauses."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.batching import batch_by_size
from ..neural.convolution import DilatedConvolutions
from ..neural.embedding import HashedEmbedding
from ..neural.heads import UNKNOWN, class_loss, pick
from ..neural.lstm import PackedBiLSTM
from ..neural.ragged import Ints, following, preceding
from ..neural.shapes import rounded_up
from .boundaries import BoundaryScorer
from .clauses import Clauses
from .features import WHOLE, Kind
from .inputs import UnitInputs, unit_features
from .labels import (
    ENDS_IN_AFFIX,
    N_WORD_LABELS,
    POS_IDS,
    STARTS_WORD,
    Batch,
    Prediction,
    Targets,
)
from .lexicon import CELLS, LONGEST
from .noise import add_queries, mask_units

UNITS_PER_PASS = 3000  # Few enough to stay in a processor's cache.
N_SYLLABLE_CLASSES = 1021  # A hidden syllable is guessed by its hash.
WEIGHTS = {"words": 1.5, "pos": 0.7, "relations": 2.0, "hidden": 1.0}  # Of losses.
RELATION_BIAS = 0.2  # Towards some relation. It gives the best F1 on dev.
_POS, _RELATIONS = N_WORD_LABELS, N_WORD_LABELS + len(POS_IDS)  # Where their scores start.


class ConvolutionalNetwork(nn.Module):
    """Convolutions encode the units. A BiLSTM on them finds words, tags and relations, and in
    training guesses hidden syllables. Boundaries do not need it, so sentences alone cost less."""

    def __init__(
        self,
        *,
        n_relations: int,
        embed_width: int,
        embed_rows: int,
        ngram_rows: int,
        dilations: Sequence[int],
        lstm_width: int,
        clause_width: int,
    ) -> None:
        super().__init__()
        width = 2 * embed_width
        self.dropout = nn.Dropout()
        self.lexicon = np.zeros(CELLS, dtype=np.uint8)
        self.embed = HashedEmbedding(width=embed_width, rows=embed_rows)
        self.ngrams = HashedEmbedding(width=embed_width, rows=ngram_rows)
        self.unit_layers = DilatedConvolutions(width=width, dilations=dilations)
        self.word_lstm = PackedBiLSTM(input_width=width, width=lstm_width, depth=1)
        word_width = width + self.word_lstm.output_width
        self.unit_head = nn.Linear(word_width, _RELATIONS + 1 + n_relations)
        self.syllable_head = nn.Linear(word_width, N_SYLLABLE_CLASSES)
        self.boundaries = BoundaryScorer(input_width=width, width=clause_width)

    def get_extra_state(self) -> Tensor:
        """The lexicon is saved with the weights, but stays on the host."""
        return torch.from_numpy(self.lexicon)

    def set_extra_state(self, state: Tensor) -> None:
        self.lexicon = state.cpu().numpy().copy()

    def forward(self, _: Tensor, batch: Batch) -> Tensor | Prediction:
        """The loss per unit if there are targets, else the prediction."""
        if batch.targets is None:
            return self.predict(batch)
        return self.loss(batch.clauses, batch.targets).reshape(1) / len(batch.clauses.pauses)

    def encode(self, inputs: UnitInputs) -> Tensor:
        device = self.embed.table.device
        own, ngrams = (
            torch.as_tensor(f, device=device) for f in unit_features(inputs, self.lexicon)
        )
        vectors = torch.cat([self.embed(own, None), self.ngrams(ngrams, None)], dim=1)
        return self.unit_layers(self.dropout(vectors), inputs.first, inputs.last)

    def read_words(self, states: Tensor, lengths: Ints) -> Tensor:
        """Each unit's state, beside that of a BiLSTM inside its clause."""
        return torch.cat([states, self.word_lstm(states, lengths)], dim=1)

    def loss(self, clauses: Clauses, targets: Targets) -> Tensor:
        inputs, targets, query_lengths = add_queries(UnitInputs.of(clauses), targets)
        inputs, masked = mask_units(inputs, len(clauses.pauses))
        lower = self.encode(inputs)
        states = self.read_words(lower, np.append(clauses.lengths, query_lengths))
        scores = self.unit_head(rounded_up(self.dropout(states)))[: len(states)]
        guesses = self.syllable_head(rounded_up(pick(states, masked)))[: len(masked)]
        relations = np.where(targets.relations < 0, UNKNOWN, (targets.relations + 1) // 2)
        losses = {
            "words": class_loss(scores[:, :_POS], targets.words),
            "pos": class_loss(scores[:, _POS:_RELATIONS], targets.pos),
            "relations": class_loss(scores[:, _RELATIONS:], relations),
            "hidden": class_loss(guesses, clauses.units.hashes[masked, WHOLE] % N_SYLLABLE_CLASSES),
        }
        loss = self.boundaries.loss(pick(lower, _edges(clauses)), clauses, targets)
        return loss + sum(WEIGHTS[name] * part for name, part in losses.items())

    def predict(self, batch: Batch) -> Prediction:
        clauses = batch.clauses
        inputs, edges = UnitInputs.of(clauses), _edges(clauses)
        margin, end, edge_states, scores = LONGEST + self.unit_layers.reach, 0, [], []
        for lengths in batch_by_size(clauses.lengths.tolist(), int, budget=UNITS_PER_PASS):
            start, end = end, end + sum(lengths)
            low = max(start - margin, 0)
            states = self.encode(inputs.part(low, end + margin))[start - low : end - low]
            edge_states.append(
                pick(states, edges[slice(*edges.searchsorted([start, end]))] - start)
            )
            if batch.needs_words:
                scores.append(self.unit_head(self.read_words(states, np.array(lengths))))
        boundaries = self.boundaries.predict(torch.cat(edge_states), clauses, batch.register)
        if not scores:
            nothing = np.zeros_like(clauses.pauses)
            return Prediction(nothing, nothing, nothing, boundaries)
        return Prediction(
            *_unit_labels(torch.cat(scores).float().cpu().numpy(), clauses), boundaries
        )


def _edges(clauses: Clauses) -> Ints:
    """Each clause's first unit and its last, in turn."""
    return np.array([clauses.last_units - clauses.lengths + 1, clauses.last_units]).T.ravel()


def _unit_labels(scores: np.ndarray, clauses: Clauses) -> tuple[Ints, Ints, Ints]:
    """The units of a word all take the tag and the relation of its first."""
    words = scores[:, :_POS].argmax(axis=1) | STARTS_WORD * ~clauses.is_joined
    # An affix ends its word, and a word's last འི, འོ, འམ or འང is always one.
    words |= STARTS_WORD * preceding(words & ENDS_IN_AFFIX > 0)
    words |= ENDS_IN_AFFIX * (
        clauses.units.are(Kind.AFFIXED) & (following(words) & STARTS_WORD > 0)
    )
    starts_word = words & STARTS_WORD
    scores, word_of_unit = scores[starts_word > 0], starts_word.cumsum() - 1
    scores[:, _RELATIONS] -= RELATION_BIAS
    relations = scores[:, _RELATIONS:].argmax(axis=1)[word_of_unit]
    pos = scores[:, _POS:_RELATIONS].argmax(axis=1)[word_of_unit]
    return words, pos, np.maximum(2 * relations - starts_word, 0)
