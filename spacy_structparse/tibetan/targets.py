"""What the network should predict. Each corpus knows only some of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, IDX, POS, SENT_START
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..neural.heads import UNKNOWN
from ..neural.ragged import Ints, offsets
from .clauses import Clauses
from .labels import ENDS_IN_AFFIX, NO_RELATION, POS_IDS, REGISTERS, STARTS_WORD

GOLD_WORDS = "gold_words"  # The category of a Doc whose tokens are words.


class Targets(NamedTuple):
    # For each unit:
    words: Ints
    pos: Ints
    relations: Ints
    # For each clause:
    boundaries: Ints
    registers: Ints


def has_gold_sentences(doc: Doc) -> bool:
    """spaCy marks the first token of any Doc, so that one does not count."""
    return len(doc) > 1 and bool(doc.to_array(SENT_START)[1:].any())


def has_gold_words(doc: Doc) -> bool:
    return bool(doc.cats.get(GOLD_WORDS))


def has_gold(doc: Doc) -> bool:
    return has_gold_sentences(doc) or has_gold_words(doc)


def relations_in(doc: Doc) -> set[str]:
    """The dependency labels to learn. A root is a word that nobody annotated."""
    labels = {doc.vocab.strings[label] for label in set(doc.to_array(DEP).tolist())}
    return {label for label in labels if label.lower() not in ("", "root", NO_RELATION)}


def register_of(doc: Doc) -> int:
    return next((i for i, name in enumerate(REGISTERS) if doc.cats.get(name)), UNKNOWN)


def find_targets(
    clauses: Clauses, references: Sequence[Doc], text_lengths: Ints, relations: Sequence[str]
) -> Targets:
    """Align reference Docs with the clauses of their texts, by character offset."""
    columns = np.concatenate([doc.to_array([IDX, SENT_START, POS, DEP]) for doc in references])
    token_starts, sentence_starts, pos, _ = columns.astype(np.int64).T
    token_starts += np.repeat(offsets(text_lengths), [len(doc) for doc in references])
    token = np.searchsorted(token_starts, clauses.starts, side="right") - 1
    text_of_unit = np.repeat(clauses.text, clauses.lengths)

    starts_word = np.diff(token, prepend=-1) > 0
    ends_in_affix = np.searchsorted(token_starts, clauses.ends) - 1 > token
    has_words = np.array(list(map(has_gold_words, references)))[text_of_unit]

    labels = np.where(columns[token, 3] == get_string_id(NO_RELATION), 0, UNKNOWN)
    for number, relation in enumerate(relations):
        where = columns[token, 3] == get_string_id(relation)
        labels[where] = 2 * number + 2 - starts_word[where]

    boundaries = np.zeros(len(clauses.lengths) + 1, dtype=np.int64)  # The last takes the -1s.
    boundaries[clauses.clause_ending_at(token_starts[sentence_starts == 1])] = 1
    has_sentences = np.array(list(map(has_gold_sentences, references)))
    is_known = has_sentences[clauses.text] & ~np.roll(clauses.opens_text, -1)
    return Targets(
        words=np.where(
            has_words, STARTS_WORD * starts_word + ENDS_IN_AFFIX * ends_in_affix, UNKNOWN
        ),
        pos=np.where(pos[token] > 0, np.searchsorted(POS_IDS, pos[token]), UNKNOWN),
        relations=labels,
        boundaries=np.where(is_known, boundaries[:-1], UNKNOWN),
        registers=np.array([register_of(doc) for doc in references])[clauses.text],
    )
