"""A whole pretrained BERT on our own layers, as a tok2vec for short Docs."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor, nn

from .attention import Attention
from .bert import copy_layers, read_pieces
from .encoded import by_doc
from .heads import pick
from .pieces import piece_ids
from .ragged import Ints
from .shapes import round_size
from .wrapper import ModuleShim, module_shims, wrap_module


class PieceBatch(NamedTuple):
    lengths: Ints  # Of the sequences, in pieces.
    owners: Ints  # Each piece's token. For `[CLS]` and `[SEP]`, its sequence, after all the tokens.
    n_tokens: Ints  # Of each sequence.


class PieceEncoder(nn.Module):
    """A token's vector is the mean of its pieces', plus a share of `[CLS]` and `[SEP]`.

    So a Doc's mean is close to the encoder's own. The pieces' own vectors are not trained.
    """

    vectors: Tensor

    def __init__(self, *, width: int, depth: int, frozen_depth: int, pieces: str) -> None:
        """`pieces` is a vocabulary of word pieces, one a line."""
        super().__init__()
        self.piece_ids = {piece: number for number, piece in enumerate(pieces.split("\n"))}
        n_pieces = pieces.count("\n") + 1
        self.register_buffer("vectors", torch.zeros(n_pieces, width, dtype=torch.float16))
        self.attention = Attention(width=width, depth=depth).requires_grad_(False)
        self.attention.layers[frozen_depth:].requires_grad_(True)

    def forward(self, ids: Tensor, batch: PieceBatch) -> Tensor:
        """(pieces,) to (tokens, width)."""
        states = self.attention(self.vectors.index_select(0, ids).float(), batch.lengths).float()
        owners = torch.as_tensor(batch.owners, device=states.device)
        size = int(batch.n_tokens.sum())
        counts = np.bincount(batch.owners).clip(min=1)
        counts[size:] = batch.n_tokens + 2
        totals = states.new_zeros(len(counts), states.shape[1]).index_add(0, owners, states)
        means = totals / totals.new_tensor(counts[:, None])
        return means[:size] + pick(means, np.arange(size, len(counts)).repeat(batch.n_tokens))


def build_piece_encoder(
    name: str, width: int, depth: int, frozen_depth: int = 0, rate_factor: float = 1.0
) -> Model[list[Doc], list[Floats2d]]:
    """The architecture `spacy_structparse.PieceEncoder.v1`.

    Training starts from the lowest `depth` layers of the uncased BERT `name`, which a saved
    pipeline no longer needs. `rate_factor` multiplies their learning rate.
    """
    build = partial(PieceEncoder, width=width, depth=depth, frozen_depth=frozen_depth)
    layers = [wrap_module("piece_attention", ModuleShim(build, "auto", rate_factor))]
    init = partial(_init, name)
    return Model("piece_encoder", _forward, init=init, layers=layers, dims={"nO": width})


def _init(name: str, model: Model, X: list[Doc] | None = None, Y: object = None) -> None:
    (shim,) = module_shims(model)
    pieces, vectors = read_pieces(name, model.get_dim("nO"))
    shim.reset(pieces="\n".join(pieces))
    shim.module.vectors.copy_(vectors)
    copy_layers(name, shim.module.attention, first_position=0)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    n_tokens, known = sum(map(len, docs)), module_shims(model)[0].module.piece_ids
    words = [[token.norm_ for token in doc] for doc in docs]  # So that `n't` is `not`.
    split = {word: piece_ids(word, known) for word in {word for own in words for word in own}}
    ids, owners, lengths, sizes, token = [], [], [], list(map(len, docs)), 0
    for sequence, own in enumerate(words, n_tokens):
        ids += [known["[CLS]"], *(piece for word in own for piece in split[word]), known["[SEP]"]]
        inner = [n for n, word in enumerate(own, token) for _ in split[word]]
        owners += [sequence, *inner, sequence]
        lengths.append(len(inner) + 2)
        token += len(own)
    if is_train and (spare := round_size(len(ids), bits=5) - len(ids)):  # For fewer kernels.
        ids += [known["[SEP]"]] * spare
        owners += [n_tokens + len(docs)] * spare
        sizes.append(0)
        lengths.append(spare)
    batch = PieceBatch(np.array(lengths), np.array(owners), np.array(sizes))
    return by_doc(model, docs, (np.array(ids), batch), is_train)
