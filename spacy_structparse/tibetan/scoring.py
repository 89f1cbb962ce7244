"""Scores for sentences and words.

A position is the number of Tibetan letters before it, so that it does not matter on which side
the marks and spaces fall. The start and end of a Doc are no boundaries.
"""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from .labels import REGISTERS
from .script import LETTER
from .targets import has_gold_sentences
from .texts import sentence_texts

_LETTERS = re.compile(f"{LETTER}+")
Scores = dict[str, float | None]


def letter_offsets(pieces: Iterable[str]) -> list[int]:
    """Where each piece starts, and the last one ends."""
    return list(accumulate((sum(map(len, _LETTERS.findall(p))) for p in pieces), initial=0))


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


def score_words(pairs: Iterable[tuple[list[str], list[str]]]) -> Scores:
    """Score (predicted, gold) tokens. Those without a Tibetan letter are left out."""
    score = PRFScore()
    for pair in pairs:
        spans = ({(a, b) for a, b in pairwise(letter_offsets(side)) if a < b} for side in pair)
        score.score_set(*spans)
    return {"word_f": score.fscore if len(score) else None}


def create_tibetan_scorer() -> Callable[..., Scores]:
    """The scorer `spacy_structparse.tibetan_scorer.v1`."""
    return score_sentences
