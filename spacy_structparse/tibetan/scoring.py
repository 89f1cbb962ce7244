"""Scores for sentences, words and dependency spans.

A position is the number of Tibetan letters before it, so that it does not matter on which side
the marks and spaces fall. The start and end of a Doc are no boundaries.
"""

from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Token
from spacy.training import Example

from .annotation import dependency_spans
from .labels import REGISTERS
from .script import SYLLABLE, normalise
from .targets import has_gold_sentences, relations_in
from .texts import sentence_texts

Scores = dict[str, float | None]


def letter_offsets(parts: Iterable[str]) -> list[int]:
    """Where each part starts, and the last one ends."""
    return list(accumulate((sum(map(len, SYLLABLE.findall(p))) for p in parts), initial=0))


def boundaries(sentences: Iterable[str]) -> set[int]:
    offsets = letter_offsets(sentences)
    return set(offsets) - {0, offsets[-1]}


def score_sentences(examples: Iterable[Example], **_: Any) -> Scores:
    """Score the examples that have gold sentences: all together, and each register apart."""
    scores = {name: PRFScore() for name in ("sents", *REGISTERS)}
    for example in examples:
        if has_gold_sentences(gold := example.reference):
            found, wanted = (boundaries(sentence_texts(doc)) for doc in (example.predicted, gold))
            for name in ("sents", *filter(gold.cats.get, REGISTERS)):
                scores[name].score_set(found, wanted)
    overall = scores["sents"]
    return {f"{name}_f": score.fscore if len(score) else None for name, score in scores.items()} | {
        "sents_p": overall.precision if len(overall) else None,
        "sents_r": overall.recall if len(overall) else None,
    }


def score_words(examples: Iterable[Example]) -> Scores:
    """Score the tokens that have a Tibetan letter, and the dependency spans.

    Tags and lemmas are scored on the words that are cut rightly, and spans in the Docs with arcs.
    """
    words, spans = PRFScore(), PRFScore()
    tags, lemmas = [], []
    for example in examples:
        found, gold = _words_by_place(example.predicted), _words_by_place(example.reference)
        words.score_set(set(found), set(gold))
        right = [(found[place], word) for place, word in gold.items() if place in found]
        tags += [ours.pos == word.pos for ours, word in right if word.pos]
        lemmas += [ours.lemma_ == normalise(word.lemma_) for ours, word in right if word.lemma]
        if relations := relations_in(example.reference):
            at = letter_offsets(token.text for token in example.predicted)
            spans.score_set(
                {(at[s.start], at[s.end], s.label_) for s in dependency_spans(example.predicted)},
                {(*place, word.dep_) for place, word in gold.items() if word.dep_ in relations},
            )
    return {
        "word_f": words.fscore if len(words) else None,
        "word_pos_acc": fmean(tags) if tags else None,
        "word_lemma_acc": fmean(lemmas) if lemmas else None,
        "dependency_f": spans.fscore if len(spans) else None,
    }


def _words_by_place(doc: Doc) -> dict[tuple[int, int], Token]:
    places = pairwise(letter_offsets(token.text for token in doc))
    return {(a, b): token for (a, b), token in zip(places, doc, strict=True) if a < b}


def create_tibetan_scorer() -> Callable[..., Scores]:
    """The scorer `spacy_structparse.tibetan_scorer.v1`."""
    return score_sentences
