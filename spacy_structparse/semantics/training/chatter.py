"""Made-up talk of other things, less any that this domain might well cover."""

from collections.abc import Callable, Container, Sequence

import numpy as np

from ...neural.ragged import Floats
from . import english

N_CANDIDATES, N_NEIGHBOURS = 2500, 3
FEWEST_EXAMPLES = 50  # Fewer do not show how wide the domain is.
INSIDE = 0.04  # Talk is kept if it lies further from the examples than all but this share of them.


def find_chatter(
    examples: Sequence[Floats], seen: Container[str], encode: Callable[[list[str]], list[Floats]]
) -> list[str]:
    """From the vectors of each example's tokens, and an encoder that gives those of texts."""
    if len(examples) < FEWEST_EXAMPLES:
        return []
    texts = [english.chatter(seen) for _ in range(N_CANDIDATES)]
    inside, outside = _directions(examples), _directions(encode(texts))
    among = inside @ inside.T
    np.fill_diagonal(among, -1)
    nearness = _nearness(outside @ inside.T)
    limit = max(np.quantile(_nearness(among), INSIDE), nearness.min())
    return [text for text, near in zip(texts, nearness, strict=True) if near <= limit]


def _directions(utterances: Sequence[Floats]) -> np.ndarray:
    means = np.stack([tokens.mean(axis=0) for tokens in utterances])
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def _nearness(cosines: np.ndarray) -> np.ndarray:
    return np.sort(cosines, axis=1)[:, -N_NEIGHBOURS:].mean(axis=1)
