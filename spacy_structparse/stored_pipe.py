"""A component's weights and labels: taking the bundled ones, saving and loading."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab
from thinc.api import Model

from .errors import InputError
from .neural.encoded import network_shim
from .neural.wrapper import module_shims

PRETRAINED = Path(__file__).parent / "pretrained"
FORMAT_VERSION = 2

_loading = threading.Lock()


class StoredPipe(TrainablePipe):
    """A component that takes its bundled weights when first used without others.

    The factory loads nothing, since its config may have other sizes. `cfg` holds the labels.
    """

    factory: ClassVar[str]
    bundled_languages: ClassVar[tuple[str, ...]]

    def __init__(self, vocab: Vocab, model: Model) -> None:
        self.vocab = vocab
        self.model = model
        self.cfg: dict[str, Any] = {}
        self.has_weights = False

    @property
    def sizes(self) -> dict[str, int]:
        """The sizes of the network that follow from the labels."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """What to save beside the weights, as JSON."""
        return self.cfg

    def restore(self, description: dict[str, Any]) -> None:
        """The inverse of `describe`."""
        self.cfg = description

    @property
    def description(self) -> dict[str, Any]:
        """That of the weights in use, or of the bundled ones if first use would load them."""
        if self.has_weights:
            return self.describe()
        shapes, description = _bundle(self.factory)
        return description if self._suits_language() and _shapes(self.model) == shapes else {}

    def ensure_weights(self) -> None:
        """Load the bundled weights, unless the component has been initialised or loaded."""
        with _loading:
            if self.has_weights:
                return
            if not self._suits_language():
                raise InputError(
                    f"The bundled weights of '{self.factory}' are for the language"
                    f" '{self.bundled_languages[0]}', not '{self.vocab.lang}'. Train the component,"
                    f" or call nlp.get_pipe('{self.name}').load_bundled() to use them regardless."
                )
            self.load_bundled()

    def load_bundled(self) -> Self:
        """Take the bundled weights, in place of any others."""
        try:
            return self.from_disk(PRETRAINED / self.factory, exclude=["vocab"])
        except InputError as error:
            raise InputError(
                f"'{self.name}' has no weights: the bundled ones fit only its default model."
                " Initialise it with training examples, and train it."
            ) from error

    def save_compact(self, path: Path) -> None:
        """Save as the bundled weights are saved: in eight bits, and without the vocab."""
        self.ensure_weights()
        shims = module_shims(self.model)
        try:
            for shim in shims:
                shim.compact = True
            self.to_disk(path, exclude=["vocab"])
        finally:
            for shim in shims:
                shim.compact = False

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._prepare_to_save()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._prepare_to_save()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with naming(f"The saved '{self.name}' is damaged"):
            parts = srsly.msgpack_loads(bytes_data)
        if "vocab" in parts and "vocab" not in exclude:
            self.vocab.from_bytes(parts["vocab"], exclude=exclude)
        return self._load(lambda part: parts[part], self.name, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = util.ensure_path(path)
        if (folder / "vocab").exists() and "vocab" not in exclude:
            self.vocab.from_disk(folder / "vocab", exclude=exclude)
        return self._load(lambda part: (folder / part).read_bytes(), str(folder), exclude)

    def _suits_language(self) -> bool:
        return self.vocab.lang in (*self.bundled_languages, "xx", "mul")

    def _prepare_to_save(self) -> None:
        self.ensure_weights()
        self.cfg = self.describe() | {"format": FORMAT_VERSION}

    def _load(self, read: Callable[[str], bytes], source: str, exclude: Iterable[str]) -> Self:
        if {"cfg", "model"} & set(exclude):  # Labels and weights make sense only together.
            return self
        with naming(f"{source}/cfg: the labels are missing or damaged"):
            cfg = json.loads(read("cfg"))
            is_later = cfg["format"] > FORMAT_VERSION
        if is_later:
            raise InputError(f"{source} was saved by a later spacy-structparse; upgrade to open it")
        with naming(f"{source}/model: the weights are missing or damaged, or fit another config"):
            self.model.from_bytes(read("model"))
        with naming(f"{source}/model: the weights do not belong with the labels in cfg"):
            self.restore(cfg)
            if not self.sizes.items() <= network_shim(self.model).cfg.items():
                raise ValueError(f"expected the sizes {self.sizes}")
        self.has_weights = True
        return self


@cache
def _bundle(factory: str) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The shapes and the description of the bundled weights, which this does not load."""
    settings = Language.get_factory_meta(factory).default_config or {}
    model = util.registry.resolve({"model": settings["model"]})["model"]
    return _shapes(model), json.loads((PRETRAINED / factory / "cfg").read_bytes())


def _shapes(model: Model) -> list[dict[str, Any]]:
    return [shim.build.keywords for shim in module_shims(model)]


@contextmanager
def naming(problem: str) -> Iterator[None]:
    """Msgpack, Thinc, safetensors and torch each have their own errors for a bad file."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(problem) from error
