"""Writing a batch's prediction onto its Docs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import SENT_START, TAG
from spacy.tokens import Doc

from ..neural.ragged import offsets
from .distances import Chain, unfold_chains
from .network import Prediction
from .storage import store_brackets
from .words import INSIDE, START, UNDECIDED, Words


def annotate(
    docs: Sequence[Doc],
    words: Words,
    prediction: Prediction,
    tags: Sequence[str],
    chains: Sequence[Chain],
) -> None:
    """Set the constituents, and those sentence starts and tags that are not set yet."""
    lengths = np.array([len(doc) for doc in docs])
    firsts = offsets(lengths)

    columns: Any = np.concatenate([doc.to_array([SENT_START, TAG]) for doc in docs])
    token_starts, token_tags = columns[:, 0].view(np.int64), columns[:, 1]
    token_starts[token_starts == UNDECIDED] = INSIDE
    token_starts[firsts[lengths > 0]] = START
    token_starts[words.token[prediction.starts_sentence & (words.given_start != START)]] = START
    untagged = token_tags[words.token] == 0
    used_tags, tag_of_word = np.unique(prediction.tags[untagged], return_inverse=True)
    tag_names = [tags[tag] for tag in used_tags]

    brackets = unfold_chains(
        zip(
            words.token[prediction.starts].tolist(),
            (words.token[prediction.ends - 1] + 1).tolist(),
            [chains[chain] for chain in prediction.chains.tolist()],
            strict=True,
        )
    )
    starts, ends, labels = zip(*brackets, strict=True) if brackets else ((), (), ())

    # Interned anew for each batch, since a memory zone forgets them.
    for strings in {id(doc.vocab): doc.vocab.strings for doc in docs}.values():
        hashes = {name: strings.add(name) for name in {*labels, *tag_names}}
    tag_hashes = np.array([hashes[name] for name in tag_names], dtype=np.uint64)
    token_tags[words.token[untagged]] = tag_hashes[tag_of_word]
    label_hashes = np.array([hashes[label] for label in labels], dtype=np.uint64)
    spans = np.array([starts, ends], dtype=np.int64)
    cuts = np.searchsorted(spans[0], [*firsts, lengths.sum()]).tolist()
    for doc, first, low, high in zip(docs, firsts.tolist(), cuts, cuts[1:], strict=False):
        if len(doc):
            doc.from_array([SENT_START, TAG], columns[first : first + len(doc)])
        doc_starts, doc_ends = spans[:, low:high] - first
        store_brackets(doc, doc_starts, doc_ends, label_hashes[low:high])
