"""Tokenizers for syllables and for words."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from .component import DEFAULT_MODEL, TibetanSentencizer
from .labels import Register
from .words import cut_syllables, make_doc


class SyllableTokenizer(DummyTokenizer):
    """One token for each syllable, with its tsheg. Rules alone, so there is nothing to save."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        return make_doc(self.vocab, cut_syllables(text))


class WordTokenizer(DummyTokenizer):
    """One token for each word, from the word head of a sentencizer that it keeps to itself."""

    def __init__(self, vocab: Vocab, register: Register | None = None) -> None:
        self.vocab = vocab
        model = registry.resolve(DEFAULT_MODEL)["model"]
        self.segmenter = TibetanSentencizer(vocab, model, "tokenizer", register=register)

    def __call__(self, text: str) -> Doc:
        return make_doc(self.vocab, self._ready().find_words(text))

    def initialize(
        self, get_examples: Callable, *, nlp: Language | None = None, model: Path | None = None
    ) -> None:
        """Take the weights of a trained pipeline's `tibetan_sentencizer`, if one is named."""
        if model is not None:
            self.from_disk(Path(model, TibetanSentencizer.factory))

    def to_bytes(self, **_: Any) -> bytes:
        return self._ready().to_bytes(exclude=["vocab"])

    def to_disk(self, path: str | Path, **_: Any) -> None:
        self._ready().to_disk(path, exclude=["vocab"])

    def from_bytes(self, data: bytes, **_: Iterable[str]) -> Self:
        self.segmenter.from_bytes(data, exclude=["vocab"])
        return self

    def from_disk(self, path: str | Path, **_: Iterable[str]) -> Self:
        self.segmenter.from_disk(path, exclude=["vocab"])
        return self

    def _ready(self) -> TibetanSentencizer:
        """Whatever the pipeline's language, since its user chose this tokenizer."""
        return self.segmenter if self.segmenter.has_weights else self.segmenter.load_bundled()


def create_syllable_tokenizer() -> Callable[[Language], SyllableTokenizer]:
    """The tokenizer `spacy_structparse.TibetanSyllableTokenizer.v1`."""
    return partial(_for_pipeline, SyllableTokenizer)


def create_word_tokenizer(register: Register | None = None) -> Callable[[Language], WordTokenizer]:
    """The tokenizer `spacy_structparse.TibetanWordTokenizer.v1`."""
    return partial(_for_pipeline, partial(WordTokenizer, register=register))


def _for_pipeline(make: Callable[[Vocab], Any], nlp: Language) -> Any:
    return make(nlp.vocab)
