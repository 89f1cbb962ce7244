"""The `tibetan_sentencizer` component."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Config, Model

from ..errors import InputError
from ..line_breaks import LineBreaks
from ..neural.encoded import network_shim
from ..pipe import BundledPipe
from ..reports import Report
from . import annotation, breakdown
from .analysis import Analysis, take_handovers
from .clauses import Clauses, find_clauses
from .dictionary import Dictionary, read_entries
from .labels import Batch, Register, register_number
from .lemmas import Lemmatizer, find_present_stems
from .lexemes import ignore_tshegs
from .lexicon import Entry, build_table
from .model import clauses_for
from .scoring import score_words
from .script import split_syllables
from .targets import find_targets, has_gold, has_gold_words, relations_in
from .texts import text_length, text_of
from .word_docs import make_word_docs

THRESHOLD = 0.4  # It gives the best F1 on the three dev sets.
# The shape of the bundled weights.
DEFAULT_MODEL = Config().from_str("""
[model]
@architectures = "spacy_structparse.TibetanSentencizer.v2"
embed_width = 64
embed_rows = 16384
ngram_rows = 65536
dilations = [1, 2]
lstm_width = 64
clause_width = 128
precision = "auto"
""")


class TibetanSentencizer(BundledPipe):
    """Sentence boundaries in Tibetan, learned jointly with words, tags and dependency labels."""

    factory = "tibetan_sentencizer"
    bundled_languages = ("bo",)

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        scorer: Callable | None = None,
        register: Register | None = None,
        threshold: float = THRESHOLD,
        overwrite: bool = False,
        line_breaks: LineBreaks = "auto",
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.register = register
        self.threshold = threshold
        self.overwrite = overwrite
        self.line_breaks = line_breaks
        self.lemmatizer = Lemmatizer({})
        self._entries: list[Entry] = []  # The lexicon, while it is being initialised.

    def register_extensions(self) -> None:
        annotation.register_extensions()

    @property
    def labels(self) -> tuple[str, ...]:
        """The dependency labels."""
        return tuple(self.description.get("relations", []))

    def add_label(self, label: str) -> int:
        """Add a dependency label. Training does this itself for any that it meets."""
        self.ensure_weights()
        return self._add_relations({label})

    @property
    def settings(self) -> tuple:
        """Two sentencizers with the same settings give the same analyses."""
        return network_shim(self.model).fingerprint, self.register, self.line_breaks

    def predict(self, docs: Iterable[Doc]) -> Analysis | None:
        self.ensure_weights()
        docs = list(docs)
        needs_words = any(map(annotation.can_hold_spans, docs))
        return self._analyse(clauses_for(self.model, docs, self.line_breaks), needs_words)

    def set_annotations(self, docs: Iterable[Doc], scores: Analysis | None) -> None:
        docs = list(docs)
        if self._annotate(docs, scores) != docs:
            raise InputError(
                "a sentence starts inside a token, and splitting that makes a new Doc. Call the"
                " component on the Doc, or use spacy_structparse.TibetanSyllableTokenizer.v1."
            )

    def annotate(self, docs: list[Doc]) -> list[Doc]:
        """A Doc from the word tokenizer needs no second pass, if that has the same weights."""
        self.ensure_weights()
        return [
            doc
            for run, given in take_handovers(docs, self.settings)
            for doc in (
                self._annotate(run, given.analysis, given.offset)
                if given
                else self._annotate(run, self.predict(run))
            )
        ]

    def find_words(
        self, texts: list[str], dictionary: Dictionary
    ) -> tuple[list[Doc], Analysis | None]:
        """A Doc of each text's words with their tags and lemmas, and the analysis of them all."""
        self.ensure_weights()
        analysis = self._analyse(find_clauses(list(map(split_syllables, texts)), self.line_breaks))
        return make_word_docs(self.vocab, texts, analysis, self.lemmatizer, dictionary), analysis

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        bundled: bool = False,
        lexicon: Any = None,
    ) -> None:
        """New weights may take a `lexicon`: a file of words, with the stems of verbs."""
        self._entries = read_entries(lexicon or ())
        super().initialize(get_examples, nlp=nlp, labels=labels, bundled=bundled)
        self._entries = []

    def start_from(self, examples: Iterable[Example]) -> None:
        if docs := [example.reference for example in examples if has_gold(example.reference)]:
            relations = sorted(set().union(*map(relations_in, docs)))
            self.restore(
                {"relations": relations, "lemmas": find_present_stems(self._entries, docs)}
            )
            network_shim(self.model).reset(**self.sizes)
            if shape := self.model.attrs["shape"]:
                self.cfg["shape"] = shape
                network_shim(self.model).module.lexicon = build_table(self._entries)
            self.has_weights = True

    def restore(self, description: dict[str, Any]) -> None:
        self.cfg, self.lemmatizer = description, Lemmatizer(description.get("lemmas", {}))

    def training_batch(self, examples: list[Example]) -> Batch | None:
        examples = [example for example in examples if has_gold(example.reference)]
        references = [example.reference for example in examples]
        lengths = np.array([text_length(doc) for doc in references])
        for example, length in zip(examples, lengths, strict=True):
            if text_length(example.predicted) != length:
                raise InputError(f"an example's two texts differ: {example.text[:80]!r}")
        docs = [example.predicted for example in examples]
        if (clauses := clauses_for(self.model, docs, self.line_breaks)) is None:
            return None
        self._add_relations(set().union(*map(relations_in, references)))
        return Batch(clauses, targets=find_targets(clauses, references, lengths, self.labels))

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """The scorer's figures, and those of the words that this model would find."""
        examples = list(examples)
        finds_words = self.model.attrs["units"] == "syllables"
        gold = [eg.reference for eg in examples if finds_words and has_gold_words(eg.reference)]
        docs = self._annotate(*self.find_words(list(map(text_of, gold)), Dictionary()))
        words = map(Example, docs, gold, strict=True)
        return super().score(examples, **settings) | score_words(words)

    def break_down(self, examples: Iterable[Example]) -> Report:
        return breakdown.break_down(examples)

    @property
    def sizes(self) -> dict[str, int]:
        return {"n_relations": len(self.cfg["relations"])}

    def _analyse(self, clauses: Clauses | None, needs_words: bool = True) -> Analysis | None:
        if clauses is None:
            return None
        batch = Batch(clauses, register_number(self.register), needs_words)
        return Analysis(clauses, self.model.predict(batch))

    def _annotate(self, docs: list[Doc], analysis: Analysis | None, offset: int = 0) -> list[Doc]:
        return annotation.annotate(
            docs, analysis, offset, self.labels, threshold=self.threshold, overwrite=self.overwrite
        )

    def _add_relations(self, relations: set[str]) -> int:
        if new := sorted(relations - set(self.labels)):
            self.cfg["relations"] += new
            self.grow()
        return len(new)


@Language.factory(
    TibetanSentencizer.factory,
    assigns=["token.is_sent_start", "doc.sents", "doc.spans"],
    retokenizes=True,
    default_config={
        "model": DEFAULT_MODEL["model"],
        "scorer": {"@scorers": "spacy_structparse.tibetan_scorer.v1"},
        "register": None,
        "threshold": THRESHOLD,
        "overwrite": False,
        "line_breaks": "auto",
    },
    default_score_weights={"sents_f": 1.0, "sents_p": 0.0, "sents_r": 0.0},
)
def make_tibetan_sentencizer(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    register: Register | None,
    threshold: float,
    overwrite: bool,
    line_breaks: LineBreaks,
) -> TibetanSentencizer:
    ignore_tshegs(nlp.vocab)
    return TibetanSentencizer(
        nlp.vocab, model, name, scorer, register, threshold, overwrite, line_breaks
    )
