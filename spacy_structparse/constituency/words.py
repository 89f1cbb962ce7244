"""What the network needs to know of a batch of Docs, beyond their tokens' vectors."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from ..line_breaks import LineBreaks
from ..neural.ragged import Bools, Ints, offsets, ranges
from ..neural.spelling import plain_spelling
from ..starts import INSIDE, START, UNDECIDED
from .layout import BreakFeatures, Layout
from .paired_marks import CLOSING_BRACKET

FINAL_MARKS = ".?!…。？！"


class Kind(IntEnum):
    """Of a word. Those from `FINAL_MARK` on have no letter or digit."""

    PLAIN = 0  # Letters alone, or digits alone.
    CAPITALISED = 1  # The same, with a capital first.
    MIXED = 2
    FINAL_MARK = 3
    MARK = 4
    BRACKET = 5


class Words(NamedTuple):
    """One entry for each token that is not white space, Docs end to end."""

    token: Ints  # Counted over the whole batch.
    doc: Ints
    paragraph: Ints
    kind: Ints
    code_point: Ints  # Of a bracket; else 0.
    after_space: Bools
    given_start: Ints  # As the Doc has it, or `line_breaks = "split"`.
    inherits_start: Bools  # From a white-space token before it, which starts its sentence.
    ruled_start: Ints  # As the layout has it.
    line_break: Ints  # (words, features): the BreakFeatures of the break before the word.

    @classmethod
    def from_docs(cls, docs: Sequence[Doc], line_breaks: LineBreaks = "auto") -> Words:
        lengths = np.array([len(doc) for doc in docs])
        first_tokens = offsets(lengths)
        names = [IS_SPACE, SPACY, SENT_START, IDX, LENGTH, ORTH]
        columns = np.concatenate([doc.to_array(names) for doc in docs])
        is_space, trailing_space, starts, places, sizes, orths = columns.astype(np.int64).T
        for doc, first in zip(docs, first_tokens.tolist(), strict=True):
            if "sents" in doc.user_hooks:
                starts[first : first + len(doc)] = INSIDE
                starts[[first + sentence.start for sentence in doc.sents]] = START
        starts[first_tokens[lengths > 0]] = START

        token = np.flatnonzero(is_space == 0)
        doc_of_word = np.repeat(np.arange(len(docs)), lengths)[token]
        # White space passes the start of a sentence on to the next word.
        starts_since = np.diff(np.cumsum(starts == START)[token], prepend=0)
        given_start = np.where(starts_since, START, starts[token])

        # A paragraph separator ends each Doc, so that the whole batch has one layout.
        texts = [doc.text + "\u2029" for doc in docs]
        text = "".join(texts)
        places = places[token] + offsets(np.array(list(map(len, texts))))[doc_of_word]
        layout = Layout(text, line_breaks)
        paragraph = np.searchsorted(layout.paragraph_starts, places, side="right")
        line_break = np.zeros((len(token), len(BreakFeatures._fields)), dtype=np.int64)
        if layout.breaks:
            found, rows = _words_at(places, list(layout.breaks))
            line_break[rows] = np.array(list(layout.breaks.values()))[found]

        _, examples, word_type = np.unique(orths[token], return_index=True, return_inverse=True)
        spans = zip(places[examples].tolist(), sizes[token[examples]].tolist(), strict=True)
        types = np.array([_describe(text[at : at + size]) for at, size in spans], dtype=np.int64)
        kind, code_point = types.reshape(-1, 2)[word_type].T

        opens_paragraph = np.diff(paragraph, prepend=-1) > 0
        if line_breaks == "split":
            opens_line = opens_paragraph | line_break.any(axis=1)
            given_start[opens_line & (given_start == UNDECIDED)] = START
        return cls(
            token=token,
            doc=doc_of_word,
            paragraph=paragraph,
            kind=kind,
            code_point=code_point,
            after_space=opens_paragraph | ((is_space | trailing_space)[token - 1] > 0),
            given_start=given_start,
            inherits_start=(starts_since > 0) & (starts[token] != START),
            ruled_start=np.where(opens_paragraph, START, _ruled_starts(layout, places)),
            line_break=line_break,
        )


def _ruled_starts(layout: Layout, places: Ints) -> Ints:
    """An item starts a sentence, and nothing from there to its first word does."""
    starts = np.full(len(places), UNDECIDED)
    starts[_words_at(places, layout.sentence_starts)[1]] = START
    if layout.markers:
        firsts, ends = np.searchsorted(places, np.array(layout.markers).T, side="right")
        starts[ranges(firsts, ends - firsts)] = INSIDE
    return starts


def _words_at(places: Ints, wanted: list[int]) -> tuple[Ints, Ints]:
    """Which of the wanted offsets start a word, and those words."""
    return np.intersect1d(wanted, places, return_indices=True)[1:]


@lru_cache(maxsize=100_000)
def _describe(word: str) -> tuple[Kind, int]:
    word = plain_spelling(word) or word
    if word.isalpha() or word.isdigit():
        return Kind.CAPITALISED if word[0].isupper() else Kind.PLAIN, 0
    if any(map(str.isalnum, word)):
        return Kind.MIXED, 0
    if word in CLOSING_BRACKET or word in CLOSING_BRACKET.values():
        return Kind.BRACKET, ord(word)
    return Kind.FINAL_MARK if word[0] in FINAL_MARKS else Kind.MARK, 0
