"""A torch module that reads the vectors of any tok2vec."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats1d, Floats2d

from .wrapper import ModuleShim, wrap_module


def over_tok2vec(
    name: str, tok2vec: Model[list[Doc], list[Floats2d]], shim: ModuleShim
) -> Model[tuple[list[Doc], Any], Any]:
    """A model of Docs and a job. The module gets all their tokens' vectors, and that job.

    Of Docs alone, which `spacy debug model` passes, it gives those vectors.
    """
    network = wrap_module(f"{name}_network", shim)
    return Model(
        name, _forward, layers=[tok2vec, network], refs={"tok2vec": tok2vec, "network": network}
    )


def network_shim(model: Model) -> ModuleShim:
    shim: Any = model.get_ref("network").shims[0]
    return shim


def start_afresh(model: Model, docs: list[Doc], **sizes: int) -> None:
    """Initialise the tok2vec on sample Docs, and the module at these sizes and its width."""
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=docs)
    width = tok2vec.get_dim("nO") if tok2vec.has_dim("nO") else tok2vec.predict(docs)[0].shape[1]
    network_shim(model).reset(input_width=width, **sizes)


def by_doc(
    tok2vec: Model, docs: list[Doc], inputs: Any, is_train: bool
) -> tuple[list[Floats2d], Callable]:
    """The end of a tok2vec's forward pass: its layer's vector for each token, Doc by Doc."""
    if not any(map(len, docs)):
        return [tok2vec.ops.alloc2f(0, tok2vec.get_dim("nO")) for _ in docs], lambda _: []
    vectors, backprop_layer = tok2vec.layers[0](inputs, is_train)

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        backprop_layer(tok2vec.ops.xp.concatenate(d_vectors))
        return []

    ends = np.cumsum([len(doc) for doc in docs]).tolist()
    return [vectors[end - len(doc) : end] for doc, end in zip(docs, ends, strict=True)], backprop


def _forward(
    model: Model, batch: tuple[list[Doc], Any] | list[Doc], is_train: bool
) -> tuple[Any, Callable]:
    if isinstance(batch, list):
        return model.get_ref("tok2vec")(batch, is_train)
    docs, job = batch
    vectors, backprop_tok2vec = model.get_ref("tok2vec")(docs, is_train)
    tokens = model.ops.xp.concatenate([model.ops.asarray(doc) for doc in vectors if len(doc)])
    output, backprop_network = model.get_ref("network")((tokens, job), is_train)

    def backprop(d_loss: Floats1d) -> list[Doc]:
        ends = np.cumsum([len(doc) for doc in docs])
        return backprop_tok2vec(model.ops.xp.split(backprop_network(d_loss), ends[:-1].tolist()))

    return output, backprop
