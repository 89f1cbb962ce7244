"""Our own encoder: a vector for each token from its spelling alone."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from spacy.attrs import ORTH
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor, nn

from .spelling import WHOLE_WORD_FEATURES, feature_hashes
from .wrapper import ModuleShim, module_shims, wrap_module


class HashedEmbedding(nn.Module):
    """The normalised sum of one table's rows for a word's features."""

    def __init__(self, *, width: int, rows: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.empty(rows, width).uniform_(-0.035, 0.035))
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout()

    def forward(self, hashes: Tensor, _: None) -> Tensor:
        """(tokens, features) to (tokens, width)."""
        kept = None
        if self.training:
            # Hiding the whole word at times teaches the model to read unknown ones.
            draws = torch.rand(hashes.shape, device=hashes.device)
            draws[:, :WHOLE_WORD_FEATURES] = draws[:, :1] / 2
            kept = (draws >= 0.4 * self.dropout.p).float()
        rows = hashes % len(self.table)
        summed = nn.functional.embedding_bag(rows, self.table, mode="sum", per_sample_weights=kept)
        return self.norm(summed)


def build_spelling_embed(
    width: int, rows: int, cased: bool = True
) -> Model[list[Doc], list[Floats2d]]:
    """The architecture `spacy_structparse.SpellingEmbed.v1`, which fits wherever a tok2vec does."""
    shim = ModuleShim(partial(HashedEmbedding, width=width, rows=rows), "float32")
    layers = [wrap_module("hashed_embedding", shim)]
    forward = partial(_forward, str if cased else str.lower)
    return Model("spelling_embed", forward, init=_init, layers=layers, dims={"nO": width})


def _init(model: Model, X: list[Doc] | None = None, Y: object = None) -> None:
    module_shims(model)[0].reset()


def _forward(
    spell: Callable[[str], str], model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    if not any(map(len, docs)):
        return [model.ops.alloc2f(0, model.get_dim("nO")) for _ in docs], lambda _: []
    tokens = np.concatenate([doc.to_array(ORTH) for doc in docs])
    words, word_of_token = np.unique(tokens, return_inverse=True)
    strings = docs[0].vocab.strings
    if any(doc.vocab is not docs[0].vocab for doc in docs):
        strings = {token.orth: token.text for doc in docs for token in doc}  # type: ignore[assignment]
    hashes = np.array(
        [feature_hashes(spell(strings[word])) for word in words.tolist()], dtype=np.int64
    )
    vectors, backprop_table = model.layers[0]((hashes[word_of_token], None), is_train)

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        backprop_table(model.ops.xp.concatenate(d_vectors))
        return []

    ends = np.cumsum([len(doc) for doc in docs]).tolist()
    return [vectors[end - len(doc) : end] for doc, end in zip(docs, ends, strict=True)], backprop
