"""The lessons of the examples that training has met, so that each is analysed and counted once."""

from collections.abc import Iterable, Sequence

from spacy.training import Example

from ..errors import InputError
from .domain import Domain
from .extensions import logical_form
from .lessons import Lesson, start_grammar
from .lexicon import Lexicon
from .notations import Notation, recognise
from .notations.base import Form
from .utterance import MAX_WORDS
from .vocabulary import Vocabulary

Key = tuple[bytes, str | None]


class Syllabus:
    def __init__(self) -> None:
        self._lessons: dict[Key, Lesson | None] = {}

    def __contains__(self, example: Example) -> bool:
        return _key(example) in self._lessons

    def lesson(self, example: Example) -> Lesson | None:
        return self._lessons.get(_key(example))

    def meet(self, examples: Iterable[Example], domain: Domain) -> bool:
        """Extend the domain by the examples that are new. Returns whether there were any."""
        pairs = {}
        for example in examples:
            if not logical_form(example.reference) or example in self:
                continue
            if len(example.predicted) > MAX_WORDS:
                raise InputError(f"an utterance has over {MAX_WORDS} words: {example.text[:80]!r}")
            if (utterance := domain.read(example.predicted, learning=True)).words:
                pairs[_key(example)] = utterance, _gold_form(example, domain.grammar.notation)
        if pairs:
            self._lessons.update(zip(pairs, domain.learn(list(pairs.values())), strict=True))
        return bool(pairs)


def start_domain(
    examples: Sequence[Example], entries: Iterable[tuple[str, str]], *, keep_atoms: bool
) -> Domain:
    """A domain with the notation and habits of these examples, that has yet to meet them."""
    notation = recognise(logical_form(example.reference) or "" for example in examples)
    pairs = [(example.text, _gold_form(example, notation)) for example in examples]
    grammar = start_grammar(notation, pairs, keep_atoms=keep_atoms)
    return Domain(grammar, Vocabulary(), Lexicon(notation, entries))


def _key(example: Example) -> Key:
    return example.predicted.to_array(["ORTH", "SPACY"]).tobytes(), logical_form(example.reference)


def _gold_form(example: Example, notation: Notation) -> Form:
    try:
        return notation.read(logical_form(example.reference) or "")
    except InputError as error:
        raise InputError(f"bad {notation.name} form for {example.text[:80]!r}: {error}") from None
