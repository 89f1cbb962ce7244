"""A batch of utterances as arrays, and the noise that teaches a model to read unseen words."""

import random
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..neural.ragged import Ints, offsets
from .grammar import Grammar
from .lessons import Lesson, named_words
from .utterance import Utterance
from .vocabulary import UNSEEN, Vocabulary

N_SHAPES, N_NAMES = 5, 1024
RARITY = 0.8  # A word seen n times is hidden with probability RARITY / (RARITY + n * n).
HIDE_NAME, FORGET_NAME = 0.15, 0.1  # For words that name a constant; for one in the lexicon.


class Words(NamedTuple):
    lengths: Ints  # For each utterance.
    # For each word:
    tokens: Ints  # Counted over the whole batch of Docs.
    numbers: Ints  # In the vocabulary.
    shapes: Ints
    types: np.ndarray  # For each type, whether it is in an outermost mention, or an inner one.
    # (utterances, mentions, 5): start, end (0 for padding), type, hash, whether inside another.
    mentions: Ints


def gather_words(
    utterances: Sequence[Utterance],
    first_tokens: Sequence[int],
    grammar: Grammar,
    vocabulary: Vocabulary,
) -> Words:
    lengths = np.array([len(u.words) for u in utterances])
    types = np.zeros((lengths.sum(), len(grammar.types), 2), dtype=np.float32)
    mentions = np.zeros((len(lengths), max(1, *(len(u.mentions) for u in utterances)), 5), np.int64)
    for n, (utterance, first) in enumerate(zip(utterances, offsets(lengths).tolist(), strict=True)):
        spans = {mention[:2] for mention in utterance.mentions}
        for m, (start, end, atom, kind) in enumerate(utterance.mentions):
            number = grammar.types.numbers.get(kind, 0)
            inside = any(a <= start and end <= b and b - a > end - start for a, b in spans)
            mentions[n, m] = start, end, number, crc32(atom.encode()) % N_NAMES, inside
            types[first + start : first + end, number, int(inside)] = grammar.reads_mentions
    texts = (u.text[a:b] for u in utterances for a, b in zip(u.starts, u.ends, strict=True))
    return Words(
        lengths=lengths,
        tokens=np.concatenate([u.tokens for u in utterances]) + np.repeat(first_tokens, lengths),
        numbers=np.array([vocabulary.number(word) for u in utterances for word in u.words]),
        shapes=np.array([_shape(text, vocabulary.cased) for text in texts]),
        types=types.reshape(len(types), -1),
        mentions=mentions,
    )


def _shape(word: str, cased: bool) -> int:
    if not word[0].isalpha():
        return 1 if word[0].isdigit() else 2
    return 0 if not (cased and word[0].isupper()) else 3 if word[1:].isupper() else 4


def add_noise(lesson: Lesson, vocabulary: Vocabulary, *, tiled: bool) -> Lesson:
    """The lesson as if some rare words and names had never been seen, or listed in the lexicon."""
    utterance = lesson.utterance
    named = set() if tiled else named_words(lesson)
    hidden = {
        n
        for n, word in enumerate(utterance.words)
        if random.random()
        < RARITY / (RARITY + vocabulary.counts[word] ** 2) + HIDE_NAME * (n in named)
    }
    kept = list(range(len(utterance.mentions)))
    for source in lesson.sources:
        if source.mentions and source.spans and random.random() < FORGET_NAME:
            name = {word for span in source.spans for word in range(*span)}
            rest = [m for m in kept if name.isdisjoint(range(*utterance.mentions[m][:2]))]
            if all(s.value >= 0 or set(s.mentions) & set(rest) for s in lesson.sources):
                hidden, kept = hidden | name, rest
    return lesson._replace(
        utterance=utterance._replace(
            words=["" if n in hidden else word for n, word in enumerate(utterance.words)],
            mentions=[utterance.mentions[m] for m in kept],
        ),
        sources=[
            source._replace(mentions=[kept.index(m) for m in source.mentions if m in kept])
            for source in lesson.sources
        ],
    )


def make_outsiders(words: Words, is_cue: np.ndarray) -> Words:
    """For each utterance, one that is outside the domain. Only the gate's columns are kept."""
    everyone = range(len(words.numbers))
    cues = is_cue[words.numbers].tolist()
    rows = []  # Of the words to take, where -1 is an unseen one.
    for first, length in zip(offsets(words.lengths).tolist(), words.lengths.tolist(), strict=True):
        own, draw = list(range(first, first + length)), random.random()
        if draw < 0.5 and (own_cues := [n for n, word in enumerate(own) if cues[word]]):
            # A near miss: something unheard of stands where a predicate was asked for.
            start = end = random.choice(own_cues)
            while end + 1 in own_cues and random.random() < 0.5:
                end += 1
            own[start : end + 1] = [-1]
        else:
            share = random.uniform(0.3, 1.2)
            own = [-1 if random.random() < share else random.choice(everyone) for _ in own]
            own[random.randrange(length)] = -1
            own = own[: random.randint(1, length)]
        rows.append(own)
    taken = np.concatenate(rows)
    return words._replace(
        lengths=np.array([len(row) for row in rows]),
        numbers=np.where(taken < 0, UNSEEN, words.numbers[taken]),
        types=words.types[taken] * (taken >= 0)[:, None],
    )
