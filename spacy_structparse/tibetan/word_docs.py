"""Docs of words with their tags, lemmas and norms, from an analysis of their texts."""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, NORM, POS
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..neural.ragged import following
from .analysis import Analysis
from .dictionary import Dictionary
from .labels import POS_IDS, STARTS_WORD
from .lemmas import AFFIX, UNTAGGED, Lemmatizer
from .words import cut_words, make_doc


def make_word_docs(
    vocab: Vocab,
    texts: list[str],
    analysis: Analysis | None,
    lemmatizer: Lemmatizer,
    dictionary: Dictionary,
) -> list[Doc]:
    clauses, labels, tags, listed = None, np.zeros(0, np.int64), np.array([UNTAGGED]), {}
    if analysis is not None:
        clauses, prediction = analysis
        labels = prediction.words | STARTS_WORD * ~clauses.is_joined
        tags = np.append(POS_IDS[prediction.pos], UNTAGGED)  # The last is for the -1s.
        listed = dictionary.overrule(clauses, labels)
        for unit, entry in listed.items():
            tags[unit] = IDS[entry.pos] or tags[unit]
    words = cut_words(texts, clauses, labels)
    token_tags = np.where(words.is_affix, AFFIX, tags[words.units]).tolist()
    has_affix = following(words.is_affix) & ~words.is_affix
    found = list(map(lemmatizer.analyse, words.texts, token_tags, has_affix.tolist(), strict=True))
    for n, unit in enumerate(words.units.tolist() if listed else ()):
        if unit in listed:
            entry = listed[unit]
            pos, lemma, norm = found[n]
            found[n] = IDS[entry.pos] or pos, entry.lemma or lemma, norm

    add, numbers = vocab.strings.add, {row: n for n, row in enumerate(set(found))}
    table = np.array([(pos, add(lemma), add(norm)) for pos, lemma, norm in numbers], np.uint64)
    columns: Any = table[list(map(numbers.__getitem__, found))].reshape(-1, 3)
    edges = words.starts.searchsorted(list(accumulate(map(len, texts), initial=0))).tolist()
    return [
        make_doc(vocab, words.texts[start:end]).from_array([POS, LEMMA, NORM], columns[start:end])
        for start, end in pairwise(edges)
    ]
