"""A teacher's probabilities, as a Doc carries them to a student."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from spacy.tokens import Doc
from torch import Tensor

from ..neural.ragged import Floats, Ints
from .classes import Classes

USER_DATA_KEY = "soft_targets.v1"
TEMPERATURE = 1.5
N_CHOICES = 3
TAG, SPAN, WORD = range(3)


class SoftTargets(NamedTuple):
    """What the teacher made of each word, at `TEMPERATURE`.

    `classes` and `weights` are (words, 3, `N_CHOICES`): the likeliest classes for the word's `TAG`,
    for the chain of the `SPAN` that splits just before it, and for that of the `WORD` itself.
    """

    distances: Floats
    classes: Ints
    weights: Floats

    @classmethod
    def from_scores(
        cls, distances: Floats, splits: Ints, tag_scores: Tensor, chain_scores: Tensor
    ) -> SoftTargets:
        """`chain_scores` has a row for the span at each of `splits`, and then for each word."""
        soft = cls.blank(distances / np.float32(TEMPERATURE))
        words = np.arange(len(distances))
        for rows, kind, scores in [
            (words, TAG, tag_scores),
            (splits, SPAN, chain_scores[: len(splits)]),
            (words, WORD, chain_scores[len(splits) :]),
        ]:
            n_choices = min(N_CHOICES, scores.shape[1])
            top = scores.float().topk(n_choices)
            soft.classes[rows, kind, :n_choices] = top.indices.cpu().numpy()
            weights = (top.values / TEMPERATURE).softmax(dim=1)
            soft.weights[rows, kind, :n_choices] = weights.cpu().numpy()
        return soft

    @classmethod
    def blank(cls, distances: Floats) -> SoftTargets:
        """With no weight on any class."""
        shape = len(distances), 3, N_CHOICES
        return cls(distances, np.zeros(shape, np.int64), np.zeros(shape, np.float32))


def store_soft_targets(
    docs: Sequence[Doc], doc_of_word: Ints, soft: SoftTargets, classes: Classes
) -> None:
    """Classes are stored by a hash of their names, since a student numbers them in its own way."""
    tag_hashes, chain_hashes = _hashes(classes)
    hashes = np.concatenate(
        [tag_hashes[soft.classes[:, :SPAN]], chain_hashes[soft.classes[:, SPAN:]]], axis=1
    )
    weights = soft.weights.astype(np.float16)
    edges = np.searchsorted(doc_of_word, np.arange(len(docs) + 1)).tolist()
    for doc, start, end in zip(docs, edges, edges[1:], strict=False):
        doc.user_data[USER_DATA_KEY] = [a[start:end] for a in (soft.distances, hashes, weights)]


def load_soft_targets(stored: Sequence[Sequence[np.ndarray]], classes: Classes) -> SoftTargets:
    """Those of several Docs, end to end. A class that the student lacks gets no weight."""
    distances, hashes, weights = map(np.concatenate, zip(*stored, strict=True))
    soft = SoftTargets.blank(distances)
    for kinds, known in zip((slice(SPAN), slice(SPAN, None)), _hashes(classes), strict=True):
        order = known.argsort()
        numbers = order[np.searchsorted(known, hashes[:, kinds], sorter=order) % len(known)]
        soft.classes[:, kinds] = numbers
        soft.weights[:, kinds] = weights[:, kinds] * (known[numbers] == hashes[:, kinds])
    return soft


def _hashes(classes: Classes) -> tuple[np.ndarray, np.ndarray]:
    def hash_all(names: Iterable[str]) -> np.ndarray:
        return np.array([crc32(name.encode()) for name in names], dtype=np.uint32)

    return hash_all(classes.tags or [""]), hash_all(map(" ".join, classes.chains))
