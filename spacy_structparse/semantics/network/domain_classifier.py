"""Whether an utterance belongs to the domain. Each classifier gives minus the log probability."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from ...neural.heads import pick, table
from ...neural.ragged import offsets, ranges
from .batch import WordBatch
from .encoder import to_grid

WIDTH, REACH = 32, 2
PRIOR = 4.0  # The log odds for the domain, before any training.
# A sure form adds TRUST to the log odds for the domain, and a very doubtful one takes DISTRUST.
TRUST, DISTRUST, DOUBT = 5.5, 2.5, -4.5  # The last is the log probability of such a form.


class MeaningClassifier(nn.Module):
    """By the mean of a pretrained encoder's vectors, which fillers and synonyms hardly move."""

    def __init__(self, *, input_width: int) -> None:
        super().__init__()
        self.oddness = nn.Sequential(
            nn.Dropout(), nn.Linear(input_width, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, 1)
        )

    def forward(self, tokens: Tensor, words: WordBatch) -> Tensor:
        totals = to_grid(pick(tokens, words.tokens), words).sum(dim=1)
        means = totals / totals.new_tensor(words.lengths[:, None])
        return softplus(self.oddness(means).squeeze(1) - PRIOR)

    def revise(self, costs: np.ndarray, form_scores: np.ndarray | float) -> np.ndarray:
        """The costs, given the log probability of each utterance's best form."""
        log_odds = costs + np.log(1e-9 - np.expm1(-costs))
        doubt = np.clip(np.divide(form_scores, DOUBT), 0, 1)
        return np.logaddexp(0, log_odds + doubt * DISTRUST - (1 - doubt) * TRUST)


class WordClassifier(nn.Module):
    """By the vocabulary. Each word, with its neighbours, can only count against an utterance."""

    def __init__(self, *, n_words: int, n_types: int) -> None:
        super().__init__()
        self.words = table(n_words, WIDTH)
        self.types = table(2 * n_types, WIDTH)
        self.dropout = nn.Dropout()
        self.oddness = nn.Sequential(
            nn.Linear((2 * REACH + 1) * WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, 1)
        )

    def forward(self, tokens: Tensor, words: WordBatch) -> Tensor:
        vectors = pick(self.words, words.ids) + self.types.new_tensor(words.types) @ self.types
        spaced = words.lengths + REACH
        cells = torch.as_tensor(ranges(offsets(spaced), words.lengths), device=vectors.device)
        line = vectors.new_zeros(int(spaced.sum()) + REACH, WIDTH).index_copy(
            0, cells + REACH, vectors
        )
        windows = line.unfold(0, 2 * REACH + 1, 1).index_select(0, cells).flatten(1)
        owners = torch.as_tensor(
            np.repeat(np.arange(len(spaced)), words.lengths), device=cells.device
        )
        costs = softplus(self.oddness(self.dropout(windows)).squeeze(1) - PRIOR)
        return costs.new_zeros(len(spaced)).index_add(0, owners, costs)

    def revise(self, costs: np.ndarray, form_scores: np.ndarray | float) -> np.ndarray:
        """A parser from scratch is as sure of its forms outside the domain as inside."""
        return costs
