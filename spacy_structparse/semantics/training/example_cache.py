"""The examples that training has met, so that each is aligned and counted once."""

from collections.abc import Iterable, Sequence

from spacy.training import Example

from ...errors import InputError
from ..domain import Domain
from ..domain.lexicon import Lexicon
from ..domain.utterance import MAX_WORDS
from ..domain.vocabulary import Vocabulary
from ..extensions import has_forms, logical_form
from ..forms.notations import Form, Notation, recognise
from ..forms.opaque import read_training_form
from .alignment import AlignedExample, align, start_grammar
from .drafts import ValuePool

Key = tuple[bytes, str | None]


class ExampleCache:
    def __init__(self) -> None:
        self._aligned: dict[Key, AlignedExample | None] = {}
        self.values = ValuePool()
        self.chatter: list[str] = []  # If it is empty, any will do.

    def __contains__(self, example: Example) -> bool:
        return _key(example) in self._aligned

    def get(self, example: Example) -> AlignedExample | None:
        return self._aligned.get(_key(example)) if has_forms(example.reference) else None

    def extend(self, examples: Iterable[Example], domain: Domain) -> None:
        """Align the annotated examples that are new, and extend the domain by them."""
        pairs = {}
        for example in examples:
            if not has_forms(example.reference) or example in self:
                continue
            if len(example.predicted) > MAX_WORDS:
                raise InputError(f"an utterance has over {MAX_WORDS} words: {example.text[:80]!r}")
            if (utterance := domain.read(example.predicted, learning=True)).words:
                pairs[_key(example)] = utterance, _gold_form(example, domain.grammar.notation)
        if pairs:
            aligned = align(domain, list(pairs.values()))
            self._aligned.update(zip(pairs, aligned, strict=True))
            self.values.extend(filter(None, aligned), domain)


def start_domain(
    examples: Sequence[Example], entries: Iterable[tuple[str, str]], *, keep_atoms: bool
) -> Domain:
    """A domain with the notation and habits of these examples, that has yet to align them."""
    notation = recognise(filter(None, (logical_form(example.reference) for example in examples)))
    pairs = [(eg.text, form) for eg in examples if (form := _gold_form(eg, notation)) is not None]
    if not pairs:
        raise InputError("no training example has a form")
    grammar = start_grammar(notation, pairs, keep_atoms=keep_atoms)
    return Domain(grammar, Vocabulary(), Lexicon(notation, entries))


def _key(example: Example) -> Key:
    return example.predicted.to_array(["ORTH", "SPACY"]).tobytes(), logical_form(example.reference)


def _gold_form(example: Example, notation: Notation) -> Form | None:
    if (form := logical_form(example.reference)) is None:
        return None
    try:
        return read_training_form(form, example.text, notation)
    except InputError as error:
        raise InputError(f"bad {notation.name} form for {example.text[:80]!r}: {error}") from None
