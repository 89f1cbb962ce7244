"""Running a spacy-transformers encoder without padding, and in mixed precision on a CPU too."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from thinc.api import Model
from torch import Tensor

from .batching import fill_batches
from .heads import pick
from .packing import pack
from .precision import Precision, autocast
from .ragged import Ints, positions
from .shapes import round_size

PIECES_PER_PASS = 2048
# The kinds of encoder whose sequences can share a row, each with the number of its first position.
FIRST_POSITION = {"bert": 0, "camembert": 2, "roberta": 2, "xlm-roberta": 2}


def create_transformer_tuner(
    precision: Precision = "auto", train_embeddings: bool = False
) -> Callable[[Language], Language]:
    """The callback `spacy_structparse.tuned_transformers.v1`, for `after_pipeline_creation`."""
    return partial(_tune, partial(_forward, precision, train_embeddings))


def _tune(forward: Callable, nlp: Language) -> Language:
    models = (getattr(component, "model", None) for _, component in nlp.components)
    nodes = [node for model in models if isinstance(model, Model) for node in model.walk()]
    # The node's name, `_func` and `_model` are private to spacy-transformers and Thinc.
    named = (node for node in nodes if node.name == "hf-pytorch")
    encoders = [n for n in named if hasattr(n, "_func") and hasattr(n.shims[0], "_model")]
    for node in encoders:
        node._func = forward
    if not encoders:
        warnings.warn(
            "tuned_transformers.v1 found no encoder that it knows; any other runs as"
            " spacy-transformers has it",
            stacklevel=2,
        )
    return nlp


def _forward(
    precision: Precision, train_embeddings: bool, model: Model, pieces: Any, is_train: bool
) -> tuple[Any, Callable]:
    """From spacy-transformers' WordpieceBatch to the encoder's last hidden states."""
    from transformers.modeling_outputs import BaseModelOutput

    encoder = model.shims[0]._model.train(is_train)
    encoder.get_input_embeddings().requires_grad_(train_embeddings)
    encode = encode_packed if encoder.config.model_type in FIRST_POSITION else encode_padded
    lengths = pieces.attention_mask.sum(axis=1).astype(np.int64)
    states = torch.zeros(*pieces.input_ids.shape, encoder.config.hidden_size, device=encoder.device)
    by_length, first = np.argsort(lengths, kind="stable"), 0
    with torch.set_grad_enabled(is_train), autocast(precision, encoder.device):
        for part in fill_batches(lengths[by_length].tolist(), PIECES_PER_PASS):
            rows, first = by_length[first : first + len(part)], first + len(part)
            cells: Any = np.repeat(rows, part), positions(lengths[rows])
            states[cells] = encode(encoder, pieces.input_ids[cells], lengths[rows]).float()

    def backprop(d_output: Any) -> list:
        states.backward(*d_output.values())
        return []

    return BaseModelOutput(last_hidden_state=states), backprop


def encode_packed(encoder: Any, ids: Ints, lengths: Ints) -> Tensor:
    """The state of each piece of sequences that lie end to end. They share rows, under a mask."""
    packing = pack(lengths)
    n_rows, n_columns = packing.n_rows, round_size(packing.n_columns, bits=6)
    cells = packing.rows * n_columns + packing.columns
    grids = np.zeros((3, n_rows * n_columns), dtype=np.int64)
    places = positions(lengths) + FIRST_POSITION[encoder.config.model_type]
    grids[:, cells] = ids, places, np.repeat(np.arange(len(lengths)) + 1, lengths)
    id_grid, place_grid, owner = torch.as_tensor(grids, device=encoder.device).view(3, n_rows, -1)
    mask = torch.where(owner[:, None, :, None] == owner[:, None, None, :], 0.0, -torch.inf)
    output = encoder(
        input_ids=id_grid,
        position_ids=place_grid,
        token_type_ids=torch.zeros_like(id_grid),
        attention_mask=mask,
    )
    return pick(output.last_hidden_state.flatten(0, 1), cells)


def encode_padded(encoder: Any, ids: Ints, lengths: Ints) -> Tensor:
    """The same for any kind of encoder, with a row for each sequence."""
    is_piece = np.arange(lengths.max()) < lengths[:, None]
    grids = np.zeros((2, *is_piece.shape), dtype=np.int64)
    grids[:, is_piece] = ids, np.ones_like(ids)
    id_grid, mask = torch.as_tensor(grids, device=encoder.device)
    return encoder(input_ids=id_grid, attention_mask=mask).last_hidden_state[mask > 0]
