"""The `sketch_semparser` component."""

import math
import random
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Config, Model

from ..errors import InputError
from ..neural.batching import batch_by_size
from ..neural.bert import EncoderNotFoundError
from ..neural.encoded import network_shim, start_afresh
from ..pipe import BundledPipe, fill_optimizer
from ..reports import Report
from . import breakdown, extensions, schema
from .calibration import FOR_CALLS, FOR_LOGIC, FROM_SCRATCH, Calibration, Outcome
from .domain import Domain
from .domain.utterance import MAX_WORDS
from .extensions import Unit, has_forms, logical_form
from .network.batch import first_tokens_of, gather_words
from .network.semparser import Search, Training
from .ranking import Parse, rank
from .readers import read_lexicon
from .scoring import compare
from .training.batches import Placed, augmented_batch, plain_batch
from .training.chatter import find_chatter
from .training.drafts import Tokenizer
from .training.example_cache import ExampleCache, start_domain
from .training.label_vectors import label_vectors

BATCH_COST = 40_000  # An utterance costs the square of its length, and 100 more.
SAMPLE_SIZE = 1500  # The most examples that are encoded before training.
SCRATCH = "The config sketch_semparser_scratch needs no download, and suits any language."
Entries = Mapping[str, str] | Iterable[tuple[str, str]] | str | Path

# The shape of the bundled weights.
DEFAULT_MODEL = """
[model]
@architectures = "spacy_structparse.SketchSemparser.v1"
width = 128
embed_width = 48
depth = 1
sketch = "tree"
hide_unseen = true
members = 1
rate_factor = 1.0
pretrained = false

[model.tok2vec]
@architectures = "spacy_structparse.SpellingEmbed.v1"
width = 64
rows = 8192
cased = false
"""


