"""Universal parts of speech, for `token.pos_`, from the Penn Treebank's tags."""

from typing import Any

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.strings import get_string_id

_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD BES HVS",
    "CCONJ": "CC",
    "DET": "DT PDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WDT WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ", . : `` '' ' -LRB- -RRB- -LSB- -RSB- HYPH NFP",
    "SYM": "SYM $ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "ADD FW GW LS XX",
}
# Words that differ from the others of their tag: its part of speech, theirs, and the words.
_EXCEPTIONS = [
    ("VERB", "AUX", "be am is are was were been being 's 'm 're 've 'd ’s ’m ’re ’ve ’d"),
    ("ADV", "PART", "not n't n’t"),
    ("ADP", "SCONJ", "that if because although though while whereas whether unless"),
]
_BY_TAG = {get_string_id(tag): IDS[pos] for pos, tags in _TAGS.items() for tag in tags.split()}
_BY_WORD = {
    (IDS[usual], get_string_id(word)): IDS[pos]
    for usual, pos, words in _EXCEPTIONS
    for word in words.split()
}


def universal_tags(tags: Any, words: Any) -> Any:
    """From the hashes of tags and of lower-case words. A tag that is not Penn's gives 0."""
    usual = [_BY_TAG.get(tag, 0) for tag in tags.tolist()]
    pairs = zip(usual, words.tolist(), strict=True)
    return np.fromiter(map(_BY_WORD.get, pairs, usual, strict=True), np.uint64, len(usual))
