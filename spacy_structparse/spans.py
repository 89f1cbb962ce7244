"""Span groups that follow retokenizing. A plain one would shift, and then fail to save.

A span group is the one thing that `to_bytes`, `DocBin`, pickle and `Doc.from_docs` all keep.
"""

import struct
from collections.abc import Iterator

import srsly
from spacy.tokens import Doc, Span, SpanGroup

# A span as spaCy serialises it: id, kb_id, label, start, end, start_char, end_char.
_SAVED_SPAN = struct.Struct(">QQQllll")


class _StableGroup(SpanGroup):
    """Leaves out a span once one of its edges lies inside a token."""

    n_tokens = -1

    def __len__(self) -> int:
        self._realign()
        return super().__len__()

    def __getitem__(self, index: int) -> Span:
        self._realign()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        return map(super().__getitem__, range(len(self)))

    def to_bytes(self) -> bytes:
        self._realign()
        return super().to_bytes()

    def _realign(self) -> None:
        doc = self.doc
        if len(doc) == self.n_tokens:
            return
        self.n_tokens = len(doc)
        # Character offsets stay right, but a Span whose tokens are gone cannot be made to ask.
        saved = srsly.msgpack_loads(super().to_bytes())
        self.from_bytes(srsly.msgpack_dumps(saved | {"spans": []}))
        for _, _, label, _, _, start, end in map(_SAVED_SPAN.unpack, saved["spans"]):
            if (span := doc.char_span(start, end, label)) is not None:
                self.append(span)


def store_spans(doc: Doc, key: str, spans: list[Span]) -> None:
    group = _StableGroup(doc, name=key, spans=spans)
    group.n_tokens = len(doc)
    doc.spans[key] = group


def stored_spans(doc: Doc, key: str) -> SpanGroup:
    if not isinstance(group := doc.spans[key], _StableGroup):  # It was loaded or copied.
        group = doc.spans[key] = _StableGroup(doc).from_bytes(group.to_bytes())
    return group