class SketchSemparser(BundledPipe):
    """From an utterance to a sketch of its logical form, and then to the details."""

    factory = "sketch_semparser"
    bundled_languages = ("en",)

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        scorer: Callable | None,
        *,
        tokenizer: Tokenizer,
        unit: Literal["doc", "sentence"],
        beam_width: int,
        min_domain: float,
    ) -> None:
        if beam_width < 1:
            raise InputError(f"expected a beam_width of at least 1, got {beam_width}")
        super().__init__(vocab, model, name, scorer)
        self.tokenizer = tokenizer
        self.unit, self.beam_width, self.min_domain = unit, beam_width, min_domain
        self.listens = any("listener" in node.name for node in model.walk())
        if self.listens and model.attrs["pretrained"]:
            raise InputError("pretrained = true makes new utterances, which a listener cannot read")
        self.domain: Domain
        self._examples = ExampleCache()

    def register_extensions(self) -> None:
        extensions.register()

    @property
    def labels(self) -> tuple[str, ...]:
        """The predicates and operators."""
        return schema.labels_in(self.description)

    def add_label(self, label: str) -> int:
        """Only training adds a predicate, since its forms show what arguments it takes."""
        if label not in self.labels:
            raise InputError(f"'{self.name}' cannot add {label!r}: train on a form that has it")
        return 0

    @property
    def lexicon(self) -> list[tuple[str, str]]:
        """Each phrase with its constant."""
        self.ensure_weights()
        return list(self.domain.lexicon.entries)

    def add_entries(self, entries: Entries) -> None:
        """Extend the lexicon from a file, or from phrases and constants. No training is needed."""
        self.ensure_weights()
        for phrase, constant in _read_entries(entries):
            self.domain.lexicon.add(phrase, constant)

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Unit, Parse]]:
        self.ensure_weights()
        units = [unit for doc in docs for unit in self._units(doc)]
        parses = self._parse(units, self.domain.calibration.max_cost(self.min_domain))
        return list(zip(units, parses, strict=True))

    def set_annotations(self, docs: Iterable[Doc], scores: list[tuple[Unit, Parse]]) -> None:
        for unit, (found, spans, domain_cost) in scores:
            calibrated = self.domain.calibration.apply([c.score for c in found], domain_cost)
            found = [c._replace(score=s) for c, s in zip(found, calibrated, strict=True)]
            extensions.store(unit, self.domain.grammar.notation.name, found, spans)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        lexicon: Any = None,
        bundled: bool = False,
    ) -> None:
        """Start from new weights, or the bundled ones. Without forms, only add the lexicon."""
        validate_get_examples(get_examples, "SketchSemparser.initialize")
        fill_optimizer(nlp)
        examples = [example for example in get_examples() if has_forms(example.reference)]
        if examples and not bundled:
            self._start(examples, _read_entries(lexicon))
        else:
            if bundled:
                self.load_bundled()
            if lexicon:
                self.add_entries(lexicon)
            self._extend(examples)
        self.add_labels(labels or ())

    def training_batch(self, examples: list[Example]) -> tuple[list[Doc], Training] | None:
        self._extend(examples)
        if not (placed := self._placed(examples)):
            return None
        if self.model.attrs["pretrained"]:
            return augmented_batch(placed, self.domain, self._examples, self.tokenizer)
        docs = [example.predicted for example in examples]
        return docs, plain_batch(docs, placed, self.domain)

    def calibrate(self, nlp: Language, examples: Iterable[Example]) -> None:
        """Fit `logical_form_score` to those examples that the component was not trained on."""
        self.ensure_weights()
        held_out = [eg for eg in examples if has_forms(eg.reference) and eg not in self._examples]
        docs = list(nlp.pipe((example.text for example in held_out), disable=[self.name]))
        outcomes = []
        for (found, _, cost), example in zip(self._parse(docs, math.inf), held_out, strict=True):
            if found:
                gold, notation = logical_form(example.reference), self.domain.grammar.notation
                is_right = compare(found[0].form, gold, notation).canonical
                outcomes.append(Outcome(found[0].score, cost, is_right, gold is not None))
        self._fit(outcomes)

    def _fit(self, outcomes: Sequence[Outcome]) -> None:
        pretrained = FOR_LOGIC if self.domain.grammar.limits == "roots" else FOR_CALLS
        prior = pretrained if self.model.attrs["pretrained"] else FROM_SCRATCH
        self.domain.calibration = Calibration.fit(outcomes, prior)

    def break_down(self, examples: Iterable[Example]) -> Report:
        return breakdown.break_down(examples)

    @property
    def sizes(self) -> dict[str, int]:
        sizes = self.domain.sizes
        if self.model.attrs["pretrained"]:  # Its vocabulary is the encoder's.
            del sizes["n_words"]
        return sizes

    def describe(self) -> dict[str, Any]:
        return schema.dump_domain(self.domain)

    def restore(self, description: dict[str, Any]) -> None:
        domain = schema.load_domain(description)
        if self.has_weights and not schema.is_same_training(domain, self.domain):
            self._examples = ExampleCache()
        self.domain = domain

    def _units(self, doc: Doc) -> Sequence[Unit]:
        if self.unit == "doc":
            return [doc]
        return list((doc if doc.has_annotation("SENT_START") else Sentencizer()(doc)).sents)

    def _as_in_training(self, unit: Unit) -> Unit:
        """A Doc of the utterance alone, in unmerged tokens. A listener takes what it is given."""
        if self.listens or len(unit) > MAX_WORDS:
            return unit
        is_whole = isinstance(unit, Doc) and not any(" " in token.text.strip() for token in unit)
        return unit if is_whole else self.tokenizer(unit.text)

    def _parse(self, units: Sequence[Unit], max_cost: float) -> list[Parse]:
        """The forms of each unit, with scores that are yet to be calibrated."""
        domain, is_blind = self.domain, self.model.attrs["hide_unseen"]
        units = list(map(self._as_in_training, units))
        read = {
            n: utterance
            for n, unit in enumerate(units)
            if len(unit) <= MAX_WORDS
            and (utterance := domain.read(unit, merge_names=is_blind)).words
        }
        docs = list(dict.fromkeys(units[n].doc for n in read))
        first_tokens = first_tokens_of(docs)
        cost = {n: len(utterance.words) ** 2 + 100 for n, utterance in read.items()}.__getitem__
        batches = list(batch_by_size(sorted(read, key=cost), cost, budget=BATCH_COST))
        words = [
            gather_words([read[n] for n in b], [first_tokens[units[n].doc] for n in b], domain)
            for b in batches
        ]
        job = Search(domain.constraints, words, self.beam_width, max_cost)
        results = self.model.predict((docs, job)) if docs else []
        parses = [Parse([], []) for _ in units]
        for batch, (domain_costs, hypotheses) in zip(batches, results, strict=True):
            by_row = defaultdict(list)
            for hypothesis in hypotheses:
                by_row[hypothesis.utterance].append(hypothesis)
            for row, own in by_row.items():
                parse = rank(domain, read[batch[row]], own, is_blind=is_blind)
                parses[batch[row]] = parse._replace(domain_cost=domain_costs[row])
        return parses

    def _start(self, examples: list[Example], entries: Iterable[tuple[str, str]]) -> None:
        is_pretrained = self.model.attrs["pretrained"]
        if is_pretrained and self.vocab.lang != "en":
            warnings.warn(f"'{self.name}' is set up for English. {SCRATCH}", stacklevel=2)
        keep_atoms = self.model.attrs["sketch"] == "none"
        self.domain = start_domain(examples, entries, keep_atoms=keep_atoms)
        self._examples = ExampleCache()
        self._examples.extend(examples, self.domain)
        try:
            start_afresh(self.model, [example.predicted for example in examples[:10]], **self.sizes)
        except EncoderNotFoundError as error:
            raise InputError(f"{error} {SCRATCH}") from error
        if is_pretrained:
            self._fit([])
            self._consult_encoder(examples)
        self.has_weights = True

    def _consult_encoder(self, examples: Sequence[Example]) -> None:
        """Take the labels' first vectors from the pretrained encoder, and what to refuse."""

        def encode(texts: Iterable[str | Doc]) -> list[Any]:
            docs = [self.tokenizer(text) if isinstance(text, str) else text for text in texts]
            return list(map(self.model.ops.to_numpy, self.model.get_ref("tok2vec").predict(docs)))

        sample = self._placed(random.sample(examples, min(len(examples), SAMPLE_SIZE)))
        encoded = list(zip(encode(doc for doc, _ in sample), (eg for _, eg in sample), strict=True))
        network_shim(self.model).module.start_labels(label_vectors(encoded, self.domain, encode))
        inside = [vectors for vectors, example in encoded if example.sketch]
        self._examples.chatter = find_chatter(inside, self.domain.vocabulary.counts, encode)

    def _placed(self, examples: Sequence[Example]) -> list[Placed]:
        return [(eg.predicted, found) for eg in examples if (found := self._examples.get(eg))]

    def _extend(self, examples: Sequence[Example]) -> None:
        if examples:
            self.ensure_weights()
            sizes = self.sizes
            self._examples.extend(examples, self.domain)
            if self.sizes != sizes:
                self.grow()


def _read_entries(entries: Entries | None) -> Iterable[tuple[str, str]]:
    if isinstance(entries, str | Path):
        return read_lexicon(Path(entries)) if entries else []
    return entries.items() if isinstance(entries, Mapping) else entries or []


@Language.factory(
    SketchSemparser.factory,
    assigns=["doc._.logical_form", "doc._.sketch", "doc._.logical_form_score"],
    default_config={
        "model": Config().from_str(DEFAULT_MODEL)["model"],
        "scorer": {"@scorers": "spacy_structparse.form_scorer.v1"},
        "unit": "doc",
        "beam_width": 5,
        "min_domain": 0.5,
    },
    default_score_weights={"form_acc": 1.0, "sketch_acc": 0.0, "form_answered": 0.0},
)
def make_sketch_semparser(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    unit: Literal["doc", "sentence"],
    beam_width: int,
    min_domain: float,
    coverage_weight: float | None = None,  # It has no effect, but 0.2.0 saved it in every config.
) -> SketchSemparser:
    return SketchSemparser(
        nlp.vocab,
        model,
        name,
        scorer,
        tokenizer=nlp.tokenizer,
        unit=unit,
        beam_width=beam_width,
        min_domain=min_domain,
    )
