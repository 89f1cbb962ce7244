"""The Thinc models round the sentencizer's two networks."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal

from spacy.tokens import Doc
from thinc.api import Model

from ..errors import InputError
from ..line_breaks import LineBreaks
from ..neural.precision import Precision
from ..neural.wrapper import ModuleShim, wrap_module
from .clauses import Clauses, find_clauses
from .labels import Batch
from .network import ConvolutionalNetwork
from .paper.network import RecurrentNetwork
from .script import split_syllables, split_words
from .texts import text_of


def build_convolutional_sentencizer(
    embed_width: int,
    embed_rows: int,
    ngram_rows: int,
    dilations: list[int],
    lstm_width: int,
    clause_width: int,
    precision: Precision = "auto",
) -> Model[Batch, Any]:
    """The architecture `spacy_structparse.TibetanSentencizer.v2`."""
    if min(dilations, default=0) < 1:
        raise InputError(f"expected one or more dilations, each at least 1, got {dilations}")
    shape: dict[str, Any] = {
        "embed_width": embed_width,
        "embed_rows": embed_rows,
        "ngram_rows": ngram_rows,
        "dilations": list(dilations),
        "lstm_width": lstm_width,
        "clause_width": clause_width,
    }
    return _wrap(partial(ConvolutionalNetwork, **shape), precision, units="syllables", shape=shape)


def build_recurrent_sentencizer(
    units: Literal["syllables", "tokens"],
    embed_width: int,
    embed_rows: int,
    unit_width: int,
    clause_width: int,
    recurrent: bool,
    crf: bool,
    dependencies: bool,
    precision: Precision = "auto",
) -> Model[Batch, Any]:
    """The architecture `spacy_structparse.TibetanSentencizer.v1`."""
    build = partial(
        RecurrentNetwork,
        embed_width=embed_width,
        embed_rows=embed_rows,
        unit_width=unit_width,
        clause_width=clause_width,
        recurrent=recurrent,
        crf=crf,
        dependencies=dependencies,
    )
    return _wrap(build, precision, units=units, shape=None)


def model_for(description: dict[str, Any]) -> Model[Batch, Any]:
    """One that takes the weights saved with this `cfg`. Those of `v1` do not record their shape."""
    if shape := description.get("shape"):
        return build_convolutional_sentencizer(**shape)
    return build_recurrent_sentencizer(
        "syllables", 64, 32768, 64, 64, recurrent=True, crf=True, dependencies=True
    )


def clauses_for(model: Model, docs: Iterable[Doc], line_breaks: LineBreaks) -> Clauses | None:
    """The Docs' clauses, in the units that this model reads."""
    if model.attrs["units"] == "tokens":
        tokens = ((doc.text, [(t.idx, t.idx + len(t)) for t in doc]) for doc in docs)
        return find_clauses([split_words(text, ranges) for text, ranges in tokens], line_breaks)
    return find_clauses([split_syllables(text_of(doc)) for doc in docs], line_breaks)


def _wrap(build: partial[Any], precision: Precision, **attrs: Any) -> Model[Batch, Any]:
    network = wrap_module("sentencizer_network", ModuleShim(build, precision))
    refs: Any = {"network": network}
    return Model("tibetan_sentencizer", _forward, layers=[network], refs=refs, attrs=attrs)


def _forward(model: Model, batch: Batch | list[Doc], is_train: bool) -> tuple[Any, Callable]:
    if isinstance(batch, list):  # As `spacy debug model` passes them.
        if (clauses := clauses_for(model, batch, "auto")) is None:
            raise InputError("the Docs have no words")
        batch = Batch(clauses)
    return model.layers[0]((batch.clauses.lengths, batch), is_train)
