"""A first vector for each label, from a pretrained encoder's view of its name and examples."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from ...neural.ragged import Floats
from ..domain import Domain
from .alignment import AlignedExample

NAME_WEIGHT = 0.5  # Against that of all its examples.


def label_vectors(
    examples: Sequence[tuple[Floats, AlignedExample]],
    domain: Domain,
    encode: Callable[[list[str]], list[Floats]],
) -> Floats:
    """(symbols, width), each of length 1 or 0. A root's examples are whole utterances.

    Each example comes with its tokens' vectors.
    """
    labels = [symbol.label for symbol in domain.grammar.symbols.items]
    names = encode([words_of_label(label or "") for label in labels])
    uses: dict[str | None, list[Floats]] = defaultdict(list)
    for tokens, example in examples:
        if example.sketch and (own := domain.constraints.for_sketch(example.sketch)):
            words = tokens[example.utterance.tokens]
            uses[own.symbols[0].label].append(words.mean(axis=0))
            for slot, (_, _, start, end) in zip(own.slots, example.choices(), strict=False):
                if end and domain.grammar.is_value(slot.label):
                    uses[slot.label].append(words[start:end].mean(axis=0))
    width = names[0].shape[1]
    used = [np.reshape(uses[label], (-1, width)) for label in labels]
    return _unit(NAME_WEIGHT * _directions(names) + _directions(used)).astype(np.float32)


def words_of_label(label: str) -> str:
    """`IN:GET_WEATHER`, `getWeather` and `get_weather:<e,t>` as `get weather`."""
    name = re.sub(r"^(?:IN|SL):", "", label).partition(":")[0]
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][a-z]*", name)).lower()


def _directions(groups: Sequence[np.ndarray]) -> np.ndarray:
    """Where each group's mean lies from the mean of them all; zeros for an empty group."""
    means = np.stack([group.sum(axis=0) / max(len(group), 1) for group in groups])
    is_filled = means.any(axis=1, keepdims=True)
    return _unit((means - means.sum(axis=0) / max(is_filled.sum(), 2)) * is_filled)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-6)
