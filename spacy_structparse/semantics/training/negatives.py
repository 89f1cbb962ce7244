"""Negative examples, made from the user's own pairs.

An omission is an utterance with a form that leaves some of it out. It is wrong whether or not the
domain has a form for the rest. An outsider is an utterance that has no form.
"""

import random
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc

from ..domain import Domain
from ..domain.constraints import NO_ROLE
from ..domain.utterance import Utterance
from . import english
from .alignment import AlignedExample
from .augmentation import random_fillers
from .drafts import Draft, Tokenizer, ValuePool

KINDS = {"request": 6, "negation": 5, "modifier": 6, "conjunct": 2, "adjective": 1}  # Weights.
NEAR_MISSES = 0.07  # The share of outsiders that keep an example's values.
ABSORBED = 0.4  # The chance that words added after a value are taken for more of it.


class Omission(NamedTuple):
    utterance: Utterance
    sketch: tuple[int, ...]
    marks: list[int]  # For each word, as `value_marks` gives them.
    is_omitted: list[bool]


class _Phrase(NamedTuple):
    text: str
    mark: int = NO_ROLE
    is_omitted: bool = False


def marks_of(example: AlignedExample, domain: Domain) -> list[int]:
    n_words, choices = len(example.utterance.words), example.choices()
    constraints = domain.constraints.for_sketch(example.sketch)
    if constraints is None or not choices:
        return [NO_ROLE] * n_words
    return constraints.value_marks([choices[s.slot] for s in constraints.open_slots], n_words)


def omit_value(example: AlignedExample, domain: Domain) -> Omission | None:
    """The example, as if its form had passed over one of its values."""
    marks = marks_of(example, domain)
    if not (starts := [n for n, mark in enumerate(marks) if mark % 2]):
        return None
    start = random.choice(starts)
    end = _value_end(marks, start)
    marks[start:end] = [NO_ROLE] * (end - start)
    is_omitted = [start <= n < end for n in range(len(marks))]
    return Omission(example.utterance, example.sketch, marks, is_omitted)


def add_words(
    example: AlignedExample,
    other: AlignedExample,
    domain: Domain,
    pool: ValuePool,
    tokenizer: Tokenizer,
) -> tuple[Doc, Omission] | None:
    """The example's form, for its utterance with another request or some modifier added."""
    phrases, ending = _phrases(example, domain)
    (kind,) = random.choices(list(KINDS), list(KINDS.values()))
    if kind == "request":
        labels = [symbol.label for symbol in domain.grammar.look_up(example.sketch) if symbol.label]
        if len(set(labels)) < len(labels):  # Its sketch could be taken for that of both.
            return None
        phrases = _joined(phrases, _phrases(other, domain)[0])
    elif kind == "negation":
        at, text = english.negation([phrase.text.lower() for phrase in phrases], _starts(phrases))
        phrases.insert(at, _Phrase(text, is_omitted=True))
    elif kind == "modifier":
        text, is_time = english.modifier()
        at = 0 if random.random() < 0.2 else len(phrases)
        _insert(phrases, at, [_Phrase(text, is_omitted=True)], may_absorb=not is_time)
    elif kind == "conjunct":
        _add_conjunct(phrases, example, domain, pool)
    elif places := [
        n + 1 for n, p in enumerate(phrases) if p.text in english.ARTICLES and not p.mark
    ]:
        phrases.insert(random.choice(places), _Phrase(random.choice(english.ADJECTIVES), 0, True))
    before, after = random_fillers()
    phrases = [_Phrase(before), *phrases, _Phrase(after + ending)]
    doc = tokenizer(" ".join(phrase.text for phrase in phrases))
    utterance = domain.read(doc)
    starts = list(accumulate((len(phrase.text) + 1 for phrase in phrases), initial=0))
    owners = [phrases[bisect_right(starts, start) - 1] for start in utterance.starts]
    if not any(is_omitted := [phrase.is_omitted for phrase in owners]):
        return None
    return doc, Omission(utterance, example.sketch, [p.mark for p in owners], is_omitted)


def make_outsider(
    example: AlignedExample, domain: Domain, chatter: Sequence[str], tokenizer: Tokenizer
) -> Doc:
    """Talk of other things, or the example with other words for all that told its intent."""
    phrases, ending = _phrases(example, domain)
    seen = domain.vocabulary.counts
    words = [
        english.unseen_word(english.NOUNS if n else english.VERBS, seen)
        if not phrase.mark and phrase.text.isalpha() and not english.is_function_word(phrase.text)
        else phrase.text
        for n, phrase in enumerate(phrases)
    ]
    n_changed = sum(word != phrase.text for word, phrase in zip(words, phrases, strict=True))
    is_near = n_changed and random.random() < NEAR_MISSES
    before, after = random_fillers()
    text = " ".join(words) if is_near else random.choice(chatter or [english.chatter(seen)])
    return tokenizer(before + text + after + ending)


def _phrases(example: AlignedExample, domain: Domain) -> tuple[list[_Phrase], str]:
    """A phrase for each word, and the marks that end the utterance."""
    utterance = example.utterance
    phrases = [
        _Phrase(utterance.text_of(n, n + 1), mark)
        for n, mark in enumerate(marks_of(example, domain))
    ]
    while len(phrases) > 1 and not phrases[-1].text.strip(".?!"):
        phrases.pop()
    return phrases, utterance.text[utterance.ends[len(phrases) - 1] :]


def _value_end(marks: Sequence[int], start: int) -> int:
    return next(n for n, m in enumerate([*marks, NO_ROLE]) if n > start and m != marks[start] - 1)


def _starts(phrases: Sequence[_Phrase]) -> list[int]:
    return [n for n, phrase in enumerate(phrases) if phrase.mark % 2]


def _joined(own: list[_Phrase], other: list[_Phrase]) -> list[_Phrase]:
    """The other request's values may be in the form, so it is its other words that are omitted."""
    is_blend = random.random() < 0.5
    other = [_Phrase(text, mark if is_blend else NO_ROLE, not mark) for text, mark, _ in other]
    link = _Phrase(random.choice(english.LINKS), is_omitted=True)
    if random.random() < 0.5:
        return [*other, link, *own]
    _insert(own, len(own), [link, *other], may_absorb=True)
    return own


def _add_conjunct(
    phrases: list[_Phrase], example: AlignedExample, domain: Domain, pool: ValuePool
) -> None:
    draft = Draft.of(example, domain)
    values = [chunk for chunk in draft.chunks if chunk.is_value] if draft else []
    if values and len(values) == len(starts := _starts(phrases)):
        value, start = random.choice(list(zip(values, starts, strict=True)))
        end = _value_end([phrase.mark for phrase in phrases], start)
        added = _Phrase(f"{random.choice(['and', 'and', 'or'])} {pool.other(value).text}", 0, True)
        _insert(phrases, end, [added], may_absorb=True)


def _insert(phrases: list[_Phrase], at: int, added: list[_Phrase], *, may_absorb: bool) -> None:
    if may_absorb and at and phrases[at - 1].mark and random.random() < ABSORBED:
        inside = phrases[at - 1].mark // 2 * 2
        added = [phrase._replace(mark=inside) for phrase in added]
    phrases[at:at] = added
