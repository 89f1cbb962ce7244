"""The Thinc model: any tok2vec under the parser's network."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats1d, Floats2d

from ..errors import InputError
from ..neural.precision import Precision
from ..neural.wrapper import ModuleShim, wrap_module
from .labellers import LabellerName
from .losses import LossName
from .network import ParserNetwork
from .targets import Targets
from .words import Words


class Batch(NamedTuple):
    """The model's input. With targets the output is the loss, and without, a Prediction."""

    docs: list[Doc]
    words: Words
    targets: Targets | None = None


def build_distance_parser(
    tok2vec: Model[list[Doc], list[Floats2d]],
    lstm_width: int,
    word_depth: int,
    gap_depth: int,
    gap_width: int,
    head_width: int,
    labeller: LabellerName,
    loss: LossName,
    precision: Precision = "auto",
) -> Model[Batch, Any]:
    """The architecture `spacy_structparse.DistanceParser.v1`."""
    if labeller == "split" and loss == "softmax":
        raise InputError("the labeller 'split' needs one fixed binarisation: use loss = 'rank'")
    build = partial(
        ParserNetwork,
        lstm_width=lstm_width,
        word_depth=word_depth,
        gap_depth=gap_depth,
        gap_width=gap_width,
        head_width=head_width,
        labeller=labeller,
        loss=loss,
    )
    network = wrap_module("parser_network", ModuleShim(build, precision))
    return Model(
        "distance_parser",
        _forward,
        init=_init,
        layers=[tok2vec, network],
        refs={"tok2vec": tok2vec, "network": network},
    )


def network_shim(model: Model) -> ModuleShim:
    (shim,) = model.get_ref("network").shims
    assert isinstance(shim, ModuleShim)
    return shim


def _init(model: Model, X: Batch | None = None, Y: object = None) -> None:
    """Start afresh, with room for one tag and one chain; the component grows the rest."""
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=X.docs if X else None)
    if X is None or tok2vec.has_dim("nO"):
        width = tok2vec.get_dim("nO")
    else:
        width = tok2vec.predict(X.docs)[0].shape[1]
    network_shim(model).reset(input_width=width, n_tags=1, n_chains=1)


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[Any, Callable]:
    vectors, backprop_tok2vec = model.get_ref("tok2vec")(batch.docs, is_train)
    tokens = model.ops.xp.concatenate([model.ops.asarray(doc) for doc in vectors if len(doc)])
    output, backprop_network = model.get_ref("network")((tokens, batch[1:]), is_train)

    def backprop(d_loss: Floats1d) -> list[Doc]:
        ends = np.cumsum([len(doc) for doc in batch.docs])
        return backprop_tok2vec(model.ops.xp.split(backprop_network(d_loss), ends[:-1].tolist()))

    return output, backprop
