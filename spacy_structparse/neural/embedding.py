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
from torch.nn.functional import embedding_bag

from .bert import read_pieces
from .encoded import by_doc
from .heads import pick, table
from .pieces import piece_ids
from .ragged import Ints, offsets
from .spelling import WHOLE_WORD_FEATURES, feature_hashes
from .wrapper import ModuleShim, module_shims, wrap_module

_REMEMBERED_WORDS = 100_000


class HashedEmbedding(nn.Module):
    """The normalised sum of one table's rows for a word's features, plus its pieces' vectors."""

    def __init__(self, *, width: int, rows: int, pieces: str = "") -> None:
        """`pieces` is a vocabulary of word pieces, one a line."""
        super().__init__()
        self.table = nn.Parameter(torch.empty(rows, width).uniform_(-0.035, 0.035))
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout()
        self.piece_ids = {piece: i for i, piece in enumerate(pieces.split("\n"))} if pieces else {}
        self.pieces = table(len(self.piece_ids), width) if pieces else None
        self.split_words: dict[str, list[int]] = {}

    def forward(self, hashes: Tensor, spellings: tuple[list[str], Ints] | None) -> Tensor:
        """(words, features) to (words, width); or to each token's, given the word of each."""
        if spellings is None:
            return self._features(hashes)
        words, word_of_token = spellings
        pieces = self._pieces(words) if self.piece_ids else hashes.new_zeros(len(words), 1)
        if self.training:  # Each token hides features of its own.
            return self._features(pick(hashes, word_of_token)) + pick(pieces, word_of_token)
        return pick(self._features(hashes) + pieces, word_of_token)

    def _features(self, hashes: Tensor) -> Tensor:
        kept = None
        if self.training:
            # Hiding the whole word at times teaches the model to read unknown ones.
            draws = torch.rand(hashes.shape, device=hashes.device)
            draws[:, :WHOLE_WORD_FEATURES] = draws[:, :1] / 2
            kept = (draws >= 0.4 * self.dropout.p).float()
        rows = hashes % len(self.table)
        return self.norm(embedding_bag(rows, self.table, mode="sum", per_sample_weights=kept))

    def _pieces(self, words: list[str]) -> Tensor:
        assert self.pieces is not None
        if len(self.split_words) > _REMEMBERED_WORDS:
            self.split_words = {}
        known = self.split_words
        bags = [known.get(w) or known.setdefault(w, piece_ids(w, self.piece_ids)) for w in words]
        sizes = np.array([len(bag) for bag in bags])
        rows, starts = (
            torch.as_tensor(ints, dtype=torch.long, device=self.pieces.device)
            for ints in ([piece for bag in bags for piece in bag], offsets(sizes))
        )
        weights = self.pieces.new_tensor(np.repeat(sizes, sizes) ** -0.5)
        return embedding_bag(rows, self.pieces, starts, mode="sum", per_sample_weights=weights)


def build_spelling_embed(
    width: int, rows: int, cased: bool = True, pretrained: str | None = None
) -> Model[list[Doc], list[Floats2d]]:
    """The architecture `spacy_structparse.SpellingEmbed.v1`, which fits wherever a tok2vec does.

    `pretrained` names an uncased BERT of this width, whose word pieces training starts from.
    """
    shim = ModuleShim(partial(HashedEmbedding, width=width, rows=rows), "float32")
    layers = [wrap_module("hashed_embedding", shim)]
    forward, init = partial(_forward, str if cased else str.lower), partial(_init, pretrained)
    return Model("spelling_embed", forward, init=init, layers=layers, dims={"nO": width})


def _init(
    pretrained: str | None, model: Model, X: list[Doc] | None = None, Y: object = None
) -> None:
    (shim,) = module_shims(model)
    if pretrained is None:
        return shim.reset()
    pieces, vectors = read_pieces(pretrained, model.get_dim("nO"))
    shim.reset(pieces="\n".join(pieces))
    faint = torch.full((vectors.shape[1],), 0.1)  # The untrained features must not drown them.
    shim.module.load_state_dict({"pieces": vectors, "norm.weight": faint}, strict=False)


def _forward(
    spell: Callable[[str], str], model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    if not any(map(len, docs)):
        return by_doc(model, docs, None, is_train)
    tokens = np.concatenate([doc.to_array(ORTH) for doc in docs])
    orths, word_of_token = np.unique(tokens, return_inverse=True)
    strings = docs[0].vocab.strings
    if any(doc.vocab is not docs[0].vocab for doc in docs):
        strings = {token.orth: token.text for doc in docs for token in doc}  # type: ignore[assignment]
    words = [spell(strings[orth]) for orth in orths.tolist()]
    hashes = np.array([feature_hashes(word) for word in words], dtype=np.int64)
    return by_doc(model, docs, (hashes, (words, word_of_token)), is_train)
