"""The share of sentences that are found whole, and the stretches that are cut most wrongly."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from spacy.training import Example

from ..reports import Mistake, Report, accuracies, length_band, length_bands
from .etexts import on_one_line
from .scoring import letter_offsets
from .script import SYLLABLE
from .targets import has_gold_sentences
from .texts import sentence_texts

LENGTHS = 10, 20, 40, 80


def break_down(examples: Iterable[Example]) -> Report:
    by_ending: dict[str, list[bool]] = defaultdict(list)
    by_length: dict[str, list[bool]] = {band: [] for band in length_bands(*LENGTHS)}
    mistakes = []
    for example in (eg for eg in examples if has_gold_sentences(eg.reference)):
        gold, found = (
            [on_one_line(text) for text in sentence_texts(doc) if SYLLABLE.search(text)]
            for doc in (example.reference, example.predicted)
        )
        gold_at, found_at = letter_offsets(gold), letter_offsets(found)
        whole = set(pairwise(found_at))
        for sentence, span in zip(gold, pairwise(gold_at), strict=True):
            syllables = SYLLABLE.findall(sentence)
            by_length[length_band(len(syllables), *LENGTHS)].append(span in whole)
            by_ending[syllables[-1]].append(span in whole)
        for start, end in pairwise(sorted(set(gold_at) & set(found_at))):
            wanted, got = (
                side[bisect_left(at, start) : bisect_right(at, end) - 1]
                for side, at in ((gold, gold_at), (found, found_at))
            )
            if (weight := len(wanted + got)) > 2:
                mistakes.append(Mistake(wanted[0], wanted, got, weight))
    commonest = dict(sorted(by_ending.items(), key=lambda item: -len(item[1])))
    tables = {"Last syllable": commonest, "Syllables": by_length}
    return Report({name: accuracies(rows, "Sentences") for name, rows in tables.items()}, mistakes)
