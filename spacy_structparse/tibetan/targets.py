"""What the network should predict. Each corpus knows only some of it."""

from collections.abc import Sequence

import numpy as np
from spacy.attrs import DEP, IDX, POS, SENT_START
from spacy.parts_of_speech import IDS
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..neural.heads import UNKNOWN
from ..neural.ragged import Ints, offsets
from .clauses import Clauses
from .grammar import Ending
from .labels import ENDS_IN_AFFIX, MODERN, NO_RELATION, POS_IDS, REGISTERS, STARTS_WORD, Targets

GOLD_WORDS = "gold_words"  # The category of a Doc whose tokens are words.
RAW = "raw_text"  # And that of a Doc that is to be learned from without annotation.
LONGEST_ITEM = 8  # Units, of a list. A longer clause that ends in a noun may be a sentence.
_VERBS = [int(IDS[tag]) for tag in ("VERB", "AUX")]
_NOMINALS = [int(IDS[tag]) for tag in ("NOUN", "PROPN", "PRON", "NUM", "DET", "ADP", "ADV")]


def has_gold_sentences(doc: Doc) -> bool:
    """spaCy marks the first token of any Doc, so that one does not count."""
    return len(doc) > 1 and bool(doc.to_array(SENT_START)[1:].any())


def has_gold_words(doc: Doc) -> bool:
    return bool(doc.cats.get(GOLD_WORDS))


def has_gold(doc: Doc) -> bool:
    return has_gold_words(doc) or bool(doc.cats.get(RAW)) or has_gold_sentences(doc)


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
    units = clauses.units
    token = np.searchsorted(token_starts, units.starts, side="right") - 1

    starts_word = np.diff(token, prepend=-1) > 0
    ends_in_affix = np.searchsorted(token_starts, units.ends) - 1 > token
    has_words = np.array(list(map(has_gold_words, references)))[units.text]

    labels = np.where(columns[token, 3] == get_string_id(NO_RELATION), 0, UNKNOWN)
    for number, relation in enumerate(relations):
        where = columns[token, 3] == get_string_id(relation)
        labels[where] = 2 * number + 2 - starts_word[where]

    boundaries = np.zeros(len(clauses.lengths) + 1, dtype=np.int64)  # The last takes the -1s.
    boundaries[clauses.clause_ending_at(token_starts[sentence_starts == 1])] = 1
    has_sentences = np.array(list(map(has_gold_sentences, references)))[clauses.text]
    registers = np.array([register_of(doc) for doc in references])[clauses.text]
    last_tags = (pos[token] * ~ends_in_affix)[clauses.last_units]
    is_modern = (registers == MODERN) & ~clauses.ends_text
    return Targets(
        words=np.where(
            has_words, STARTS_WORD * starts_word + ENDS_IN_AFFIX * ends_in_affix, UNKNOWN
        ),
        pos=np.where(pos[token] > 0, np.searchsorted(POS_IDS, pos[token]), UNKNOWN),
        relations=labels,
        boundaries=np.where(has_sentences & ~clauses.ends_text, boundaries[:-1], UNKNOWN),
        weak_boundaries=np.where(is_modern, weak_boundaries(clauses, last_tags), UNKNOWN),
        registers=registers,
    )


def weak_boundaries(clauses: Clauses, last_tags: Ints) -> Ints:
    """What grammar alone says of modern clauses: a sentence ends with a finite verb."""
    endings, has_shad = clauses.endings, clauses.has_shad
    cases = [
        ((endings == Ending.LINKING) | (endings == Ending.NOMINAL), 0),
        ((endings == Ending.FINAL) | np.isin(last_tags, _VERBS), 1),
        (np.isin(last_tags, _NOMINALS) & (~has_shad | (clauses.lengths <= LONGEST_ITEM)), 0),
    ]
    return np.select([where for where, _ in cases], [label for _, label in cases], UNKNOWN)
