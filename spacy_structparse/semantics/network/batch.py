"""A batch of utterances as arrays."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

import numpy as np
from spacy.tokens import Doc

from ...neural.ragged import Floats, Ints, offsets
from ..domain import Domain
from ..domain.utterance import Utterance

N_NAMES = 1024  # Rows of the table that a mention's constant is hashed into.
N_SHAPES = 5
LOWER, NUMERIC, MARK, UPPER, TITLE = range(N_SHAPES)


class WordBatch(NamedTuple):
    lengths: Ints  # For each utterance.
    number_spans: list[list[tuple[int, int]]]
    # For each word:
    tokens: Ints  # Counted over the whole batch of Docs.
    ids: Ints  # In the vocabulary.
    shapes: Ints
    types: Floats  # For each type, whether it is in an outermost mention, or an inner one.
    # (utterances, mentions, 5): start, end (0 for padding), type, hash, whether inside another.
    mentions: Ints


def first_tokens_of(docs: Sequence[Doc]) -> dict[Doc, int]:
    """Where each Doc starts among the tokens of them all."""
    return dict(zip(docs, accumulate(map(len, docs), initial=0), strict=False))


def gather_words(
    utterances: Sequence[Utterance], first_tokens: Sequence[int], domain: Domain
) -> WordBatch:
    grammar, vocabulary = domain.grammar, domain.vocabulary
    lengths = np.array([len(u.words) for u in utterances])
    texts = (u.text[a:b] for u in utterances for a, b in zip(u.starts, u.ends, strict=True))
    shapes = np.array([_shape(text, vocabulary.cased) for text in texts])
    types = np.zeros((lengths.sum(), len(grammar.types), 2), dtype=np.float32)
    mentions = np.zeros((len(lengths), max(1, *(len(u.mentions) for u in utterances)), 5), np.int64)
    reads_numbers = any(domain.constraints.needs_number)
    for n, (utterance, first) in enumerate(zip(utterances, offsets(lengths).tolist(), strict=True)):
        spans = {mention[:2] for mention in utterance.mentions}
        for m, (start, end, atom, kind) in enumerate(utterance.mentions):
            number = grammar.types.numbers.get(kind, 0)
            inside = any(a <= start and end <= b and b - a > end - start for a, b in spans)
            mentions[n, m] = start, end, number, crc32(atom.encode()) % N_NAMES, inside
            types[first + start : first + end, number, int(inside)] = grammar.reads_mentions
        for start, end, *_ in utterance.numbers if reads_numbers else ():
            shapes[first + start : first + end] = NUMERIC
    return WordBatch(
        lengths=lengths,
        number_spans=[[number[:2] for number in u.numbers] for u in utterances],
        tokens=np.concatenate([u.tokens for u in utterances]) + np.repeat(first_tokens, lengths),
        ids=np.array([vocabulary.number(word) for u in utterances for word in u.words]),
        shapes=shapes,
        types=types.reshape(len(types), -1),
        mentions=mentions,
    )


def _shape(word: str, cased: bool) -> int:
    if not word[0].isalpha():
        return NUMERIC if word[0].isdigit() else MARK
    if not (cased and word[0].isupper()):
        return LOWER
    return UPPER if word[1:].isupper() else TITLE
