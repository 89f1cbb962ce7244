"""How a Doc holds its constituents: as one span group, in pre-order.

A span group is the one thing that `to_bytes`, `DocBin`, pickle and `Doc.from_docs` all keep.
It is read and written in spaCy's serialised form. That is quicker than making Spans, and it
gives the character offsets, which outlive retokenizing where token indices do not.
"""

from collections.abc import Iterator

import numpy as np
import srsly
from numpy.typing import ArrayLike
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, SpanGroup

from .distances import Bracket

SPANS_KEY = "constituency.v1"

_RECORD = np.dtype(
    [(field, ">u8") for field in ("id", "kb_id", "label")]
    + [(field, ">i4") for field in ("start", "end", "start_char", "end_char")]
)


class NotParsedError(ValueError):
    """The text has no constituency parse."""


class _Constituents(SpanGroup):
    """A span group that follows retokenizing. A plain one would shift, and then fail to save."""

    n_tokens = 0

    def __len__(self) -> int:
        self._realign()
        return super().__len__()

    def __getitem__(self, index: int) -> Span:
        self._realign()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        return (self[index] for index in range(len(self)))

    def to_bytes(self) -> bytes:
        self._realign()
        return super().to_bytes()

    def _realign(self) -> None:
        doc = self.doc
        if len(doc) == self.n_tokens:
            return
        self.n_tokens = len(doc)
        records = _unpack(super().to_bytes())
        start_chars, end_chars = _token_offsets(doc)
        aligned = np.isin(records["start_char"], start_chars)
        records = records[aligned & np.isin(records["end_char"], end_chars)]
        records["start"] = np.searchsorted(start_chars, records["start_char"])
        records["end"] = np.searchsorted(end_chars, records["end_char"]) + 1
        self.from_bytes(_pack(records))


def store_brackets(doc: Doc, starts: ArrayLike, ends: ArrayLike, labels: ArrayLike) -> None:
    """Set the constituents, from token indices and the hashes of interned labels."""
    records = np.zeros(np.shape(starts), _RECORD)
    records["start"], records["end"], records["label"] = starts, ends, labels
    start_chars, end_chars = _token_offsets(doc)
    records["start_char"] = start_chars[records["start"]]
    records["end_char"] = end_chars[records["end"] - 1]
    group = _Constituents(doc)
    group.n_tokens = len(doc)
    doc.spans[SPANS_KEY] = group.from_bytes(_pack(records))


def stored_group(doc: Doc) -> SpanGroup:
    """The Doc's span group of constituents."""
    if SPANS_KEY not in doc.spans:
        raise NotParsedError(
            "This Doc was never parsed. Run it through a pipeline that has 'distance_parser'."
        )
    return doc.spans[SPANS_KEY]


def load_brackets(doc: Doc) -> list[Bracket]:
    """The constituents in pre-order, by character offset."""
    records = _unpack(stored_group(doc).to_bytes())[["start_char", "end_char", "label"]]
    strings = doc.vocab.strings
    return [(start, end, strings[label]) for start, end, label in records.tolist()]


def _token_offsets(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).T
    return starts, starts + lengths


def _pack(records: np.ndarray) -> bytes:
    spans = records.view(f"V{_RECORD.itemsize}").tolist()
    return srsly.msgpack_dumps({"name": SPANS_KEY, "attrs": {}, "spans": spans})


def _unpack(data: bytes) -> np.ndarray:
    return np.frombuffer(b"".join(srsly.msgpack_loads(data)["spans"]), _RECORD)
