"""Starting our own layers from a pretrained BERT, such as MiniLM, on the hub or in a folder."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from ..errors import InputError
from .attention import BLOCK, HEAD_WIDTH, Attention

_LAYER_PARTS = {
    "project": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "merge_norm": ["attention.output.LayerNorm"],
    "feed.expand": ["intermediate.dense"],
    "feed.reduce": ["output.dense"],
    "feed_norm": ["output.LayerNorm"],
}


class EncoderNotFoundError(InputError):
    """A pretrained encoder's file could not be fetched."""


def read_pieces(name: str, width: int) -> tuple[list[str], Tensor]:
    """An encoder's word pieces and their vectors, scaled to a variance of one."""
    vectors = _load(name, width)["embeddings.word_embeddings.weight"]
    pieces = _fetch(name, "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n")
    return pieces, (vectors / vectors.std())[: len(pieces)]


def copy_layers(name: str, attention: Attention, *, first_position: int = 1) -> None:
    """Give `attention` the weights of an encoder's lowest layers. Position 0 is that of `[CLS]`."""
    bert = _load(name, attention.positions.shape[1], depth=len(attention.layers))
    words, places, kinds = (
        bert[f"embeddings.{table}_embeddings.weight"]
        for table in ("word", "position", "token_type")
    )
    weights = {"positions": (places[first_position:][:BLOCK] + kinds[0]) / words.std()}
    sources = {"norm": ["embeddings.LayerNorm"]} | {
        f"layers.{index}.{ours}": [f"encoder.layer.{index}.{part}" for part in theirs]
        for index in range(len(attention.layers))
        for ours, theirs in _LAYER_PARTS.items()
    }
    for target, parts in sources.items():
        for kind in ("weight", "bias"):
            weights[f"{target}.{kind}"] = torch.cat([bert[f"{part}.{kind}"] for part in parts])
    attention.load_state_dict(weights | dict(attention.named_buffers()))


def _load(name: str, width: int, depth: int = 0) -> dict[str, Tensor]:
    config = json.loads(_fetch(name, "config.json").read_bytes())
    own_width, n_heads = config.get("hidden_size", 0), config.get("num_attention_heads", 1)
    found = config.get("model_type"), own_width, own_width // n_heads
    if found != (expected := ("bert", width, HEAD_WIDTH)):
        raise InputError(f"{name}: expected a type, width and head of {expected}, got {found}")
    if (n_layers := config["num_hidden_layers"]) < depth:
        raise InputError(f"{name}: expected {depth} layers or more, got {n_layers}")
    weights = load_file(_fetch(name, "model.safetensors"))
    return {key.removeprefix("bert."): weight.float() for key, weight in weights.items()}


def _fetch(name: str, file: str) -> Path:
    """The file in the folder of this name, or else in the hub's cache, where it is fetched once."""
    if Path(name).is_dir():
        if not (path := Path(name, file)).is_file():
            raise EncoderNotFoundError(f"The encoder's folder {name} has no {file}.")
        return path
    import huggingface_hub as hub  # Only the start of training needs it.

    try:
        cached = hub.try_to_load_from_cache(name, file)
        return Path(cached if isinstance(cached, str) else hub.hf_hub_download(name, file))
    except Exception as error:  # Its errors and those of its HTTP client share no other base.
        reason = str(error).strip().partition("\n")[0].removesuffix(".")
        raise EncoderNotFoundError(
            f"'{name}' is no folder, and its {file} could not be downloaded: {reason}."
        ) from error
