"""Tokenizers for syllables and for words."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry

from ..neural.batching import batch_by_size
from ..stored_pipe import naming
from .analysis import hand_over
from .component import DEFAULT_MODEL, TibetanSentencizer
from .dictionary import Dictionary, WordList
from .labels import Register
from .lexemes import ignore_tshegs
from .model import model_for
from .words import cut_syllables, make_doc

CHARACTERS_PER_BATCH = 100_000


class SyllableTokenizer(DummyTokenizer):
    """One token for each syllable, with its tsheg. Rules alone, so there is nothing to save."""

    def __init__(self, nlp: Language) -> None:
        self.vocab = ignore_tshegs(nlp.vocab)

    def __call__(self, text: str) -> Doc:
        return make_doc(self.vocab, cut_syllables(text))


class WordTokenizer(DummyTokenizer):
    """One token for each word, with its tag and lemma, from a sentencizer of its own."""

    def __init__(self, nlp: Language, register: Register | None, words: WordList) -> None:
        self.nlp, self.vocab = nlp, ignore_tshegs(nlp.vocab)
        model = registry.resolve(DEFAULT_MODEL)["model"]
        self.segmenter = TibetanSentencizer(self.vocab, model, "tokenizer", register=register)
        self.dictionary = Dictionary()
        self.add_words(words)

    def add_words(self, words: WordList) -> None:
        """Add words, mappings of `form`, `pos` and `lemma`, or a file, to the dictionary."""
        self.dictionary.add(words)

    def __call__(self, text: str) -> Doc:
        return self._tokenize([text])[0]

    def pipe(self, texts: Iterable[str], batch_size: int = 1000, **_: Any) -> Iterator[Doc]:
        """Quicker on short texts than `nlp.pipe`, which calls a tokenizer on each."""
        for batch in batch_by_size(texts, len, budget=CHARACTERS_PER_BATCH, max_items=batch_size):
            yield from self._tokenize(batch)

    def _tokenize(self, texts: list[str]) -> list[Doc]:
        segmenter = self._ready()
        takers = [pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, TibetanSentencizer)]
        segmenter.line_breaks = takers[0].line_breaks if takers else "auto"
        docs, analysis = segmenter.find_words(texts, self.dictionary)
        if takers:
            hand_over(docs, analysis, segmenter.settings)
        return docs

    def initialize(
        self, get_examples: Callable, *, nlp: Language | None = None, model: Path | None = None
    ) -> None:
        """Take the weights of a trained pipeline's `tibetan_sentencizer`, if one is named."""
        if model is not None:
            self.from_disk(Path(model, TibetanSentencizer.factory))

    def to_bytes(self, **_: Any) -> bytes:
        return self._ready_to_save().to_bytes(exclude=["vocab"])

    def to_disk(self, path: str | Path, **_: Any) -> None:
        self._ready_to_save().to_disk(path, exclude=["vocab"])

    def from_bytes(self, data: bytes, **_: Iterable[str]) -> Self:
        with naming("The saved tokenizer is damaged"):
            self._prepare_for(srsly.msgpack_loads(data)["cfg"])
        self.segmenter.from_bytes(data, exclude=["vocab"])
        return self

    def from_disk(self, path: str | Path, **_: Iterable[str]) -> Self:
        with naming(f"{path}/cfg: the labels are missing or damaged"):
            self._prepare_for(Path(path, "cfg").read_bytes())
        self.segmenter.from_disk(path, exclude=["vocab"])
        return self

    def _prepare_for(self, cfg: bytes | str) -> None:
        description = json.loads(cfg)
        self.segmenter.model = model_for(description)
        self.add_words(description.get("words", ()))

    def _ready(self) -> TibetanSentencizer:
        """Whatever the pipeline's language, since its user chose this tokenizer."""
        return self.segmenter if self.segmenter.has_weights else self.segmenter.load_bundled()

    def _ready_to_save(self) -> TibetanSentencizer:
        self._ready().cfg["words"] = [entry._asdict() for entry in self.dictionary.entries.values()]
        return self.segmenter


def create_syllable_tokenizer() -> Callable[[Language], SyllableTokenizer]:
    """The tokenizer `spacy_structparse.TibetanSyllableTokenizer.v1`."""
    return SyllableTokenizer


def create_word_tokenizer(
    register: Register | None = None, words: list[Any] | None = None
) -> Callable[[Language], WordTokenizer]:
    """The tokenizer `spacy_structparse.TibetanWordTokenizer.v1`."""
    return partial(WordTokenizer, register=register, words=words or [])
