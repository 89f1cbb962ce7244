"""The `distance_parser` component."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Config, Model

from ..calibration import fit_logistic
from ..line_breaks import LineBreaks
from ..neural.encoded import network_shim, start_afresh
from ..pipe import BundledPipe
from ..reports import Report
from . import breakdown, extensions, scoring
from .annotation import annotate
from .classes import Classes
from .confidence import UNCALIBRATED
from .decoding import Prediction
from .docs import parse_of
from .inheritance import inherit, load_source
from .labellers import EndsLabeller
from .parse import Parse, retokenize
from .soft_targets import USER_DATA_KEY, store_soft_targets
from .storage import SPANS_KEY
from .targets import Targets
from .words import Words

DOCS_FOR_LABELS = 25_000  # Training adds any label that only later Docs have.
DOCS_FOR_PRUNING = 1000
# The shape of the bundled weights.
DEFAULT_MODEL = """
[model]
@architectures = "spacy_structparse.AttentiveParser.v2"
attention_depth = 5
n_heads = 8
feed_width = 768
lstm_width = 192
word_depth = 1
gap_depth = 0
gap_width = 320
head_width = 192
segmenter_width = 96
layout = true
paired_brackets = true
labeller = "ends"
loss = "softmax"
precision = "auto"

[model.tok2vec]
@architectures = "spacy_structparse.SpellingEmbed.v1"
width = 384
rows = 16384
cased = true
"""


class DistanceParser(BundledPipe):
    """Constituency parsing by syntactic distance, with its own tags and sentence boundaries."""

    factory = "distance_parser"
    bundled_languages = ("en",)
    tokens_per_batch = 3400  # About one pass of the network.

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        scorer: Callable | None,
        line_breaks: LineBreaks = "auto",
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.line_breaks = line_breaks
        self.teaches = False  # Whether Docs also get soft targets, for a student to learn from.
        self.classes = Classes()
        self.calibration: Sequence[float] = UNCALIBRATED

    def register_extensions(self) -> None:
        extensions.register()

    @property
    def labels(self) -> tuple[str, ...]:
        """The constituent labels."""
        chains = self.description.get("chains", ())
        return tuple(sorted({label for chain in chains for label in chain}))

    @property
    def tags(self) -> tuple[str, ...]:
        """The part-of-speech tags."""
        return tuple(self.description.get("tags", ()))

    def add_label(self, label: str) -> int:
        """Add a constituent label. Training does this itself for any that it meets."""
        if not isinstance(label, str) or not label:
            raise ValueError(f"a label must be a string that is not empty, not {label!r}")
        self.ensure_weights()
        is_new = label not in self.labels
        self._take_on([Parse([], [], [], [(0, 1, label)])])
        return int(is_new)

    def predict(self, docs: Iterable[Doc]) -> tuple[Words, Prediction]:
        self.ensure_weights()
        docs = list(docs)
        words = Words.from_docs(docs or [Doc(self.vocab)], self.line_breaks)
        if not len(words.token):
            return words, Prediction.empty()
        return words, self.model.predict((docs, (words, "teach" if self.teaches else "parse")))

    def set_annotations(self, docs: Iterable[Doc], scores: tuple[Words, Prediction]) -> None:
        words, prediction = scores
        if not (docs := list(docs)):
            return
        annotate(docs, words, prediction, self.classes, self.calibration)
        if self.teaches:
            store_soft_targets(docs, words.doc, prediction.soft, self.classes)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        bundled: bool = False,
        inherit_from: str | None = None,
    ) -> None:
        """`inherit_from` is "bundled" or a pipeline, whose weights are taken where they fit.

        Unlike with `bundled`, the shape is then the config's, and the classes are the examples'.
        """
        if inherit_from is None:
            return super().initialize(get_examples, nlp=nlp, labels=labels, bundled=bundled)
        examples = list(itertools.islice(filter(_has_trees, get_examples()), DOCS_FOR_LABELS))
        super().initialize(lambda: examples, nlp=nlp, labels=labels, bundled=bundled)
        sample = examples[:: max(len(examples) // DOCS_FOR_PRUNING, 1)]
        inherit(self, load_source(inherit_from), [example.predicted.copy() for example in sample])

    def start_from(self, examples: Iterable[Example]) -> None:
        examples = itertools.islice(filter(_has_trees, examples), DOCS_FOR_LABELS)
        if sample := list(itertools.islice(examples, 10)):
            references = (example.reference for example in itertools.chain(sample, examples))
            self.classes = Classes().extended(map(parse_of, references))
            self.calibration = UNCALIBRATED
            start_afresh(self.model, [example.predicted for example in sample], **self.sizes)
            self.has_weights = True

    def training_batch(
        self, examples: list[Example]
    ) -> tuple[list[Doc], tuple[Words, Targets]] | None:
        usable = [_has_trees(example) for example in examples]
        if not any(usable):
            return None
        parses, taught = zip(*map(_gold_parse, itertools.compress(examples, usable)), strict=True)
        self._take_on(parses)
        # A listener must be given every Doc, so it is the words that are filtered.
        docs = [example.predicted for example in examples]
        words = Words.from_docs(docs, self.line_breaks)
        is_usable = np.array(usable)[words.doc]
        words = Words._make(column[is_usable] for column in words)
        return docs, (words, Targets.from_parses(parses, taught, self.classes))

    def calibrate(self, nlp: Language, examples: Iterable[Example]) -> None:
        """Fit `span._.confidence` to examples that the component was not trained on."""
        upstream = nlp.pipeline[: nlp.pipe_names.index(self.name)]
        evidence, are_right = [], []
        for batch in minibatch(filter(_has_trees, examples), size=32):
            docs = [example.predicted.copy() for example in batch]
            for _, component in upstream:
                docs = list(map(component, docs))
            _, prediction = self.predict(docs)
            examples = map(Example, docs, (example.reference for example in batch), strict=True)
            gold = Parse.join(_gold_parse(example)[0] for example in examples)
            evidence.append(prediction.constituents.evidence)
            are_right += prediction.constituents.are_in(gold, self.classes)
        if are_right:
            self.calibration = fit_logistic(np.concatenate(evidence), are_right, UNCALIBRATED)

    def break_down(self, examples: Iterable[Example]) -> Report:
        return breakdown.break_down(examples, *scoring.settings_of(self.scorer))

    @property
    def sizes(self) -> dict[str, int]:
        return self.classes.sizes

    def describe(self) -> dict[str, Any]:
        return self.classes.to_dict() | {"calibration": list(self.calibration)}

    def restore(self, description: dict[str, Any]) -> None:
        functions = description.get("functions", ())
        self.classes = Classes(description["tags"], description["chains"], functions)
        self.calibration = description.get("calibration", UNCALIBRATED)

    def _take_on(self, parses: Iterable[Parse]) -> None:
        """Enlarge the network for any classes that are new."""
        if (classes := self.classes.extended(parses)) is not self.classes:
            n_known, self.classes = len(self.classes.chains), classes
            self.grow()
            if isinstance(labeller := network_shim(self.model).module.labeller, EndsLabeller):
                labeller.start_new_chains(n_known)


def _has_trees(example: Example) -> bool:
    return len(example.reference.spans.get(SPANS_KEY, ())) > 0


def _gold_parse(example: Example) -> tuple[Parse, Sequence | None]:
    """The reference's parse over the predicted words; and its soft targets, if they fit those."""
    words = [token.text for token in example.predicted if not token.is_space]
    gold, taught = parse_of(example.reference), example.reference.user_data.get(USER_DATA_KEY)
    if list(map(len, words)) != list(map(len, gold.words)):
        return retokenize(gold, words), None
    return gold, taught if taught and len(taught[0]) == len(words) else None


@Language.factory(
    DistanceParser.factory,
    assigns=["doc.spans", "doc.sents", "token.is_sent_start", "token.tag", "token.pos"],
    default_config={
        "model": Config().from_str(DEFAULT_MODEL)["model"],
        "scorer": {"@scorers": "spacy_structparse.evalb_scorer.v1"},
        "line_breaks": "auto",
    },
    default_score_weights={"bracket_f": 1.0, "bracket_p": 0.0, "bracket_r": 0.0, "tag_acc": 0.0},
)
def make_distance_parser(
    nlp: Language, name: str, model: Model, scorer: Callable | None, line_breaks: LineBreaks
) -> DistanceParser:
    return DistanceParser(nlp.vocab, model, name, scorer, line_breaks)
