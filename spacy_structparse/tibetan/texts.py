"""A Doc's text, without making a Token for each token as `doc.text` does."""

from itertools import pairwise

from spacy.attrs import IDX, ORTH, SENT_START, SPACY
from spacy.tokens import Doc


def text_of(doc: Doc) -> str:
    words, spaces = doc.to_array([ORTH, SPACY]).T.tolist()
    strings = doc.vocab.strings
    spellings = {word: (text := strings[word], text + " ") for word in set(words)}
    return "".join([spellings[word][space] for word, space in zip(words, spaces, strict=True)])


def text_length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def sentence_texts(doc: Doc) -> list[str]:
    """The text, cut at the start of each sentence."""
    offsets, starts = doc.to_array([IDX, SENT_START])[1:].T
    text = text_of(doc)
    return [text[start:end] for start, end in pairwise([0, *offsets[starts == 1], len(text)])]
